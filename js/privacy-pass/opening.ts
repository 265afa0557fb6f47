/** How a token opens the commitment that its issuer signed. */

import type { Workspace } from '../engine/engine.js';
import { verifyMu } from '../engine/operations.js';
import { MU_LENGTH } from '../shared/lengths.js';
import type { OwnedBytes, VerifyingKey } from '../shared/types.js';
import { hashToField, OPENING_LENGTH } from '../signer/commitment.js';
import { MODULUS } from '../signer/elements.js';
import { type LoadableKey, USE } from '../signer/key-brand.js';
import { Op } from '../wasm/abi.js';
import { ascii, concat } from './wire/bytes.js';
import { R_AT, SIGNATURE_AT } from './wire/token.js';

const M_LABEL = /* @__PURE__ */ ascii('zkdilithium token m');
const R_LABEL = /* @__PURE__ */ ascii('zkdilithium token r');

/** Whether the packed elements from `start` to `end`, of three bytes each, are in the field. */
export function isInField(bytes: Uint8Array, start: number, end: number): boolean {
  for (let at = start; at < end; at += 3) {
    const element =
      (bytes[at] as number) | ((bytes[at + 1] as number) << 8) | ((bytes[at + 2] as number) << 16);
    if (element >= MODULUS) return false;
  }
  return true;
}

/** The commitment's randomness `r`, packed. */
export function deriveR(key: VerifyingKey, blind: Uint8Array): OwnedBytes {
  const r = hashToField(key, concat(R_LABEL, blind));
  return concat(...r.map((element) => [element, element >> 8, element >> 16]));
}

/** Leaves the μ of a token at the start of the window. `m` never leaves the engine. */
function putMu(w: Workspace, token: Uint8Array): void {
  const { window } = w;
  window.set(M_LABEL);
  window.set(token.subarray(0, R_AT), M_LABEL.length);
  w.run(Op.HashToField, M_LABEL.length + R_AT);
  // `r` follows `m`, with each element widened to four bytes.
  for (let at = R_AT, to = 4 * OPENING_LENGTH; at < SIGNATURE_AT; ) {
    for (let i = 0; i < 3; i++) window[to++] = token[at++] as number;
    window[to++] = 0;
  }
  w.run(Op.Commit);
}

/** The μ that the issuer signs. `token` may lack its signature, and its `r` must be in the field. */
export function commitmentOf(key: LoadableKey, token: Uint8Array): OwnedBytes {
  return key[USE]((w) => {
    putMu(w, token);
    return w.take(MU_LENGTH);
  });
}

/** Whether a token's signature verifies. Its `r` must be in the field. */
export function isSigned(key: LoadableKey, token: Uint8Array): boolean {
  return key[USE]((w) => {
    putMu(w, token);
    return verifyMu(w, token.subarray(SIGNATURE_AT), w.window.subarray(0, MU_LENGTH));
  });
}
