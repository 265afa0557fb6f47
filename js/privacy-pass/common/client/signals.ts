/** The caller's abort signal. */

import { describe } from '../../../shared/describe.js';

export function checkSignal(value: unknown): AbortSignal | null {
  const signal = (value ?? null) as AbortSignal | null;
  if (signal === null || typeof signal.throwIfAborted === 'function') return signal;
  throw new TypeError(`options.signal must be an AbortSignal, not ${describe(value)}`);
}

/** `promise`, unless `signal` aborts first. */
export function raceAbort<T>(promise: Promise<T>, signal: AbortSignal | null): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
