/**
 * The package trusts no core that it has not tested. The controls are cores that accept, or reject,
 * everything.
 */

import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { watchAddon, watchWasm } from '../../bench/instruments/cores.js';
import { addonName } from '../../js/engine/addon-name.js';
import { Op } from '../../js/wasm/abi.js';
import { thrownBy } from '../support/errors.js';
import { freshCopy } from '../support/fresh.js';
import { ROOT } from '../support/install.js';

const require = createRequire(import.meta.url);
const addon = require(join(ROOT, 'native', addonName(process.platform, process.arch)));

test('an addon from other source is refused at load', () => {
  const { fingerprint } = addon;
  onTestFinished(() => void Object.assign(addon, { fingerprint }));
  addon.fingerprint = () => 'another hash';
  expect(thrownBy(() => freshCopy('zkdilithium/native'))).toMatchObject({
    code: 'NATIVE_UNAVAILABLE',
    message: expect.stringMatching(/built from its own source.*npm run build:native/),
  });
});

describe.each([
  ['zkdilithium', 'WASM_UNAVAILABLE', watchWasm],
  ['zkdilithium/native', 'NATIVE_UNAVAILABLE', () => watchAddon(addon)],
])('the self-test of %s', (entry, code, watch) => {
  test.each([
    ['accepts everything', Op.Verify, () => -1 >>> 1],
    ['rejects everything', Op.Verify, () => 0],
    ['does not sign', Op.Sign, () => 2340],
  ])('refuses a core that %s', (_, faulty, result) => {
    const cores = watch();
    onTestFinished(() => void cores.restore());
    cores.intercept = (run, op, argument) => (op === faulty ? result() : run(op, argument));
    const api = freshCopy(entry);
    expect(thrownBy(api.backend)).toMatchObject({
      code,
      // No advice follows, since no setting is to blame.
      message: expect.stringMatching(/known-answer test on this engine\)($|\. To get one)/),
    });
    cores.intercept = undefined;
    expect(api.keygen().publicKey).toHaveLength(3104);
  });

  test('refuses batches, and only those, on a core that errs with more than two states', () => {
    const cores = watch();
    onTestFinished(() => void cores.restore());
    cores.intercept = (run, op, count) => (op === Op.Verify && count > 2 ? 15 : run(op, count));
    const key = freshCopy(entry).SigningKey.generate();
    const message = Uint8Array.of(7);
    const items = Array(3).fill({ signature: key.sign(message), message: Uint8Array.of(8) });
    expect(key.verifyingKey.verify(items[0].signature, message)).toBe(true);
    for (const batch of [
      () => key.verifyingKey.verifyBatch(items),
      () => key.signBatch([message]),
      () => key.signMuBatch([new Uint8Array(72)]),
    ]) {
      expect(thrownBy(batch)).toMatchObject({
        code: 'BACKEND_UNAVAILABLE',
        message: expect.stringContaining('known-answer test for batches'),
      });
    }
    cores.intercept = undefined;
    expect(key.verifyingKey.verifyBatch(items)).toEqual([false, false, false]);
  });
});
