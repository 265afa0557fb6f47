import { ZkDilithiumError } from '../../shared/errors.js';
import { wipeableCopy } from '../../shared/wipe.js';
import type { Job, Outcome } from '../prover/job.js';
import { type Answer, ARE_YOU_READY, CLOSING, type Order, READY } from './messages.js';
import type { WorkerLike } from './types.js';

export function workerUnavailable(problem: string, cause?: unknown): ZkDilithiumError {
  return new ZkDilithiumError('WORKER_UNAVAILABLE', `the prover's Worker ${problem}`, { cause });
}

export function failedToRun(detail: unknown): ZkDilithiumError {
  return workerUnavailable(
    `did not run${detail ? ` (${detail})` : ''}. Under a Content-Security-Policy, add blob: to ` +
      'worker-src, or start a Worker of your own with options.start. In Node, use ' +
      "'zkdilithium/credentials/native'",
    detail,
  );
}

interface Waiter {
  resolve(outcome: Outcome): void;
  reject(error: Error): void;
}

/** The id under which `READY` is awaited. */
const START = 0;

/**
 * For how many seconds a Worker may owe an answer and give none. One that was stopped from outside, or
 * that ended before it began to serve, sends no event, so silence is the only sign of it.
 */
const PATIENCE = 30;

/** One Worker, from its start until it fails or is ended. */
export class Connection {
  /** Settles when the Worker listens, or has ended. */
  readonly ready: Promise<unknown>;
  readonly #worker: WorkerLike;
  readonly #waiters = new Map<number, Waiter>();
  #lastId = START;
  #ending: Error | undefined;
  #watchdog: ReturnType<typeof setInterval> | undefined;

  constructor(worker: WorkerLike) {
    this.#worker = worker;
    worker.addEventListener('message', ({ data }) => {
      if (data === CLOSING) this.end(workerUnavailable('closed itself'));
      else this.#receive(data === READY ? { id: START, outcome: 0 } : (data as Answer));
    });
    worker.addEventListener('error', ({ message }) => this.end(failedToRun(message)));
    worker.postMessage(ARE_YOU_READY, []);
    this.ready = this.#await(START);
  }

  get hasEnded(): boolean {
    return this.#ending !== undefined;
  }

  async run(build: Order['build'], job: Job): Promise<Outcome> {
    if (this.#ending) throw this.#ending;
    // Cloning would leave the secrets in the browser's message buffers. So copies of them are moved.
    const copies = job.map((part) => (part instanceof Uint8Array ? wipeableCopy(part) : part));
    const moved = copies.flatMap((part) => (part instanceof Uint8Array ? [part.buffer] : []));
    const order: Order = { id: ++this.#lastId, build, job: copies as Job };
    this.#worker.postMessage(order, moved);
    return this.#await(order.id);
  }

  /** Stops the Worker, and rejects whatever waits for it. */
  end(reason: Error): void {
    this.#ending ??= reason;
    this.#worker.terminate();
    for (const { reject } of this.#waiters.values()) reject(reason);
    this.#waiters.clear();
    this.#restartWatchdog();
  }

  #await(id: number): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      this.#waiters.set(id, { resolve, reject });
      if (this.#waiters.size === 1) this.#restartWatchdog();
    });
  }

  /** Counts seconds from now, if anything waits. A device that sleeps for an hour adds only one. */
  #restartWatchdog(): void {
    clearInterval(this.#watchdog);
    if (this.#waiters.size === 0) return;
    let seconds = 0;
    this.#watchdog = setInterval(() => {
      if (++seconds < PATIENCE) return;
      const causes = 'it has ended, or its script does not call serveProver() of this release';
      this.end(workerUnavailable(`has not answered for ${PATIENCE} seconds: ${causes}`));
    }, 1000);
  }

  #receive(answer: Answer): void {
    // A script of the user's own may send other messages too.
    const waiter = this.#waiters.get(answer?.id);
    if (!waiter) return;
    this.#waiters.delete(answer.id);
    this.#restartWatchdog();
    if ('outcome' in answer) waiter.resolve(answer.outcome);
    else waiter.reject(new Error(answer.failure));
  }
}
