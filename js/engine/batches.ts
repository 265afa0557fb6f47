/** Signing and verifying many messages at once. Arguments arrive checked, and `rnds` has an entry for each. */

import { lengths, MU_LENGTH } from '../shared/lengths.js';
import type { OwnedBytes } from '../shared/types.js';
import { Op } from '../wasm/abi.js';
import { type PublicKey, type SecretKey, withKey } from './keys.js';
import { testForBatches } from './self-test.js';
import { begin, type Signed, verifyAll } from './signatures.js';
import type { Workspace } from './workspace.js';

const withLength = (bytes: Uint8Array): Uint8Array[] => [Uint8Array.of(bytes.length), bytes];

/** @param hash - Gives an item's μ, followed by its digest if it has one. */
function signAll(
  key: SecretKey,
  items: readonly Uint8Array[],
  rnds: readonly Uint8Array[],
  hash: (w: Workspace, item: Uint8Array) => Uint8Array,
): OwnedBytes[] {
  testForBatches(key.engine);
  return withKey(key, (w) => {
    const signatures: OwnedBytes[] = [];
    // Lanes go spare at the end of each operation, so the operations get equal shares.
    const share = Math.ceil(items.length / Math.ceil(items.length / w.signBatchSize));
    for (let at = 0; at < items.length; at += share) {
      const hashes = items.slice(at, at + share).map((item) => hash(w, item));
      const inputs = hashes.flatMap((hashed, index) => [
        hashed.subarray(0, MU_LENGTH),
        ...withLength(hashed.subarray(MU_LENGTH)),
        ...withLength(rnds[at + index] as Uint8Array),
      ]);
      w.put(...inputs);
      const output = w.take(Op.SignBatch, hashes.length);
      for (let start = 0; start < output.length; start += lengths.signature) {
        signatures.push(output.slice(start, start + lengths.signature));
      }
    }
    return signatures;
  });
}

export function signBatch(
  key: SecretKey,
  messages: readonly Uint8Array[],
  context: Uint8Array,
  rnds: readonly Uint8Array[],
): OwnedBytes[] {
  return signAll(key, messages, rnds, (w, message) => {
    begin(w, Op.BeginSign, context);
    w.feed(message);
    return w.take(Op.MuAndDigest);
  });
}

export function signMuBatch(
  key: SecretKey,
  mus: readonly Uint8Array[],
  rnds: readonly Uint8Array[],
): OwnedBytes[] {
  return signAll(key, mus, rnds, (_, mu) => mu);
}

export function verifyBatch(
  key: PublicKey,
  items: readonly Signed[],
  context: Uint8Array,
): boolean[] {
  testForBatches(key.engine);
  return verifyAll(key, items, context);
}
