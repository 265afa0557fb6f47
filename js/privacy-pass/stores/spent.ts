/** Where an origin records spent tokens. */

import { MAX_SKEW } from '../common/skew.js';
import { type SpentTokenStore, STORE_FULL, type Store } from './store.js';

export type SpendingFailure = 'spent' | 'store-full' | 'store-failed';
type Spending = { ok: true } | { ok: false; reason: SpendingFailure; cause?: unknown };

/** Records an id that is good from `now` until `expiry`, in milliseconds. */
export type Spend = (id: string, now: number, expiry: number) => Spending | Promise<Spending>;

/** Asks the user's store, and takes only a timely `true` for a yes. */
export function spendIn(store: SpentTokenStore, timeout: number): Spend {
  return async (id, now, expiry) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    // After the wall clock has jumped ahead and back, `now` is ahead of every other machine's.
    const ttl =
      Math.ceil(expiry - Math.min(now, Date.now())) + ((store as Store).local ? 0 : MAX_SKEW);
    try {
      const answer = await Promise.race([
        store.spend(id, ttl),
        new Promise((_, reject) => {
          const late = (): void => reject(new Error(`the store gave no answer in ${timeout} ms`));
          timer = setTimeout(late, timeout);
        }),
      ]);
      if (typeof answer !== 'boolean') throw new TypeError('store.spend must give true or false');
      return answer ? { ok: true } : { ok: false, reason: 'spent' };
    } catch (cause) {
      if ((cause as { code?: unknown } | null)?.code === STORE_FULL)
        return { ok: false, reason: 'store-full' };
      return { ok: false, reason: 'store-failed', cause };
    } finally {
      clearTimeout(timer);
    }
  };
}
