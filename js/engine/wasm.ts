/** Chooses, compiles and checks a wasm build, synchronously and on first use. */

import { hexToBytes } from '@noble/hashes/utils.js';
import type { BackendName } from '../shared/types.js';
import type { Exports } from '../wasm/abi.js';
import fusedProbe from '../wasm/probes/fused.wasm';
import relaxedSimd from '../wasm/relaxed-simd.wasm';
import scalar from '../wasm/scalar.wasm';
import simd128 from '../wasm/simd128.wasm';
import { createPlatform, type Platform } from './platform.js';
import { wasmUnavailable } from './wasm-errors.js';
import type { Core } from './workspace.js';

/** Fastest first. */
const BUILDS = new Map<BackendName, WasmFile>([
  ['relaxed-simd', relaxedSimd],
  ['simd128', simd128],
  ['scalar', scalar],
]);

/** wasm-bindgen declares this for its table of JavaScript values, which the core never uses. */
const IMPORTS = { './core_bg.js': { __wbindgen_init_externref_table(): void {} } };

function compile(file: WasmFile): WebAssembly.Module {
  if (typeof file === 'string') return new WebAssembly.Module(hexToBytes(file));
  if ('leftOutOf' in file) throw new Error(`the ${file.leftOutOf} build leaves it out`);
  return file;
}

function instantiate(module: WebAssembly.Module, kernel: string | undefined): Core {
  const instance = new WebAssembly.Instance(module, IMPORTS);
  const { memory, workspace, run, pin_kernel } = instance.exports as unknown as Exports;
  if (kernel) pin_kernel(Number(kernel === 'integer'));
  return { memory: new Uint8Array(memory.buffer), workspace: workspace(), run };
}

/** Relaxed SIMD pays only where its multiply-add is one instruction. JavaScriptCore's is two. */
function fusesMultiplyAdd(): boolean {
  const { isFused } = new WebAssembly.Instance(compile(fusedProbe)).exports;
  return (isFused as () => number)() === 1;
}

export const wasm: Platform = /* @__PURE__ */ createPlatform({
  names: () => [...BUILDS.keys()],
  suits: (name) => name !== 'relaxed-simd' || fusesMultiplyAdd(),
  prepare(name, kernel) {
    const module = compile(BUILDS.get(name) as WasmFile);
    return () => instantiate(module, kernel);
  },
  whyAbsent: "it is in 'zkdilithium/native'",
  unavailable: wasmUnavailable,
});
