/** `npm run lint`: formatting, linters and types, for all code. */

import { type Command, runJobs } from './lib/jobs.js';
import { TESTED } from './lib/rust-tests.js';
import { ARM_TARGET, needRust, WASM_TARGET } from './lib/toolchain.js';
import { WASM_MODULES } from './lib/wasm-modules.js';

needRust(WASM_TARGET, ARM_TARGET);

const cargo = (...args: string[]): Command => ({ program: 'cargo', args });
const clippy = (...args: string[]): Command =>
  cargo('clippy', '--locked', ...args, '--', '-Dwarnings');
const node = (...args: string[]): Command => ({ program: process.execPath, args });

const FUZZ = '--manifest-path=crate/fuzz/Cargo.toml';
const ARM = `--target=${ARM_TARGET}`;
const WASM = `--target=${WASM_TARGET}`;
const SIMD128 = `--config=target.${WASM_TARGET}.rustflags=["-Ctarget-feature=+simd128"]`;

await runJobs([
  [
    cargo('fmt', '--all', '--check'),
    cargo('fmt', FUZZ, '--check'),
    clippy('--workspace', '--all-targets', '--all-features'),
    clippy(FUZZ, '--target-dir=target'),
    { ...cargo('doc', '--locked', '--no-deps', ...TESTED), env: { RUSTDOCFLAGS: '-Dwarnings' } },
    // Each target has code of its own.
    clippy('--package=zkdilithium', '--no-default-features', ARM),
    // Without this feature, BLAKE3 would need a C compiler for Arm.
    clippy('--package=zkdilithium-proof', '--features=blake3/pure', ARM),
    ...Object.values(WASM_MODULES).flatMap(({ crate }) => [
      clippy(`--package=${crate.name}`, WASM),
      clippy(`--package=${crate.name}`, WASM, SIMD128),
    ]),
    clippy('--package=zkdilithium-bench', WASM, SIMD128),
  ],
  [
    node('node_modules/@biomejs/biome/bin/biome', 'ci', '--error-on-warnings'),
    ...['.', 'www', 'www/wallet', 'www/wallet/service-worker'].map((project) =>
      node('node_modules/typescript/bin/tsc', '-p', project),
    ),
  ],
]);
