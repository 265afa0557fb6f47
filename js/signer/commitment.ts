/** Commitments and witnesses. They run on the engine that the key belongs to. */

import { putSigned, verifyMu } from '../engine/operations.js';
import { MU_LENGTH } from '../shared/lengths.js';
import type { Bytes, OwnedBytes, VerifyingKey } from '../shared/types.js';
import { Op } from '../wasm/abi.js';
import { bytesOf, describe, sizedBytesOf } from './arguments.js';
import { elementReader, elementsOf, putElements } from './elements.js';
import { isVerifyingKey, type LoadableKey, USE } from './key-brand.js';

/** Elements in `m`, and in `r`. */
export const OPENING_LENGTH = 12;

/**
 * What a prover needs to show that it holds a signature. Values lie in the field, and polynomials
 * list 256 coefficients, lowest degree first. With no reduction by the ring's modulus,
 * `Σ a[i][j]·z[j] − c·t[i] = qw[i]·(X²⁵⁶ + 1) + w[i]`.
 */
export interface Witness {
  /** The 4 × 4 matrix, by rows, in the coefficient domain. */
  a: number[][][];
  /** 4 polynomials, from the public key. */
  t: number[][];
  /** 4 polynomials, from the signature. */
  z: number[][];
  /** The sponge's 35 elements after the key's hash. */
  keyState: number[];
  /** The 12 elements of the challenge hash. */
  cTilde: number[];
  /** The 4 remainders. */
  w: number[][];
  /** The 4 quotients. */
  qw: number[][];
}

function keyOf(key: unknown, usage: string): LoadableKey {
  if (isVerifyingKey(key)) return key;
  throw new TypeError(`key must be a VerifyingKey, not ${describe(key)}; the call is ${usage}`);
}

/**
 * The 72-byte commitment to `m` with randomness `r`: a μ that an issuer can sign blindly.
 * @param m - 12 field elements.
 * @param r - 12 field elements, secret and uniformly random.
 */
export function commit(key: VerifyingKey, m: ArrayLike<number>, r: ArrayLike<number>): OwnedBytes {
  const loadable = keyOf(key, 'commit(key, m, r)');
  const opening = [...elementsOf(m, 'm', OPENING_LENGTH), ...elementsOf(r, 'r', OPENING_LENGTH)];
  return loadable[USE]((w) => {
    putElements(w, opening);
    w.run(Op.Commit);
    return w.take(MU_LENGTH);
  });
}

/**
 * The witness for a signature on `mu`.
 * @throws `ZkDilithiumError` `INVALID_SIGNATURE` unless the signature verifies, or `INVALID_MU`.
 */
export function witness(key: VerifyingKey, signature: Bytes, mu: Bytes): Witness {
  const usage = 'witness(key, signature, mu)';
  const loadable = keyOf(key, usage);
  const signatureBytes = bytesOf(signature, 'signature', usage);
  const muBytes = sizedBytesOf(mu, 'mu', MU_LENGTH, usage).slice();
  return loadable[USE]((w) => {
    // This blames a bad μ on μ, which leaves only the signature to blame below.
    verifyMu(w, new Uint8Array(0), muBytes);
    putSigned(w, signatureBytes, muBytes);
    w.check(Op.Witness, 'signature', 'INVALID_SIGNATURE');
    const next = elementReader(w);
    const vector = (): number[][] => Array.from({ length: 4 }, () => next(256));
    const a = Array.from({ length: 4 }, vector);
    return {
      a,
      t: vector(),
      z: vector(),
      keyState: next(35),
      cTilde: next(12),
      w: vector(),
      qw: vector(),
    };
  });
}

/** `HashToField` of a short `input` that starts with its label. The key only picks the engine. */
export function hashToField(key: VerifyingKey, input: Uint8Array): number[] {
  return keyOf(key, 'hashToField(key, input)')[USE]((w) => {
    w.window.set(input);
    w.run(Op.HashToField, input.length);
    return elementReader(w)(OPENING_LENGTH);
  });
}
