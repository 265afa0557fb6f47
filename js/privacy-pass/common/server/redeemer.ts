/** What an origin does with a token of any type: the order of the checks, and the spending. */

import { matchesAt } from '../../../shared/bytes.js';
import type { Spend, SpendingFailure } from '../../stores/spent.js';
import { steadyClock } from './clock.js';
import type { OriginSettings } from './origin-options.js';
import { type Schedule, type TimeWindow, TimeWindows } from './windows.js';

export interface Refusal<Reason> {
  ok: false;
  reason: Reason;
  cause?: unknown;
}

export const refuse = <Reason extends string>(reason: Reason): Refusal<Reason> => ({
  ok: false,
  reason,
});

/** A genuine token: the id under which it is spent, and the verdict if that succeeds. */
export interface Genuine<Verdict> {
  ok: true;
  id: string;
  verdict: Verdict;
}

/** A token type, as an origin sees it. */
export interface TokenCheck<Key, Verdict, Reason> {
  /** Where a token has the SHA-256 of its challenge. */
  readonly digestAt: number;
  /** Where a token has the id of its key. */
  readonly keyIdAt: number;
  /** The costly check. It sees only tokens with a trusted key and an honoured challenge. */
  verify(
    token: Uint8Array,
    key: Key,
    window: TimeWindow,
  ): Genuine<Verdict> | Refusal<Reason> | Promise<Genuine<Verdict> | Refusal<Reason>>;
}

export interface TrustedKey<Key> {
  readonly key: Key;
  readonly id: Uint8Array;
}

export class Redeemer {
  /** In milliseconds. It never goes back. */
  readonly now: () => number;
  readonly #windows: TimeWindows;
  readonly #spend: Spend;

  constructor(tokenType: number, settings: OriginSettings, schedule: Schedule) {
    const { name, issuerName, secret, spend } = settings;
    this.now = steadyClock(schedule.early + schedule.length + schedule.late);
    this.#windows = new TimeWindows(
      { tokenType, issuerName, originInfo: [name] },
      schedule,
      secret,
    );
    this.#spend = spend;
  }

  /** An HMAC of ASCII text under the origin's secret. */
  mac(text: string): Uint8Array {
    return this.#windows.mac(text);
  }

  /** The window whose challenge is handed out at present. */
  current(): TimeWindow {
    return this.#windows.current(this.now());
  }

  /** Checks a token of the right type and size, and spends it only if all else holds. */
  async redeem<Key, Verdict, Reason>(
    token: Uint8Array,
    keys: readonly TrustedKey<Key>[],
    check: TokenCheck<Key, Verdict, Reason>,
  ): Promise<Verdict | Refusal<Reason | SpendingFailure | 'unknown-key' | 'unknown-challenge'>> {
    const trusted = keys.find(({ id }) => matchesAt(token, id, check.keyIdAt));
    if (!trusted) return refuse('unknown-key');
    const window = this.#windows.answeredBy(token.subarray(check.digestAt), this.now());
    if (!window) return refuse('unknown-challenge');
    const checked = await check.verify(token, trusted.key, window);
    if (!checked.ok) return checked;
    return (await this.spend(checked.id, window.expiry)) ?? checked.verdict;
  }

  /**
   * Records `id`, which is good until `expiry`, and gives a refusal unless this is its first use.
   * Records are dropped after their expiry, so from then on a replay would look new. That is why
   * the clock is read afresh both before the store is asked and after it has answered.
   */
  async spend(
    id: string,
    expiry: number,
  ): Promise<Refusal<SpendingFailure | 'unknown-challenge'> | undefined> {
    const now = this.now();
    if (now >= expiry) return refuse('unknown-challenge');
    const spending = await this.#spend(id, now, expiry);
    if (!spending.ok) return spending;
    return this.now() >= expiry ? refuse('unknown-challenge') : undefined;
  }
}
