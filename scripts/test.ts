/** `npm test`: the Rust suite natively and inside each wasm build, then Vitest. */

import { parseArgs } from 'node:util';
import { run, withEnv } from './lib/shell.js';
import { needPrograms } from './lib/system.js';
import { needWasmBindgen, WASM_TARGET } from './lib/toolchain.js';
import { cargoEnv, RELAXED_SIMD_FLAGS, WASM_BUILDS } from './lib/wasm-builds.js';

/** The tests keep whole vector files and matrices on the stack. */
const STACK_KIB = 4096;

const { long } = parseArgs({ options: { long: { type: 'boolean' } } }).values;
needWasmBindgen();
needPrograms({ 'redis-server': 'redis-server' });

const suite = ['test', '--locked', '-p', 'zkdilithium'];
const release = [...suite, '--release', '--test=suite'];
const filter = long ? ['--', '--include-ignored'] : [];

// The debug build asserts every bound; the release builds add the tests that would be slow in it.
run('cargo', suite);
run('cargo', [...release, ...filter]);
for (const build of WASM_BUILDS) {
  const env = withEnv({
    ...cargoEnv(build, STACK_KIB),
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: 'wasm-bindgen-test-runner',
    NODE_ARGS: RELAXED_SIMD_FLAGS.join(','),
  });
  run('cargo', [...release, `--target=${WASM_TARGET}`, ...filter], env);
}

run(process.execPath, ['--import=tsx', 'scripts/build-native.ts']);
run(
  process.execPath,
  ['node_modules/vitest/vitest.mjs', 'run'],
  withEnv(long ? { ZKDILITHIUM_LONG: '1' } : {}),
);
