/** A timeout stops a call with no `catch` or `finally` run. The next call must not notice. */

import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { TARGETS, watched } from '../support/fresh.js';
import { gold } from '../support/vectors.js';

test.each(TARGETS)('%s %s: a forgery fails after a batch that was cut short', (entry, name) => {
  const { api, cores } = watched(entry, name);
  const key = api.VerifyingKey.fromBytes(gold.publicKey);
  const batch = () => key.verifyBatch(Array(9).fill(gold));
  for (let step = 1; step <= 12; step++) {
    let left = step;
    cores.intercept = (run, op, argument) => {
      if (--left === 0) for (;;);
      return run(op, argument);
    };
    expect(() => runInNewContext('batch()', { batch }, { timeout: 50 })).toThrow('timed out');
    cores.intercept = undefined;
    expect(key.verify(new Uint8Array(2340), Uint8Array.of(1)), `step ${step}`).toBe(false);
  }
});
