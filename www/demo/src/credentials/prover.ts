/** The page's one prover, which is fetched when it is first needed, and times its calls. */

import {
  type Credential,
  type IssuerInfo,
  type Policy,
  verifyPresentation,
} from 'zkdilithium/credentials';
import { createProverWorker } from 'zkdilithium/credentials/worker';
import { StallError } from '../stall.js';
import type { Job } from '../step.js';
import type { Timed } from '../try/jobs.js';
import { watchers } from './download.js';

const worker = createProverWorker({
  start: () => new Worker(new URL('./prover-worker.ts', import.meta.url), { type: 'module' }),
});

let queue: Promise<unknown> = Promise.resolve();

/** Calls take turns, so that no time includes a wait for another. */
function timed<T>(call: () => Promise<T>): Promise<Timed<T>> {
  const result = queue.then(async () => {
    const start = performance.now();
    return { value: await call(), ms: performance.now() - start };
  });
  queue = result.catch(() => {});
  return result;
}

/** The package's words for a Worker that has died are for programmers. */
function explainWorkerFault(cause: unknown): never {
  if ((cause as { code?: string }).code !== 'WORKER_UNAVAILABLE') throw cause;
  throw new Error('The prover stopped before it had a proof. Try again.', { cause });
}

const prover = {
  present: (credential: Credential, policy: Policy, counter: number) =>
    timed(() => worker.present(credential, policy, { counter }).catch(explainWorkerFault)),
  verify: (presentation: Uint8Array, issuer: IssuerInfo, policy: Policy) =>
    timed(() => verifyPresentation(presentation, issuer, policy)),
};
export type Prover = typeof prover;

/** Shows the download in `job`, if there is one to make. */
export async function loadProver(job: Job): Promise<Prover> {
  const watcher = (received: number, total: number): void => {
    job.announce('Fetching the prover, which happens only once…');
    job.onProgress(received / total);
  };
  watchers.add(watcher);
  try {
    await worker.load();
  } catch (cause) {
    // The package wraps whatever the download throws.
    if (cause instanceof Error && cause.cause instanceof StallError) throw cause.cause;
    throw new Error('The prover could not be loaded. Check your connection, and try again.', {
      cause,
    });
  } finally {
    watchers.delete(watcher);
  }
  job.signal.throwIfAborted();
  return prover;
}
