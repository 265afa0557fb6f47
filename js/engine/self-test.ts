import type { Engine } from './engine.js';
import { expandSecret, seededKey } from './keys.js';
import { NONE, sign, verifyAll } from './signatures.js';

/** A seed whose signature of the empty message takes one attempt, and a hash of that signature. */
const SEED_BYTE = 3;
const EXPECTED = 0xe0c841f2;

/**
 * Whether the engine makes a known key and signature, accepts that signature, and rejects it for
 * another message. That takes the transforms, Keccak, and Poseidon in each layout: on one, two and
 * three states. Engines have miscompiled SIMD before: iOS 16.4 did.
 */
export function passesSelfTest(engine: Engine): boolean {
  const key = expandSecret(seededKey(engine, new Uint8Array(32).fill(SEED_BYTE)));
  const signature = sign(key, NONE, NONE, NONE);
  let hash = 0x811c9dc5;
  const words = new DataView(signature.buffer);
  for (let at = 0; at < signature.length; at += 4) {
    hash = Math.imul(hash ^ words.getInt32(at, true), 0x01000193);
  }
  if (hash >>> 0 !== EXPECTED) return false;
  const items = [NONE, Uint8Array.of(1), NONE].map((message) => ({ signature, message }));
  return verifyAll(key.publicKey, items, NONE).join() === 'true,false,true';
}
