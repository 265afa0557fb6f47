/** Chooses, compiles and checks a wasm build, synchronously and on first use. */

import { ZkDilithiumError } from '../shared/errors.js';
import type { BackendName } from '../shared/types.js';
import type { Exports } from '../wasm/abi.js';
import fusedProbe from '../wasm/probes/fused.wasm';
import relaxedSimd from '../wasm/relaxed-simd.wasm';
import scalar from '../wasm/scalar.wasm';
import simd128 from '../wasm/simd128.wasm';
import { createPlatform, type Platform } from './platform.js';
import { compile, type Source } from './wasm-source.js';
import type { Core } from './workspace.js';

/** Fastest first. */
const BUILDS = new Map<BackendName, Source>([
  ['relaxed-simd', relaxedSimd],
  ['simd128', simd128],
  ['scalar', scalar],
]);

/** wasm-bindgen declares this for its table of JavaScript values, which the core never uses. */
const IMPORTS = { './core_bg.js': { __wbindgen_init_externref_table(): void {} } };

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

export function wasmUnavailable(cause: unknown): ZkDilithiumError {
  const problem =
    typeof WebAssembly === 'undefined'
      ? 'it is missing here. Turn off the mode that removes it, such as Lockdown Mode or --jitless'
      : `it cannot run here (${cause}). Under a Content-Security-Policy, add 'wasm-unsafe-eval' to script-src. For an edge runtime, bundle with the condition 'workerd' or 'edge-light'`;
  return new ZkDilithiumError('WASM_UNAVAILABLE', `zkdilithium needs WebAssembly, and ${problem}`, {
    cause,
  });
}

export const wasm: Platform = /* @__PURE__ */ createPlatform({
  names: () => [...BUILDS.keys()],
  suits: (name) => name !== 'relaxed-simd' || fusesMultiplyAdd(),
  prepare(name, kernel) {
    const module = compile(BUILDS.get(name) as Source);
    return () => instantiate(module, kernel);
  },
  whyAbsent: "it is in 'zkdilithium/native'",
  unavailable: wasmUnavailable,
});
