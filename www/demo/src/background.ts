import { awaitArrival } from './stall.js';
import type { Jobs } from './worker.js';

type Arguments<Job extends keyof Jobs> =
  Parameters<Jobs[Job]> extends [unknown, ...infer Rest] ? Rest : never;

export interface Watch {
  signal: AbortSignal;
  /** Takes the share of the work that is done, from 0 to 1. */
  onProgress(done: number): void;
}

/** A Web Worker whose jobs are called like functions, one at a time. */
export class Background {
  #worker: Worker | undefined;

  /** An abort ends the worker, which stops even a job that never yields. The next job starts another. */
  run<Job extends keyof Jobs>(
    job: Job,
    { signal, onProgress }: Watch,
    ...args: Arguments<Job>
  ): Promise<Awaited<ReturnType<Jobs[Job]>>> {
    signal.throwIfAborted();
    const isNew = !this.#worker;
    this.#worker ??= new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    const worker = this.#worker;
    return new Promise((resolve, reject) => {
      const abort = (): void => end(signal.reason);
      const end = (reason: unknown): void => {
        signal.removeEventListener('abort', abort);
        this.stop();
        reject(reason);
      };
      signal.addEventListener('abort', abort);
      worker.onerror = ({ message }) =>
        end(new Error(`The Web Worker failed: ${message ?? 'its script did not load'}.`));
      if (isNew) {
        const started = new Promise((heard) => worker.addEventListener('message', heard));
        awaitArrival('the page’s Web Worker', started).catch((stall) => {
          if (this.#worker === worker) end(stall);
        });
      }
      worker.onmessage = ({ data }) => {
        if ('started' in data) return;
        if ('progress' in data) return onProgress(data.progress);
        if ('error' in data) return end(new Error(data.error));
        signal.removeEventListener('abort', abort);
        resolve(data.result);
      };
      worker.postMessage({ job, args });
    });
  }

  stop(): void {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}
