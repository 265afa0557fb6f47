import { ZkDilithiumError } from '../shared/errors.js';
import type { Engine } from './engine.js';
import { encodedPublicKey, expandSecret, exportPublic, seededKey } from './keys.js';
import { NONE, sign, verifyAll } from './signatures.js';

/** A seed whose signature of the empty message takes one attempt, and a hash of that signature. */
const SEED_BYTE = 3;
const EXPECTED = 0xe0c841f2;

/**
 * Whether the engine makes a known key and signature, accepts that signature, and rejects it for
 * another message. That takes the transforms, Keccak, and Poseidon on one state and on two. Engines
 * have miscompiled SIMD before: iOS 16.4 did.
 * @param verdicts - Those to ask for side by side.
 */
export function passesSelfTest(engine: Engine, verdicts = [true, false]): boolean {
  const key = expandSecret(seededKey(engine, new Uint8Array(32).fill(SEED_BYTE)));
  const signature = sign(key, NONE, NONE, NONE);
  let hash = 0x811c9dc5;
  const words = new DataView(signature.buffer);
  for (let at = 0; at < signature.length; at += 4) {
    hash = Math.imul(hash ^ words.getInt32(at, true), 0x01000193);
  }
  if (hash >>> 0 !== EXPECTED) return false;
  const items = verdicts.map((valid) => ({ signature, message: valid ? NONE : Uint8Array.of(1) }));
  // An imported key is hashed by code of its own.
  const publicKey = encodedPublicKey(engine, exportPublic(key.publicKey));
  return verifyAll(publicKey, items, NONE).join() === verdicts.join();
}

const testedForBatches = /* @__PURE__ */ new WeakSet<Engine>();

/**
 * Only batches need Poseidon's code for four states. Compiling it would add a fifth to the time to
 * the first signature, so it is tested before the first batch.
 */
export function testForBatches(engine: Engine): void {
  if (testedForBatches.has(engine)) return;
  if (!passesSelfTest(engine, [true, false, false, true])) {
    throw new ZkDilithiumError(
      'BACKEND_UNAVAILABLE',
      `the back end '${engine.name}' fails its known-answer test for batches on this engine. Use withBackend('scalar')`,
    );
  }
  testedForBatches.add(engine);
}
