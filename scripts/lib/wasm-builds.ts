/** The wasm builds, and how the compiler is set up for each. */

import { resolve } from 'node:path';
import { pathRemapping, withRustflags } from './toolchain.js';

const FEATURES = {
  scalar: '-simd128',
  simd128: '+simd128',
  'relaxed-simd': '+simd128,+relaxed-simd',
} as const;

export type WasmBuild = keyof typeof FEATURES;
export const WASM_BUILDS = Object.keys(FEATURES) as WasmBuild[];

/** Node 20 keeps relaxed SIMD behind a flag. */
export const RELAXED_SIMD_FLAGS: string[] = process.versions.node.startsWith('20.')
  ? ['--experimental-wasm-relaxed-simd']
  : [];

/** The compiler's flags for a build. */
export function rustflags(build: WasmBuild, stackKiB: number): string[] {
  return [
    `-Ctarget-feature=${FEATURES[build]}`,
    `-Clink-arg=-zstack-size=${stackKiB * 1024}`,
    // Stripping would remove this section, which wasm-bindgen reads.
    '-Clink-arg=--keep-section=target_features',
    // Strength reduction would give each load in a loop an addition in place of a fixed offset.
    // The scalar build keeps it, since Firefox runs that one faster with it.
    ...(build === 'scalar' ? [] : ['-Cllvm-args=-disable-lsr']),
    // The `keccak` crate would unroll all 24 rounds.
    '--cfg=keccak_backend_soft="compact"',
  ];
}

/**
 * The environment in which cargo makes a build.
 * @param remapped - Whether to keep the builder's folders out of the result.
 */
export function cargoEnv(
  build: WasmBuild,
  stackKiB: number,
  remapped = false,
): Record<string, string> {
  return {
    // Builds that share a folder share their macros and build scripts. Cargo keeps the rest apart by
    // their flags, unless those remap paths: then each build would undo the last.
    CARGO_TARGET_DIR: resolve('target', remapped ? `wasm-${build}` : 'wasm-shared'),
    ...withRustflags([...rustflags(build, stackKiB), ...(remapped ? pathRemapping() : [])]),
  };
}
