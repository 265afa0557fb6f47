/** `npm run lint`: formatting, linters and types, for all code. */

import { run, withEnv } from './lib/shell.js';
import { ARM_TARGET, needRust, WASM_TARGET } from './lib/toolchain.js';

needRust(WASM_TARGET, ARM_TARGET);

const clippy = (...args: string[]): void =>
  run('cargo', ['clippy', '--locked', ...args, '--', '-Dwarnings']);
const node = (...args: string[]): void => run(process.execPath, args);
const fuzz = '--manifest-path=crate/fuzz/Cargo.toml';

run('cargo', ['fmt', '--all', '--check']);
run('cargo', ['fmt', fuzz, '--check']);
clippy('--workspace', '--all-targets', '--all-features');
clippy(fuzz, '--target-dir=target');
// Each target has code of its own.
clippy('-p', 'zkdilithium', '--no-default-features', `--target=${ARM_TARGET}`);
clippy('-p', 'zkdilithium-wasm', `--target=${WASM_TARGET}`);
clippy(
  '-p',
  'zkdilithium-bench',
  `--target=${WASM_TARGET}`,
  `--config=target.${WASM_TARGET}.rustflags=["-Ctarget-feature=+simd128"]`,
);
run(
  'cargo',
  ['doc', '--locked', '--no-deps', '-p', 'zkdilithium'],
  withEnv({ RUSTDOCFLAGS: '-Dwarnings' }),
);

node('node_modules/@biomejs/biome/bin/biome', 'ci', '--error-on-warnings');
for (const project of ['.', 'www']) node('node_modules/typescript/bin/tsc', '-p', project);
