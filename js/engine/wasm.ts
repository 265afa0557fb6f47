/** Chooses, compiles and checks a wasm build, synchronously and on first use. */

import { ZkDilithiumError } from '../shared/errors.js';
import type { BackendName } from '../shared/types.js';
import type { Exports } from '../wasm/abi.js';
import fusedProbe from '../wasm/probes/fused.wasm';
import relaxedSimd from '../wasm/relaxed-simd.wasm';
import scalar from '../wasm/scalar.wasm';
import simd128 from '../wasm/simd128.wasm';
import { type Core, Engine } from './engine.js';
import type { Platform } from './platform.js';
import { passesSelfTest } from './self-test.js';
import { compile, type Source } from './wasm-source.js';

/** Fastest first. */
const BUILDS = new Map<BackendName, Source>([
  ['relaxed-simd', relaxedSimd],
  ['simd128', simd128],
  ['scalar', scalar],
]);

/** wasm-bindgen declares this for its table of JavaScript values, which the core never uses. */
const IMPORTS = { './core_bg.js': { __wbindgen_init_externref_table(): void {} } };

/** Each build that has been tried: its engine, or why it has none. */
const tried = new Map<BackendName, Engine | { cause: unknown }>();
let best: Engine | undefined;

function instantiate(module: WebAssembly.Module): Core {
  const instance = new WebAssembly.Instance(module, IMPORTS);
  const { memory, workspace, run } = instance.exports as unknown as Exports;
  return { memory: new Uint8Array(memory.buffer), workspace: workspace(), run };
}

function load(name: BackendName, source: Source): Engine | { cause: unknown } {
  let outcome = tried.get(name);
  if (outcome) return outcome;
  try {
    const module = compile(source);
    outcome = new Engine(name, () => instantiate(module));
    if (!passesSelfTest(outcome)) throw new Error('it fails its known-answer test on this engine');
  } catch (cause) {
    outcome = { cause };
  }
  tried.set(name, outcome);
  return outcome;
}

/** Relaxed SIMD pays only where its multiply-add is one instruction. JavaScriptCore's is two. */
function fusesMultiplyAdd(): boolean {
  try {
    const { isFused } = new WebAssembly.Instance(compile(fusedProbe)).exports;
    return (isFused as () => number)() === 1;
  } catch {
    return false;
  }
}

function wasmUnavailable(cause: unknown): ZkDilithiumError {
  const problem =
    typeof WebAssembly === 'undefined'
      ? 'it is missing here. Turn off the mode that removes it, such as Lockdown Mode or --jitless'
      : `it cannot run here (${cause}). Under a Content-Security-Policy, add 'wasm-unsafe-eval' to script-src`;
  return new ZkDilithiumError('WASM_UNAVAILABLE', `zkdilithium needs WebAssembly, and ${problem}`, {
    cause,
  });
}

export const wasm: Platform = {
  best(): Engine {
    if (best) return best;
    let cause: unknown;
    for (const [name, source] of BUILDS) {
      if (name === 'relaxed-simd' && !fusesMultiplyAdd()) continue;
      const outcome = load(name, source);
      if (outcome instanceof Engine) {
        best = outcome;
        return best;
      }
      cause = outcome.cause;
    }
    // The cause may pass, as a lack of memory does, so the next call tries again.
    tried.clear();
    throw wasmUnavailable(cause);
  },

  named(name: BackendName): Engine {
    const source = BUILDS.get(name);
    const outcome = source ? load(name, source) : { cause: "it is in 'zkdilithium/native'" };
    if (outcome instanceof Engine) return outcome;
    // If no build can run, that is the better explanation.
    if (source) wasm.best();
    const message = `the back end '${name}' cannot run here: ${outcome.cause}`;
    throw new ZkDilithiumError('BACKEND_UNAVAILABLE', message, outcome);
  },
};
