/** A signature cannot be turned into another one by changing a bit. */

import { expect, test } from 'vitest';
import { ENTRIES } from '../api/calls.js';
import { gold } from '../support/vectors.js';

test.each(ENTRIES)('%s rejects each of the 18,720 single-bit changes', (_, api) => {
  const key = api.VerifyingKey.fromBytes(gold.publicKey);
  const signature = gold.signature.slice();
  const accepted = [];
  for (let bit = 0; bit < 18_720; bit++) {
    signature[bit >> 3] ^= 1 << (bit & 7);
    if (key.verify(signature, gold.message)) accepted.push(bit);
    signature[bit >> 3] ^= 1 << (bit & 7);
  }
  expect(signature).toHaveLength(18_720 / 8);
  expect(accepted).toEqual([]);
  // The control: with every change undone, the same call accepts.
  expect(key.verify(signature, gold.message)).toBe(true);
});
