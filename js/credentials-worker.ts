/**
 * Presents credentials in a Worker, so that a page does not freeze while it proves.
 *
 * ```ts
 * const prover = createProverWorker();
 * const presentation = await prover.present(credential, policy);
 * ```
 * @packageDocumentation
 */

export { createProverWorker } from './credentials/worker/client.js';
export { serveProver } from './credentials/worker/serve.js';
export type { ProverWorker, ProverWorkerOptions, WorkerLike } from './credentials/worker/types.js';
