/** What an origin does with a token of any type: the order of the checks, and the spending. */

import { toBase64url } from '../../../shared/base64url.js';
import { matchesAt } from '../../../shared/bytes.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import { recordSpending, type SpendingFailure } from '../../stores/spent.js';
import { canonicalName } from '../names.js';
import { MAX_SKEW } from '../skew.js';
import { Agreement, type SharedSettings } from './agreement.js';
import { SteadyClock } from './clock.js';
import { canKeep, type OriginSettings } from './origin-options.js';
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

type Unspent = Refusal<SpendingFailure | 'unknown-challenge'>;
type Unready = Refusal<'store-failed' | 'internal'>;

export class Redeemer {
  readonly #settings: OriginSettings;
  readonly #clock: SteadyClock;
  readonly #windows: TimeWindows;
  /** A store that has only `spend` cannot compare settings. */
  readonly #agreement: Agreement | undefined;
  /** The latest expiry of a pass spent while the clock was right, and that when a leap was last undone. */
  readonly #passes = { latest: 0, doubtful: 0 };

  /** @param shared - The settings, besides the secret, on which processes must agree. */
  constructor(
    tokenType: number,
    settings: OriginSettings,
    schedule: Schedule,
    shared: SharedSettings = {},
  ) {
    const { name, issuerName, secret, store, storeTimeout } = settings;
    this.#settings = settings;
    this.#clock = new SteadyClock(schedule.early + schedule.length + schedule.late);
    this.#windows = new TimeWindows(
      { tokenType, issuerName, originInfo: [name] },
      schedule,
      secret,
    );
    if (!canKeep(store)) return;
    // A secret that the user gave stays out of the store: processes compare a short MAC under it.
    const mark = secret && toBase64url(this.mac('zkdilithium secret mark').subarray(0, 6));
    const origin = `${tokenType}:${canonicalName(name)}:${canonicalName(issuerName)}`;
    this.#agreement = new Agreement(store, storeTimeout, origin, {
      ...shared,
      secret: mark ? `the one marked ${mark}` : "the store's own",
    });
  }

  /** In milliseconds. It goes back only to undo a leap of the system clock. */
  now(): number {
    const before = this.#clock.undone;
    const now = this.#clock.read();
    if (this.#clock.undone !== before) this.#passes.doubtful = this.#passes.latest;
    return now;
  }

  /**
   * Gives a refusal unless the origin can serve: it has its secret, agrees with its peers, and can
   * rely on its records. Await this before `mac` or `current`. It seldom needs to ask the store.
   */
  async prepare(): Promise<Unready | undefined> {
    try {
      if (this.#agreement?.due) {
        if (!this.#settings.secret) this.#windows.useSecret(await this.#agreement.readSecret());
        await this.#agreement.confirm();
      }
    } catch (cause) {
      return {
        ok: false,
        reason: cause instanceof ZkDilithiumError ? 'internal' : 'store-failed',
        cause,
      };
    }
    const window = this.current();
    if (!this.#mayBeForgotten(window)) return undefined;
    const cause = new Error(
      `the system clock was ahead, and the store may have dropped records then: tokens are refused until ${new Date(window.end).toISOString()}`,
    );
    return { ok: false, reason: 'store-failed', cause };
  }

  /** {@link Redeemer.prepare}, which throws the cause. */
  async ready(): Promise<void> {
    const refused = await this.prepare();
    if (refused) throw refused.cause;
  }

  /** The current window. It throws only if the store has never given the secret. */
  async loadCurrent(): Promise<TimeWindow> {
    const refused = await this.prepare();
    if (refused && !this.#windows.hasSecret) throw refused.cause;
    return this.current();
  }

  /** A store may go by the same clock as this process, and then took a leap ahead for the expiry. */
  #mayBeForgotten({ start, expiry }: { start: number; expiry: number }): boolean {
    const { undone } = this.#clock;
    if (!undone || this.#settings.store.steady) return false;
    return start <= undone.at && expiry <= undone.peak;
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
  ): Promise<Verdict | Refusal<Reason | 'unknown-key'> | Unspent | Unready> {
    const trusted = keys.find(({ id }) => matchesAt(token, id, check.keyIdAt));
    if (!trusted) return refuse('unknown-key');
    const unready = await this.prepare();
    if (unready) return unready;
    const window = this.#windows.findAnswered(token.subarray(check.digestAt), this.now());
    if (!window) return refuse('unknown-challenge');
    const checked = await check.verify(token, trusted.key, window);
    if (!checked.ok) return checked;
    const refused = await this.#record(checked.id, window.expiry, () =>
      this.#mayBeForgotten(window),
    );
    return refused ?? checked.verdict;
  }

  /** Spends a pass, which is good until `expiry`. It gives a refusal unless this is its first use. */
  spend(id: string, expiry: number): Promise<Unspent | undefined> {
    const passes = this.#passes;
    // Passes outlive windows, so the pause after a leap is not enough for them. One from a leap has
    // an expiry far ahead, which must not put the passes of all that time in doubt.
    if (expiry - this.#clock.floor <= 2 * MAX_SKEW) {
      passes.latest = Math.max(passes.latest, expiry);
    }
    return this.#record(
      id,
      expiry,
      () => expiry <= passes.doubtful && this.#mayBeForgotten({ start: 0, expiry }),
    );
  }

  /**
   * Records are dropped after their expiry, so from then on a replay would look new. That is why
   * the clock is read afresh both before the store is asked and after it has answered.
   */
  async #record(id: string, expiry: number, inDoubt: () => boolean): Promise<Unspent | undefined> {
    const isOver = (): boolean => this.now() >= expiry || inDoubt();
    if (isOver()) return refuse('unknown-challenge');
    const { store, storeTimeout, ahead, behind } = this.#settings;
    // The record must last for a peer with the greatest `clockSkew`, and whose clock is behind too.
    const margin = 2 * ahead - behind;
    const ttl = Math.ceil(expiry - Math.min(this.#clock.floor, Date.now())) + margin;
    const spending = await recordSpending(store, id, ttl, storeTimeout);
    if (!spending.ok) return spending;
    return isOver() ? refuse('unknown-challenge') : undefined;
  }
}
