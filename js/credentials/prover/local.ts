import { type BuildName, wasmProver } from './builds.js';
import { createRunner } from './instance.js';
import type { Binding, Prover } from './prover.js';

/** The wasm prover, on the calling thread. */
export function localProver(): Prover {
  const bindings: Partial<Record<BuildName, Binding>> = {};
  return wasmProver((name, module) => (bindings[name] ??= { name, run: createRunner(module) }));
}
