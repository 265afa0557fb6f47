/**
 * The pass: what an origin gives for a good token, since a token is too large for a header. It is a
 * MAC and the JSON of its claims. The MAC also covers the origin's name.
 */

import type { Attributes } from '../../../credentials/types.js';
import { toBase64url } from '../../../shared/base64url.js';
import { concat } from '../../../shared/bytes.js';
import { randomBytes } from '../../../shared/random.js';
import type { OwnedBytes } from '../../../shared/types.js';
import { fromUtf8, toUtf8 } from '../../../shared/utf8.js';
import { sha256 } from '../../common/wire/sha256.js';

const MAC_LENGTH = 32;

export interface Claims {
  /** In milliseconds since 1970. */
  expiry: number;
  /** The ids of the issuer's keys that its proofs were under, in base64url. */
  keyIds: string[];
  /** The record of the tag that paid for it. */
  tag: string;
  /** The digest of the one path where it works, once. A pass with a lifetime has none. */
  path: string | undefined;
  /** For each policy that was proved, by its digest, the attributes that were shown. */
  shown: Record<string, Attributes>;
}

export interface Pass extends Claims {
  id: string;
}

/** What a stricter guard offers the bearer of a pass: to prove one more policy, at one path. */
export interface Step {
  passId: string;
  policy: string;
  path: string;
}

/** What a browser's pass says. Its policy and its page are under the MAC, and not in the cookie. */
export interface CookieClaims {
  id: string;
  /** In milliseconds since 1970. */
  expiry: number;
  keyId: string;
  attributes: Attributes;
  /** How many redirects led from the page that was paid for to this one. */
  redirects: number;
}

/** Keeps a pass short, however long its path and policies are. */
export function digestText(text: string): string {
  return toBase64url(sha256(toUtf8(text) as Uint8Array).subarray(0, 24));
}

export class Passes {
  readonly #name: string;
  readonly #mac: (text: string) => Uint8Array;

  /** @param mac - An HMAC of ASCII text under the origin's secret. */
  constructor(name: string, mac: (text: string) => Uint8Array) {
    this.#name = name;
    this.#mac = mac;
  }

  make(claims: Claims): OwnedBytes {
    // Two passes with the same claims must still be spent apart.
    return this.#seal('pass', { ...claims, id: toBase64url(randomBytes(18)) });
  }

  open(pass: Uint8Array | undefined): Pass | undefined {
    return this.#unseal('pass', pass);
  }

  makeStep(step: Step): OwnedBytes {
    return this.#seal('step', step);
  }

  openStep(step: Uint8Array | undefined): Step | undefined {
    return this.#unseal('step', step);
  }

  /** @param place - A digest of what the cookie opens. */
  makeCookie(claims: CookieClaims, place: string): OwnedBytes {
    return this.#seal(`cookie:${place}`, claims);
  }

  openCookie(cookie: Uint8Array | undefined, place: string): CookieClaims | undefined {
    return this.#unseal(`cookie:${place}`, cookie);
  }

  #seal(kind: string, value: object): OwnedBytes {
    const content = toUtf8(JSON.stringify(value)) as Uint8Array;
    return concat(this.#authenticate(kind, content), content);
  }

  #unseal<T>(kind: string, sealed: Uint8Array | undefined): T | undefined {
    if (!sealed) return undefined;
    const content = sealed.subarray(MAC_LENGTH);
    // The time taken must not show how much of a guess is right.
    const difference = this.#authenticate(kind, content).reduce(
      (all, byte, at) => all | (byte ^ (sealed[at] ?? 0x100)),
      0,
    );
    return difference === 0 ? JSON.parse(fromUtf8(content) as string) : undefined;
  }

  #authenticate(kind: string, content: Uint8Array): Uint8Array {
    return this.#mac(`zkdilithium ${kind} 2 ${toBase64url(content)} ${this.#name}`);
  }
}
