import type { BuildName } from '../prover/builds.js';
import { createRunner } from '../prover/instance.js';
import { type Answer, ARE_YOU_READY, CLOSING, type Order, READY } from './messages.js';

/** Makes the Worker that calls it answer a `ProverWorker`. */
export function serveProver(): void {
  // A window would take orders from any other window.
  if (typeof document !== 'undefined' || typeof postMessage !== 'function') {
    throw new TypeError("serveProver must be called in a Worker's script");
  }
  const runners: Partial<Record<BuildName, ReturnType<typeof createRunner>>> = {};

  function answer({ id, build, job }: Order): Answer {
    try {
      const run = runners[build.name] ?? createRunner(build.module);
      runners[build.name] = run;
      return { id, outcome: run(job) };
    } catch (error) {
      return { id, failure: String(error) };
    } finally {
      for (const part of job) if (part instanceof Uint8Array) part.fill(0);
    }
  }

  addEventListener('message', ({ data }: MessageEvent<Order | typeof ARE_YOU_READY>) => {
    if (data === ARE_YOU_READY) postMessage(READY);
    // A page of the user's own may send other messages too.
    else if (data?.build && data.job) postMessage(answer(data));
  });
  const { close } = globalThis;
  globalThis.close = () => {
    postMessage(CLOSING);
    close.call(globalThis);
  };
  postMessage(READY);
}
