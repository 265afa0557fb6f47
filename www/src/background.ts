import type { Progress } from '../../bench/harness/interleave.js';
import type { Jobs } from './worker.js';

/** A Web Worker whose jobs are called like functions. */
export class Background {
  readonly #worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  readonly #ended: Promise<never>;
  #end: (reason: Error) => void = () => {};

  constructor(onProgress?: (progress: Progress) => void) {
    this.#ended = new Promise((_, reject) => {
      this.#end = reject;
    });
    this.#ended.catch(() => {});
    this.#worker.onmessage = ({ data }) => onProgress?.(data.progress);
    this.#worker.onerror = ({ message }) =>
      this.#end(new Error(`The Web Worker failed: ${message ?? 'its script did not load'}.`));
  }

  run<Job extends keyof Jobs>(
    job: Job,
    ...args: Parameters<Jobs[Job]>
  ): Promise<Awaited<ReturnType<Jobs[Job]>>> {
    const { port1, port2 } = new MessageChannel();
    this.#worker.postMessage({ job, args }, [port2]);
    return new Promise((resolve, reject) => {
      this.#ended.catch(reject);
      port1.onmessage = ({ data }) => {
        port1.close();
        if ('error' in data) reject(new Error(data.error));
        else resolve(data.result);
      };
    });
  }

  /** Ends the worker at once. Jobs that are still running reject with an `AbortError`. */
  stop(): void {
    this.#worker.onmessage = null;
    this.#worker.terminate();
    this.#end(new DOMException('Cancelled.', 'AbortError'));
  }
}
