/** The wasm builds, and how the compiler is set up for each. */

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

/** The environment in which cargo makes a build. */
export function cargoEnv(build: WasmBuild, stackKiB: number): Record<string, string> {
  return {
    // One folder a build: cargo would otherwise start again whenever the flags change.
    CARGO_TARGET_DIR: `${process.cwd()}/target/${build}`,
    RUSTFLAGS: [
      `-Ctarget-feature=${FEATURES[build]}`,
      `-Clink-arg=-zstack-size=${stackKiB * 1024}`,
      // Stripping would remove this section, which wasm-bindgen reads.
      '-Clink-arg=--keep-section=target_features',
      // Strength reduction would give each load in a loop an addition in place of a fixed offset.
      // The scalar build keeps it, since Firefox runs that one faster with it.
      ...(build === 'scalar' ? [] : ['-Cllvm-args=-disable-lsr']),
      // The `keccak` crate would unroll all 24 rounds.
      '--cfg=keccak_backend_soft="compact"',
    ].join(' '),
  };
}
