/** Asking a store, which may be the user's own: it can throw, hang or give anything. */

import { type SpentTokenStore, STORE_FULL } from './store.js';

export type SpendingFailure = 'spent' | 'store-full' | 'store-failed';
type Spending = { ok: true } | { ok: false; reason: SpendingFailure; cause?: unknown };

/** A store's answer, or an error if it has not come within `timeout` milliseconds. */
export async function awaitStore<T>(answer: T | PromiseLike<T>, timeout: number): Promise<T> {
  if (typeof answer !== 'object') return answer;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(
      () => reject(new Error(`the store gave no answer in ${timeout} ms`)),
      timeout,
    );
  });
  try {
    return await Promise.race([answer, late]);
  } finally {
    clearTimeout(timer);
  }
}

/** Records an id, and takes only a timely `true` for a yes. */
export async function recordSpending(
  store: SpentTokenStore,
  id: string,
  ttl: number,
  timeout: number,
): Promise<Spending> {
  try {
    const answer = await awaitStore(store.spend(id, ttl), timeout);
    if (typeof answer !== 'boolean') throw new TypeError('store.spend must give true or false');
    return answer ? { ok: true } : { ok: false, reason: 'spent' };
  } catch (cause) {
    const full = (cause as { code?: unknown } | null)?.code === STORE_FULL;
    return { ok: false, reason: full ? 'store-full' : 'store-failed', cause };
  }
}
