/** Abort signals, with only what older platforms have: no `throwIfAborted`, and perhaps no `reason`. */

import { describe } from '../../../shared/describe.js';

export function signalOf(value: unknown): AbortSignal | null {
  const signal = (value ?? null) as AbortSignal | null;
  if (signal === null || typeof signal.aborted === 'boolean') return signal;
  throw new TypeError(`options.signal must be an AbortSignal, not ${describe(value)}`);
}

const reasonOf = ({ reason }: AbortSignal): unknown =>
  reason === undefined ? Object.assign(new Error('aborted'), { name: 'AbortError' }) : reason;

export function throwIfAborted(signal: AbortSignal | null): void {
  if (signal?.aborted) throw reasonOf(signal);
}

/** `promise`, unless `signal` aborts first. */
export function untilAborted<T>(promise: Promise<T>, signal: AbortSignal | null): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(reasonOf(signal));
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
