/** `npm test`: the Rust suite natively and inside each wasm build, then Vitest. */

import { parseArgs } from 'node:util';
import { type Command, runJobs } from './lib/jobs.js';
import { run, withEnv } from './lib/shell.js';
import { needRedis } from './lib/system.js';
import { needWasmBindgen, WASM_TARGET } from './lib/toolchain.js';
import { cargoEnv, RELAXED_SIMD_FLAGS, WASM_BUILDS, type WasmBuild } from './lib/wasm-builds.js';

/** The tests keep whole vector files and matrices on the stack. */
const STACK_KIB = 4096;

const { long } = parseArgs({ options: { long: { type: 'boolean' } } }).values;
needWasmBindgen();
needRedis();

const suite = ['test', '--locked', '-p', 'zkdilithium'];
const release = ['--release', ...(long ? ['--', '--include-ignored'] : [])];

const cargo = (...args: string[]): Command => ({ program: 'cargo', args: [...suite, ...args] });

function inWasm(build: WasmBuild, args: string[]): Command {
  const env = {
    ...cargoEnv(build, STACK_KIB),
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: 'wasm-bindgen-test-runner',
    NODE_ARGS: RELAXED_SIMD_FLAGS.join(','),
  };
  return { ...cargo('--test=suite', `--target=${WASM_TARGET}`, ...args), env };
}

const addon = { program: process.execPath, args: ['--import=tsx', 'scripts/build-native.ts'] };
await runJobs([
  // Debug builds assert every bound, and these two cover one, two and four lanes.
  [cargo()],
  [inWasm('simd128', [])],
  // Release builds add the tests that would be slow with the assertions.
  [cargo('--test=suite', ...release)],
  ...WASM_BUILDS.map((build) => [inWasm(build, release)]),
  [addon],
]);

run(
  process.execPath,
  ['node_modules/vitest/vitest.mjs', 'run'],
  withEnv(long ? { ZKDILITHIUM_LONG: '1' } : {}),
);
