/**
 * Says why a wasm build cannot run, and what to do about it. A cause is judged by its text, which
 * survives being wrapped in another error or sent from a Worker.
 */

import { ZkDilithiumError } from '../shared/errors.js';

/** Whether the engine found no room for an instance. Engines agree on these words, but on no class. */
export const isOutOfMemory = (cause: unknown): boolean => /out of memory/i.test(String(cause));

/** A page's policy and an edge runtime both refuse to compile with one of these errors. */
const isRefusalToCompile = (cause: unknown): boolean =>
  /CompileError|EvalError/.test(String(cause));

function explain(cause: unknown): string {
  if (typeof WebAssembly === 'undefined') {
    return 'it is missing here. Turn off the mode that removes it, such as Lockdown Mode or --jitless';
  }
  if (isOutOfMemory(cause)) {
    return `there is too little memory or address space for it (${cause}). An engine may reserve 10 GB of addresses for each instance, however little it uses. Raise the limit (ulimit -v), or start Node with --disable-wasm-trap-handler`;
  }
  const problem = `it cannot run here (${cause})`;
  if (!isRefusalToCompile(cause)) return problem;
  return `${problem}. Under a Content-Security-Policy, add 'wasm-unsafe-eval' to script-src. For an edge runtime, bundle with the condition 'workerd' or 'edge-light'`;
}

export function wasmUnavailable(cause: unknown): ZkDilithiumError {
  const message = `zkdilithium needs WebAssembly, and ${explain(cause)}`;
  return new ZkDilithiumError('WASM_UNAVAILABLE', message, { cause });
}
