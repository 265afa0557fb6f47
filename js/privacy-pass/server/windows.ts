/** An origin's challenges: one for each window of time, derived from a secret and so not stored. */

import { randomBytes } from '../../shared/random.js';
import type { OwnedBytes } from '../../shared/types.js';
import { ascii, holds } from '../wire/bytes.js';
import { encodeTokenChallenge, type TokenChallenge } from '../wire/challenge.js';
import { hmac, sha256 } from '../wire/sha256.js';

export const SECRET_LENGTH = 32;

export interface TimeWindow {
  readonly challenge: OwnedBytes;
  readonly digest: Uint8Array;
  /** When the challenge stops being honoured, in milliseconds: at the end of the next window. */
  readonly expiry: number;
  /** The `WWW-Authenticate` value, once it has been needed. */
  header?: string;
}

export class TimeWindows {
  readonly #fields: Omit<TokenChallenge, 'redemptionContext'>;
  readonly #length: number;
  #secret: Uint8Array | undefined;
  #index = Number.NaN;
  #honoured: TimeWindow[] = [];

  /** @param length - Of a window, in milliseconds. */
  constructor(
    fields: Omit<TokenChallenge, 'redemptionContext'>,
    length: number,
    secret: Uint8Array | undefined,
  ) {
    this.#fields = fields;
    this.#length = length;
    this.#secret = secret;
  }

  current(now: number): TimeWindow {
    return this.#honouredAt(now)[0] as TimeWindow;
  }

  /** The window whose challenge has the digest that `bytes` start with, if it is still honoured. */
  answeredBy(bytes: Uint8Array, now: number): TimeWindow | undefined {
    return this.#honouredAt(now).find(({ digest }) => holds(bytes, digest));
  }

  /** This window, the last, and the next, which a machine with a faster clock may be in. */
  #honouredAt(now: number): TimeWindow[] {
    const index = Math.floor(now / this.#length);
    if (index !== this.#index) {
      this.#honoured = [index, index - 1, index + 1].map((each) => this.#derive(each));
      this.#index = index;
    }
    return this.#honoured;
  }

  #derive(index: number): TimeWindow {
    // Workers have no random values while a module loads, which is when constructors run.
    this.#secret ??= randomBytes(SECRET_LENGTH);
    const expiry = (index + 2) * this.#length;
    // The context fixes the expiry, so all who share the secret agree on it, whatever their maxAge.
    const redemptionContext = hmac(this.#secret, ascii(`zkdilithium token context ${expiry}`));
    const challenge = encodeTokenChallenge({ ...this.#fields, redemptionContext });
    return { challenge, digest: sha256(challenge), expiry };
  }
}
