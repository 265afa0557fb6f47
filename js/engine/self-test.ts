import type { Engine } from './engine.js';
import { generate, sign } from './operations.js';

/** A seed whose signature of the empty message takes one attempt, and a hash of that signature. */
const SEED_BYTE = 3;
const EXPECTED = 0xe0c841f2;

/**
 * Whether the engine makes a known key and signature, which takes Poseidon in both layouts, the
 * transforms and Keccak.
 * Engines have miscompiled SIMD before: iOS 16.4 did.
 */
export function passesSelfTest(engine: Engine): boolean {
  const signature = engine.useSecretly((w) => {
    generate(w, new Uint8Array(32).fill(SEED_BYTE));
    return sign(w, new Uint8Array(0), false);
  });
  let hash = 0x811c9dc5;
  for (const word of new Int32Array(signature.buffer)) hash = Math.imul(hash ^ word, 0x01000193);
  return hash >>> 0 === EXPECTED;
}
