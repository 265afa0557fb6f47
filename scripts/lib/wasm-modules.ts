/** The committed wasm modules, and the check that none is older than its source. */

import { existsSync, readFileSync } from 'node:fs';
import { fingerprint } from './fingerprint.js';
import { linkedCrates } from './notices.js';
import { RUST, WASM_TARGET } from './toolchain.js';
import { rustflags, WASM_BUILDS, type WasmBuild } from './wasm-builds.js';

export interface WasmModule {
  /** The bindings' folder, and their name in cargo. */
  crate: { folder: string; name: string };
  /** Where the builds are committed, each as `<build>.wasm`. */
  folder: string;
  builds: readonly WasmBuild[];
  stackKiB: number;
  /**
   * Whether the module keeps the places of its panics. Those name the builder's folders unless
   * they are remapped, and cargo cannot keep two remapped builds in one target folder.
   */
  namesSources: boolean;
}

export const WASM_MODULES = {
  signer: {
    crate: { folder: 'crate/wasm', name: 'zkdilithium-wasm' },
    folder: 'js/wasm',
    builds: WASM_BUILDS,
    stackKiB: 256,
    namesSources: false,
  },
  prover: {
    crate: { folder: 'crate/prover', name: 'zkdilithium-prover' },
    folder: 'js/wasm/prover',
    builds: ['scalar', 'simd128'],
    // It must exceed `STACK_BYTES` of `crate/proof`, which each proof wipes.
    stackKiB: 512,
    namesSources: true,
  },
} as const satisfies Record<string, WasmModule>;

export type WasmModuleName = keyof typeof WASM_MODULES;
export const WASM_MODULE_NAMES = Object.keys(WASM_MODULES) as WasmModuleName[];

export const fingerprintFile = ({ folder }: WasmModule): string => `${folder}/fingerprint.txt`;

/**
 * A hash of all that decides a module's bytes. It covers the bytes too, so a merge that takes the
 * hash from one side and a build from the other is noticed.
 * @param read - Gives the content of a build's file.
 */
export function wasmFingerprint(
  module: WasmModule,
  read: (path: string) => Buffer | undefined = readFileSync,
): string {
  // The settings of single packages are for the native build. CI's rebuild would notice any other.
  const profiles = readFileSync('Cargo.toml', 'utf8').match(/^\[profile\.(release|wasm)\][^[#]*/gm);
  return fingerprint(module.crate.folder, [
    RUST,
    ...(profiles ?? []).map((profile) => profile.trim()),
    ...linkedCrates(module.crate.name, WASM_TARGET),
    ...module.builds.flatMap((build) => [
      ...rustflags(build, module.stackKiB),
      read(`${module.folder}/${build}.wasm`)?.toString('base64') ?? '',
    ]),
  ]);
}

/** What to do about each module that was not built from today's source. It needs cargo. */
export function staleModules(): string[] {
  return WASM_MODULE_NAMES.filter((name) => {
    const file = fingerprintFile(WASM_MODULES[name]);
    const recorded = existsSync(file) && readFileSync(file, 'utf8').trim();
    return recorded !== wasmFingerprint(WASM_MODULES[name]);
  }).map(
    (name) =>
      `The wasm in ${WASM_MODULES[name].folder}/ is older than its source. ` +
      `Run 'npm run build:wasm -- ${name}', and commit the result.`,
  );
}
