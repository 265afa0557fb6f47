/**
 * The hashes that commitments are made of, and the witness. Elements arrive checked. Inputs and
 * outputs may be secret: the core keeps no copy, and the caller wipes its own.
 */

import { ZkDilithiumError } from '../shared/errors.js';
import type { OwnedBytes, Witness } from '../shared/types.js';
import { Op } from '../wasm/abi.js';
import type { Engine } from './engine.js';
import { type PublicKey, withKey } from './keys.js';
import { putSigned } from './signatures.js';
import type { Workspace } from './workspace.js';

/** Bytes in the word that carries an element across the boundary, low byte first. */
const WORD = 4;

function putWords(w: Workspace, elements: ArrayLike<number>): void {
  const bytes = new Uint8Array(WORD * elements.length);
  const view = new DataView(bytes.buffer);
  for (let i = 0; i < elements.length; i++) view.setUint32(WORD * i, elements[i] as number, true);
  w.put(bytes);
  bytes.fill(0);
}

/** Converts in place, so that there is no second copy to wipe. */
function viewWords({ buffer }: OwnedBytes): Uint32Array<ArrayBuffer> {
  const [view, words] = [new DataView(buffer), new Uint32Array(buffer)];
  for (let i = 0; i < words.length; i++) words[i] = view.getUint32(WORD * i, true);
  return words;
}

function shake(engine: Engine, parts: Uint8Array[], squeeze: number): OwnedBytes {
  return engine.use((w) => {
    w.run(Op.BeginShake);
    for (const part of parts) w.feed(part);
    return w.take(squeeze);
  });
}

/** The first 32 bytes of SHAKE256 of the parts, joined. */
export function shake256(engine: Engine, ...parts: Uint8Array[]): OwnedBytes {
  return shake(engine, parts, Op.ShakeBytes);
}

/** The 12 elements of `HashToField` of the parts, joined. A shorter result is a prefix of this. */
export function hashToField(engine: Engine, ...parts: Uint8Array[]): Uint32Array<ArrayBuffer> {
  return viewWords(shake(engine, parts, Op.ShakeElements));
}

/** One Poseidon permutation of 35 elements. */
export function permute(engine: Engine, state: ArrayLike<number>): Uint32Array<ArrayBuffer> {
  const output = engine.use((w) => {
    putWords(w, state);
    return w.take(Op.Poseidon);
  });
  return viewWords(output);
}

/** The packed μ that is the start of `Absorb(KeyState, elements)`, for up to 8,000 elements. */
export function commitTo(key: PublicKey, elements: ArrayLike<number>): OwnedBytes {
  return withKey(key, (w) => {
    putWords(w, elements);
    return w.take(Op.Commit, elements.length);
  });
}

/**
 * `verifyMu`, for a signature that is its holder's secret. Plain verification treats its inputs as
 * public, and leaves them on the stack. Making the witness verifies too, and wipes what it used.
 */
export function verifySecretly(key: PublicKey, signature: Uint8Array, mu: Uint8Array): boolean {
  try {
    withKey(key, (w) => {
      putSigned(w, mu, signature);
      w.take(Op.Witness).fill(0);
    });
    return true;
  } catch (error) {
    if (error instanceof ZkDilithiumError && error.code === 'INVALID_SIGNATURE') return false;
    throw error;
  }
}

/** Throws `INVALID_MU` or `INVALID_SIGNATURE` unless the signature verifies. */
export function computeWitness(key: PublicKey, signature: Uint8Array, mu: Uint8Array): Witness {
  const output = withKey(key, (w) => {
    putSigned(w, mu, signature);
    return w.take(Op.Witness);
  });
  let rest = viewWords(output);
  const next = (count: number): number[] => {
    const elements = [...rest.subarray(0, count)];
    rest = rest.subarray(count);
    return elements;
  };
  const vector = (): number[][] => Array.from({ length: 4 }, () => next(256));
  const witness = {
    a: Array.from({ length: 4 }, vector),
    t: vector(),
    z: vector(),
    keyState: next(35),
    cTilde: next(12),
    w: vector(),
    qw: vector(),
  };
  output.fill(0);
  return witness;
}
