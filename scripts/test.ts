/** `npm test`: the Rust suite natively and inside each wasm build, then Vitest. */

import { parseArgs } from 'node:util';
import { run, withEnv } from './lib/shell.js';
import { needRedis } from './lib/system.js';
import { needWasmBindgen, WASM_TARGET } from './lib/toolchain.js';
import { cargoEnv, RELAXED_SIMD_FLAGS, WASM_BUILDS, type WasmBuild } from './lib/wasm-builds.js';

/** The tests keep whole vector files and matrices on the stack. */
const STACK_KIB = 4096;

const { long } = parseArgs({ options: { long: { type: 'boolean' } } }).values;
needWasmBindgen();

const suite = ['test', '--locked', '-p', 'zkdilithium'];
const release = ['--release', ...(long ? ['--', '--include-ignored'] : [])];

function inWasm(build: WasmBuild, args: string[]): void {
  const env = withEnv({
    ...cargoEnv(build, STACK_KIB),
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: 'wasm-bindgen-test-runner',
    NODE_ARGS: RELAXED_SIMD_FLAGS.join(','),
  });
  run('cargo', [...suite, '--test=suite', `--target=${WASM_TARGET}`, ...args], env);
}

// Debug builds assert every bound, and these two cover one, two and four lanes.
run('cargo', suite);
inWasm('simd128', []);
// Release builds add the tests that would be slow with the assertions.
run('cargo', [...suite, '--test=suite', ...release]);
for (const build of WASM_BUILDS) inWasm(build, release);

needRedis();
run(process.execPath, ['--import=tsx', 'scripts/build-native.ts']);
run(
  process.execPath,
  ['node_modules/vitest/vitest.mjs', 'run'],
  withEnv(long ? { ZKDILITHIUM_LONG: '1' } : {}),
);
