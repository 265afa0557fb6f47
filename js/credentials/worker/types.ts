/// <reference lib="esnext.disposable" preserve="true" />

import type { OwnedBytes } from '../../shared/types.js';
import type { Credential, Policy, PresentOptions, ProverBackend } from '../types.js';

/** What the package uses of a Web Worker. */
export interface WorkerLike {
  postMessage(message: unknown, transfer: ArrayBuffer[]): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
  addEventListener(type: 'error', listener: (event: { message?: string }) => void): void;
  terminate(): void;
}

/** Options for `createProverWorker`. An unknown option is a `TypeError`. */
export interface ProverWorkerOptions {
  /**
   * Starts a Worker whose script calls `serveProver()`. Without it, the package starts one from a
   * `blob:` URL, which a Content-Security-Policy has to allow.
   *
   * It is called again after a Worker fails, so let it make a new one. A Worker has failed once it
   * throws, closes itself, or owes an answer for 30 seconds. The calls that wait for it then reject
   * with `WORKER_UNAVAILABLE`.
   */
  start?: (() => WorkerLike) | undefined;
}

/** Makes proofs in a Worker, one after another. */
export interface ProverWorker extends Disposable {
  /** `credential.present(policy, options)`, off the calling thread. */
  present(credential: Credential, policy: Policy, options?: PresentOptions): Promise<OwnedBytes>;
  /** Starts the Worker and compiles the prover ahead of the first proof, and names its back end. */
  load(): Promise<ProverBackend>;
  /** Stops the Worker and frees its memory. Pending and later calls reject. */
  close(): void;
}
