/**
 * When an origin asks its issuer. A timer decides that wherever one runs, because a request that a
 * visitor sets off tells the issuer of the visit. Only on a runtime that freezes between requests is a
 * refresh ever overdue, and there the request that finds it so waits for it. Times are in milliseconds.
 */

import { logFailure } from '../../common/hooks.js';

/** How long one refresh may take. */
const TIMEOUT = 10_000;
/** How long after its start a refresh that is on time holds up requests. A slow issuer must not. */
const PATIENCE = 1000;

export interface RefreshTask {
  /** Rejects if anything was refused. */
  run(signal: AbortSignal): Promise<void>;
  /** When to run next, after a run that began at `start`. */
  planNext(start: number): number;
}

interface Attempt {
  start: number;
  /** Whether it began well after it was due, so that what is in hand may be very old. */
  isLate: boolean;
  /** It gives the failure, if there was one. */
  outcome: Promise<Error | undefined>;
}

type Timer = ReturnType<typeof setTimeout>;

/** A timer that keeps no process alive. There is none while a module loads in Workers, which throw. */
function startWeakTimer(call: () => void, delay: number): Timer | undefined {
  try {
    const timer: Timer | number = setTimeout(call, delay);
    const { Deno } = globalThis as { Deno?: { unrefTimer(id: number): void } };
    if (typeof timer === 'number') Deno?.unrefTimer(timer);
    else (timer as { unref?(): void }).unref?.();
    return timer as Timer;
  } catch {
    return undefined;
  }
}

/** Waits for an attempt, but not past `deadline`: in Workers it never ends if its request was cancelled. */
async function waitUntil({ outcome }: Attempt, deadline: number): Promise<void> {
  if (Date.now() >= deadline) return;
  let timer: Timer | undefined;
  const late = new Promise((resolve) => {
    timer = setTimeout(resolve, deadline - Date.now());
  });
  await Promise.race([outcome, late]);
  clearTimeout(timer);
}

export class Refresher {
  readonly #task: RefreshTask;
  #lastStart = 0;
  #due = 0;
  #attempt: Attempt | undefined;
  #timer: Timer | undefined;
  #isClosed = false;
  /** Why the last refresh failed, if it did. */
  failure: Error | undefined;

  constructor(task: RefreshTask) {
    this.#task = task;
    this.#setTimer(0);
  }

  /**
   * Is called for each request. It starts a refresh only if the timer has missed one.
   * @param isNeeded - Whether the request cannot be served with what is in hand.
   */
  async catchUp(isNeeded: boolean): Promise<void> {
    const now = Date.now();
    const isOverdue = this.#attempt ? now > this.#attempt.start + TIMEOUT : now >= this.#due;
    // A clock that was set back would otherwise put off the next refresh by as much.
    if (isOverdue || now < this.#lastStart) this.#start();
    const attempt = this.#attempt;
    if (!attempt) return;
    await waitUntil(attempt, attempt.start + (isNeeded || attempt.isLate ? TIMEOUT : PATIENCE));
  }

  /** Refreshes from now on: one that is under way may have been answered before the call. */
  async refresh(): Promise<void> {
    if (this.#attempt) await waitUntil(this.#attempt, this.#attempt.start + TIMEOUT);
    const attempt = this.#start();
    // The attempt's own timer is weak, and would let the process end while its caller waits.
    await waitUntil(attempt, attempt.start + 2 * TIMEOUT);
    const failure = await attempt.outcome;
    if (failure) throw failure;
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
  }

  #setTimer(delay: number): void {
    if (!this.#isClosed) this.#timer = startWeakTimer(() => this.#start(), delay);
  }

  #start(): Attempt {
    clearTimeout(this.#timer);
    const start = Date.now();
    const attempt: Attempt = {
      start,
      isLate: start > this.#due + PATIENCE,
      outcome: this.#run().then((failure) => {
        if (this.#attempt === attempt) this.#finish(start, failure);
        return failure;
      }),
    };
    this.#attempt = attempt;
    this.#lastStart = start;
    return attempt;
  }

  async #run(): Promise<Error | undefined> {
    const controller = new AbortController();
    let timer: Timer | undefined;
    // The caller's `fetch` may ignore the signal.
    const late = new Promise<never>((_, reject) => {
      timer = startWeakTimer(() => {
        reject(new Error(`the issuer gave no answer in ${TIMEOUT} ms`));
        controller.abort();
      }, TIMEOUT);
    });
    try {
      await Promise.race([this.#task.run(controller.signal), late]);
      return undefined;
    } catch (failure) {
      return failure as Error;
    } finally {
      clearTimeout(timer);
    }
  }

  #finish(start: number, failure: Error | undefined): void {
    // An outage is logged once, and not at every try.
    if (failure && failure.message !== this.failure?.message) {
      logFailure("the issuer's keys and lists were not refreshed", failure);
    }
    this.failure = failure;
    this.#attempt = undefined;
    this.#due = this.#task.planNext(start);
    this.#setTimer(Math.max(0, this.#due - Date.now()));
  }
}
