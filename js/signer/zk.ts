/** Commitments and witnesses. They run on the engine that the key belongs to. */

import { commitTo, computeWitness } from '../engine/field.js';
import type { PublicKey } from '../engine/keys.js';
import { viewBytes, viewSizedBytes } from '../shared/byte-arguments.js';
import { describe } from '../shared/describe.js';
import { MU_LENGTH } from '../shared/lengths.js';
import type { Bytes, OwnedBytes, VerifyingKey, Witness } from '../shared/types.js';
import { wipeAfter } from '../shared/wipe.js';
import { OPENING_LENGTH, readElements } from './elements.js';
import { ENGINE_KEY, isVerifyingKey } from './key-brand.js';

function unwrapKey(key: unknown, usage: string): PublicKey {
  if (isVerifyingKey(key)) return key[ENGINE_KEY]();
  throw new TypeError(`key must be a VerifyingKey, not ${describe(key)}; the call is ${usage}`);
}

/**
 * The 72-byte commitment to `m` with randomness `r`: a μ that an issuer can sign blindly.
 * @param m - 12 field elements.
 * @param r - 12 field elements, secret and uniformly random.
 */
export function commit(key: VerifyingKey, m: ArrayLike<number>, r: ArrayLike<number>): OwnedBytes {
  const publicKey = unwrapKey(key, 'commit(key, m, r)');
  return wipeAfter(new Uint32Array(2 * OPENING_LENGTH), (opening) => {
    readElements(m, 'm', opening.subarray(0, OPENING_LENGTH));
    readElements(r, 'r', opening.subarray(OPENING_LENGTH));
    return commitTo(publicKey, opening);
  });
}

/**
 * The witness for a signature on `mu`.
 * @throws `ZkDilithiumError` `INVALID_SIGNATURE` unless the signature verifies, or `INVALID_MU`.
 */
export function witness(key: VerifyingKey, signature: Bytes, mu: Bytes): Witness {
  const usage = 'witness(key, signature, mu)';
  const publicKey = unwrapKey(key, usage);
  const bytes = viewBytes(signature, 'signature', usage);
  return computeWitness(publicKey, bytes, viewSizedBytes(mu, 'mu', MU_LENGTH, usage));
}
