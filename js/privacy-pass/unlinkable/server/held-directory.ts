/**
 * The keys that an issuer's directory listed when any process of the origin last read it. With them in
 * the store, all processes take a new key at once, and one that starts during an outage can serve.
 */

import { IssuerInfo } from '../../../credentials/info.js';
import type * as types from '../../../credentials/types.js';
import { fromBase64url, toBase64url } from '../../../shared/base64url.js';
import type { TrustedKey } from '../../common/server/redeemer.js';
import type { Share, SharedValue } from './shared-value.js';

interface Listing {
  /** When these keys were first seen, in milliseconds since 1970. It orders listings. */
  since: number;
  /** Each `IssuerInfo`, in base64url. */
  keys: string[];
}

export class HeldDirectory {
  readonly #shared: SharedValue | undefined;
  #listing: Listing | undefined;
  #keys: TrustedKey<types.IssuerInfo>[] = [];

  constructor(share: Share) {
    this.#shared = share('keys', {
      merge: (text) => this.#merge(text),
      encode: () => this.#listing && JSON.stringify(this.#listing),
    });
  }

  /** None, until a directory has been read. */
  get keys(): readonly TrustedKey<types.IssuerInfo>[] {
    return this.#keys;
  }

  /** Takes what the issuer has just listed. */
  offer(encoded: readonly Uint8Array[]): void {
    const keys = [...new Set(encoded.map(toBase64url))];
    if (keys.join() === this.#listing?.keys.join()) return;
    this.#take({ since: Math.max(Date.now(), (this.#listing?.since ?? 0) + 1), keys });
    this.#shared?.touch();
  }

  async sync(): Promise<void> {
    await this.#shared?.sync();
  }

  #take(listing: Listing): void {
    this.#keys = listing.keys.flatMap((text) => {
      try {
        const key = IssuerInfo.fromBytes(fromBase64url(text) as Uint8Array);
        return { key, id: key.id };
      } catch {
        // An origin that pins other keys has no need to understand this one.
        return [];
      }
    });
    this.#listing = listing;
  }

  #merge(text: string): boolean {
    try {
      const stored: Listing = JSON.parse(text);
      if (!(stored.since >= (this.#listing?.since ?? 0))) return false;
      this.#take(stored);
      return true;
    } catch {
      // What is damaged is replaced by the next listing.
      return false;
    }
  }
}
