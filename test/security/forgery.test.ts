/** No verdict outlives its call. `interruption.thorough.test.ts` tries every other pair of calls. */

import { expect, test } from 'vitest';
import { TARGETS, watched } from '../support/fresh.js';
import { betweenOperations, countPoints, terminateAt } from '../support/interrupt.js';
import { gold } from '../support/vectors.js';

test.each(TARGETS)('%s %s: a forgery fails after a batch that was cut short', (entry, name) => {
  const { api, cores } = watched(entry, name);
  const key = api.VerifyingKey.fromBytes(gold.publicKey);
  // The first batch has more points, for its self-test.
  key.verifyBatch([gold]);
  const batch = betweenOperations(cores, () => key.verifyBatch(Array(5).fill(gold)));
  const points = countPoints(batch);
  expect(points).toBeGreaterThan(1);
  for (let point = points; point > 0; point--) {
    terminateAt(point, batch);
    cores.intercept = undefined;
    expect(key.verify(new Uint8Array(2340), Uint8Array.of(1)), `point ${point}`).toBe(false);
  }
});
