/** How a token opens the commitment that its issuer signed. */

import { commitTo, hashToField } from '../../engine/field.js';
import { ascii } from '../../shared/bytes.js';
import type { OwnedBytes } from '../../shared/types.js';
import { wipeAfter } from '../../shared/wipe.js';
import { MODULUS, OPENING_LENGTH, packElements, unpackElements } from '../../signer/elements.js';
import { ENGINE_KEY, type LoadableKey } from '../../signer/key-brand.js';
import { R_AT, SIGNATURE_AT } from './wire/token.js';

const M_LABEL = /* @__PURE__ */ Uint8Array.from(ascii('zkdilithium token m'));
const R_LABEL = /* @__PURE__ */ Uint8Array.from(ascii('zkdilithium token r'));

/** Whether the packed elements from `start` to `end`, of three bytes each, are in the field. */
export function isInField(bytes: Uint8Array, start: number, end: number): boolean {
  return unpackElements(bytes.subarray(start, end)).every((element) => element < MODULUS);
}

/** The commitment's randomness `r`, packed. */
export function deriveR(key: LoadableKey, blind: Uint8Array): OwnedBytes {
  return wipeAfter(hashToField(key[ENGINE_KEY]().engine, R_LABEL, blind), packElements);
}

/** The μ that the issuer signs. `token` may lack its signature, and its `r` must be in the field. */
export function computeCommitment(key: LoadableKey, token: Uint8Array): OwnedBytes {
  const publicKey = key[ENGINE_KEY]();
  return wipeAfter(new Uint32Array(2 * OPENING_LENGTH), (opening) => {
    const input = token.subarray(0, R_AT);
    wipeAfter(hashToField(publicKey.engine, M_LABEL, input), (m) => opening.set(m));
    const packedR = token.subarray(R_AT, SIGNATURE_AT);
    wipeAfter(unpackElements(packedR), (r) => opening.set(r, OPENING_LENGTH));
    return commitTo(publicKey, opening);
  });
}

/** Whether a token's signature verifies. Its `r` must be in the field. */
export function isSigned(key: LoadableKey, token: Uint8Array): boolean {
  return key.verifyMu(token.subarray(SIGNATURE_AT), computeCommitment(key, token));
}
