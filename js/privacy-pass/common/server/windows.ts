/** An origin's challenges: one for each window of time, derived from a secret and so not stored. */

import { ascii, equal, matchesAt } from '../../../shared/bytes.js';
import type { OwnedBytes } from '../../../shared/types.js';
import { encodeTokenChallenge, type TokenChallenge } from '../wire/challenge.js';
import { hmac, sha256 } from '../wire/sha256.js';

export const SECRET_LENGTH = 32;

/** Times are in milliseconds. */
export interface TimeWindow {
  readonly start: number;
  readonly end: number;
  /** When the challenge stops being honoured. */
  readonly expiry: number;
  readonly challenge: OwnedBytes;
  readonly digest: Uint8Array;
}

/** Times are in milliseconds. Windows are aligned to the epoch. */
export interface Schedule {
  readonly length: number;
  /** How long before its start a window is honoured, since a peer with a faster clock may be in it. */
  readonly early: number;
  /** How long after its end a window is honoured. */
  readonly late: number;
  /** The text from which the secret derives the redemption context of a window. */
  context(start: number): string;
}

export class TimeWindows {
  readonly #fields: Omit<TokenChallenge, 'redemptionContext'>;
  readonly #schedule: Schedule;
  #secret: Uint8Array | undefined;
  /** By start. */
  readonly #derived = new Map<number, TimeWindow>();

  constructor(
    fields: Omit<TokenChallenge, 'redemptionContext'>,
    schedule: Schedule,
    secret: Uint8Array | undefined,
  ) {
    this.#fields = fields;
    this.#schedule = schedule;
    this.#secret = secret;
  }

  get hasSecret(): boolean {
    return this.#secret !== undefined;
  }

  /** Takes the secret that the store holds. If that is a new one, earlier challenges are void. */
  useSecret(secret: Uint8Array): void {
    if (this.#secret && equal(this.#secret, secret)) return;
    this.#secret = secret;
    this.#derived.clear();
  }

  /** An HMAC under the origin's secret. Each use starts `text` with a label of its own. */
  mac(text: string): Uint8Array {
    if (!this.#secret) throw new Error("the origin's secret has not been read from its store yet");
    return hmac(this.#secret, ascii(text));
  }

  current(now: number): TimeWindow {
    return this.#derive(this.#roundDown(now), now);
  }

  /** The window whose challenge has the digest that `bytes` start with, if it is still honoured. */
  findAnswered(bytes: Uint8Array, now: number): TimeWindow | undefined {
    const current = this.current(now);
    if (matchesAt(bytes, current.digest)) return current;
    const { length, early, late } = this.#schedule;
    for (let start = this.#roundDown(now - late); start <= now + early; start += length) {
      const window = this.#derive(start, now);
      if (matchesAt(bytes, window.digest)) return window;
    }
    return undefined;
  }

  #roundDown(time: number): number {
    const { length } = this.#schedule;
    return Math.floor(time / length) * length;
  }

  #derive(start: number, now: number): TimeWindow {
    const known = this.#derived.get(start);
    if (known) return known;
    for (const old of this.#derived.values())
      if (old.expiry <= now) this.#derived.delete(old.start);
    const { length, late, context } = this.#schedule;
    const redemptionContext = this.mac(context(start));
    const challenge = encodeTokenChallenge({ ...this.#fields, redemptionContext });
    const end = start + length;
    const window = { start, end, expiry: end + late, challenge, digest: sha256(challenge) };
    this.#derived.set(start, window);
    return window;
  }
}
