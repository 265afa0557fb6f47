/** How a token opens the commitment that its issuer signed. */

import { commit, hashToField } from '../proof/commitment.js';
import { MODULUS } from '../proof/elements.js';
import type { OwnedBytes, VerifyingKey } from '../types.js';
import { ascii, concat } from './bytes.js';

const M_LABEL = /* @__PURE__ */ ascii('zkdilithium token m');
const R_LABEL = /* @__PURE__ */ ascii('zkdilithium token r');

/** Three bytes for each element, lowest first. */
export function packField(elements: readonly number[]): OwnedBytes {
  return concat(...elements.map((element) => [element, element >> 8, element >> 16]));
}

/** The inverse of {@link packField}; `undefined` if a value is outside the field. */
export function unpackField(bytes: Uint8Array, start: number, end: number): number[] | undefined {
  const elements: number[] = [];
  for (let at = start; at < end; at += 3) {
    const element =
      (bytes[at] as number) | ((bytes[at + 1] as number) << 8) | ((bytes[at + 2] as number) << 16);
    if (element >= MODULUS) return undefined;
    elements.push(element);
  }
  return elements;
}

/** The commitment's randomness. */
export function deriveR(key: VerifyingKey, blind: Uint8Array): number[] {
  return hashToField(key, concat(R_LABEL, blind));
}

/** The μ that the issuer signs for a token's input. */
export function commitToInput(key: VerifyingKey, input: Uint8Array, r: number[]): OwnedBytes {
  return commit(key, hashToField(key, concat(M_LABEL, input)), r);
}
