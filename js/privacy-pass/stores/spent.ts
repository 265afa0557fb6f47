/** Where an origin records spent tokens. */

import { MAX_SKEW } from '../common/skew.js';

/** A record of spent tokens that several origins can share. */
export interface SpentTokenStore {
  /**
   * In one atomic step: records `id` and gives `true`, or gives `false` if it is there already. If
   * this throws, hangs or gives anything else, the token is refused.
   * @param id - Names one token, in at most 64 ASCII characters.
   * @param ttl - For how many milliseconds, at least, the record must last. A positive integer.
   */
  spend(id: string, ttl: number): boolean | PromiseLike<boolean>;
}

export type SpendingFailure = 'spent' | 'store-full' | 'store-failed';
type Spending = { ok: true } | { ok: false; reason: SpendingFailure; cause?: unknown };

/** Records an id that is good from `now` until `expiry`, in milliseconds. */
export type Spend = (id: string, now: number, expiry: number) => Spending | Promise<Spending>;

/** Keeps up to `capacity` ids, each until it expires. `now` must never go back. */
export function spendInMemory(capacity: number): Spend {
  const byExpiry = new Map<number, Set<string>>();
  return (id, now, expiry) => {
    let size = 0;
    for (const [until, ids] of byExpiry) {
      if (until <= now) byExpiry.delete(until);
      else if (ids.has(id)) return { ok: false, reason: 'spent' };
      else size += ids.size;
    }
    if (size >= capacity) return { ok: false, reason: 'store-full' };
    byExpiry.set(expiry, (byExpiry.get(expiry) ?? new Set<string>()).add(id));
    return { ok: true };
  };
}

/** Asks the user's store, and takes only a timely `true` for a yes. */
export function spendIn(store: SpentTokenStore, timeout: number): Spend {
  return async (id, now, expiry) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    // After the wall clock has jumped ahead and back, `now` is ahead of every other machine's.
    const ttl = Math.ceil(expiry - Math.min(now, Date.now())) + MAX_SKEW;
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
      return { ok: false, reason: 'store-failed', cause };
    } finally {
      clearTimeout(timer);
    }
  };
}
