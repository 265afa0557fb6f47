/** Fetches and compiles a wasm build of the prover, on first use. */

import { hexToBytes } from '@noble/hashes/utils.js';
import { wasm } from '../../engine/wasm.js';
import { isOutOfMemory, wasmUnavailable } from '../../engine/wasm-errors.js';
import { ZkDilithiumError } from '../../shared/errors.js';
import { type Binding, createProver, type Prover } from './prover.js';

export type BuildName = 'simd128' | 'scalar';

/**
 * Holds the engine's own promises, which settle even if the call that asked for them is cut short.
 * A failure is forgotten, so that the next call tries again.
 */
const compiled: Partial<Record<BuildName, Promise<WebAssembly.Module>>> = {};

/** Importing a file again would ask any module loader again, for every proof. */
const fetched: Partial<Record<BuildName, WasmFile>> = {};

async function fetchBuild(name: BuildName): Promise<WasmFile> {
  try {
    const file = name === 'scalar' ? import('./prover-scalar.js') : import('./prover-simd128.js');
    return (await file).default;
  } catch (cause) {
    throw new ZkDilithiumError(
      'WASM_UNAVAILABLE',
      `the file that holds the prover did not load (${cause}). Check the network, and that every file of the bundle is deployed`,
      { cause },
    );
  }
}

/** Edge runtimes get a compiled module. Elsewhere a build comes in hex. */
function compileAsync(source: WasmFile): Promise<WebAssembly.Module> {
  if (typeof source !== 'string') return Promise.resolve(source);
  // Next.js refuses an edge bundle that spells this call out, even where it is never reached.
  const { compile } = WebAssembly;
  return compile(hexToBytes(source));
}

async function compileBuild(name: BuildName): Promise<WebAssembly.Module> {
  fetched[name] ??= await fetchBuild(name);
  try {
    compiled[name] ??= compileAsync(fetched[name]);
    return await compiled[name];
  } catch (cause) {
    delete compiled[name];
    throw wasmUnavailable(cause);
  }
}

/** A build gets its memory with its first job. To find no room then is no fault of the prover. */
function explainLackOfMemory(binding: Binding): Binding {
  return {
    name: binding.name,
    async run(job) {
      try {
        return await binding.run(job);
      } catch (cause) {
        throw isOutOfMemory(cause) ? wasmUnavailable(cause) : cause;
      }
    },
  };
}

/** @param bind - Decides where a build runs. It is called for each job, and keeps its own state. */
export function wasmProver(
  bind: (name: BuildName, module: WebAssembly.Module) => Binding | Promise<Binding>,
): Prover {
  const load = async (name: BuildName): Promise<Binding> =>
    explainLackOfMemory(await bind(name, await compileBuild(name)));
  // The signer has already found out whether SIMD exists here and passes a known-answer test.
  const best = async (): Promise<Binding> =>
    load(wasm.best().name === 'scalar' ? 'scalar' : 'simd128');
  return createProver(best, () => load('scalar'));
}
