/**
 * The pass: what an origin gives for a good token, since a token is too large for a header. It is a
 * MAC and the JSON of its claims. The MAC also covers the route, which the pass does not spell out.
 */

import type { Attributes } from '../../../credentials/types.js';
import { toBase64url } from '../../../shared/base64url.js';
import { concat } from '../../../shared/bytes.js';
import { randomBytes } from '../../../shared/random.js';
import type { OwnedBytes } from '../../../shared/types.js';
import { fromUtf8, toUtf8 } from '../../../shared/utf8.js';

const MAC_LENGTH = 32;

export interface Claims {
  /** In milliseconds since 1970. */
  expiry: number;
  /** The id of the issuer's key, in base64url. */
  keyId: string;
  /** The attributes that were shown. */
  attributes: Attributes;
}

export class Passes {
  readonly #mac: (text: string) => Uint8Array;

  /** @param mac - An HMAC of ASCII text under the origin's secret. */
  constructor(mac: (text: string) => Uint8Array) {
    this.#mac = mac;
  }

  /** @param route - ASCII text that names all that the pass is bound to. */
  make(route: string, claims: Claims): OwnedBytes {
    // Two passes with the same claims must still be spent apart.
    const id = toBase64url(randomBytes(18));
    const content = toUtf8(JSON.stringify({ id, ...claims })) as Uint8Array;
    return concat(this.#macOf(route, content), content);
  }

  /** The claims and the id of a pass that was made for this route. */
  open(route: string, pass: Uint8Array): (Claims & { id: string }) | undefined {
    const content = pass.subarray(MAC_LENGTH);
    // The time taken must not show how much of a guess is right.
    const difference = this.#macOf(route, content).reduce(
      (all, byte, at) => all | (byte ^ (pass[at] ?? 0x100)),
      0,
    );
    return difference === 0 ? JSON.parse(fromUtf8(content) as string) : undefined;
  }

  #macOf(route: string, content: Uint8Array): Uint8Array {
    return this.#mac(`zkdilithium pass 1 ${toBase64url(content)} ${route}`);
  }
}
