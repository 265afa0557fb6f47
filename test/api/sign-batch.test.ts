/** Signing many messages at once gives the signatures of signing each alone. */

import { describe, expect, test } from 'vitest';
import * as wasm from 'zkdilithium';
import * as native from 'zkdilithium/native';
import { drawing } from '../security/secrets.js';
import { everyBackend } from '../support/backends.js';
import { thrownBy } from '../support/errors.js';
import { gold } from '../support/vectors.js';

// More than one operation of the engine takes, and one message that is longer than its window.
const messages = Array.from({ length: 15 }, (_, i) => new Uint8Array(i === 3 ? 40_000 : i).fill(i));
const extraEntropy = new Uint8Array(32).fill(5);
const context = Uint8Array.of(1, 2);

const key = wasm.SigningKey.fromSeed(gold.seed);
const mus = messages.map((message) => key.verifyingKey.mu(message));
const CASES = [
  ['signBatch', messages, undefined],
  ['signBatch', messages.slice(0, 3), { extraEntropy }],
  ['signBatch', messages.slice(0, 2), { context }],
  ['signBatch', messages.slice(0, 1), { context, extraEntropy }],
  ['signMuBatch', mus.slice(0, 5), undefined],
  ['signMuBatch', mus.slice(0, 4), { extraEntropy }],
].map(([method, items, options]) => {
  const alone = items.map((item) => key[method.replace('Batch', '')](item, options));
  return { method, items, options, alone };
});

describe.each(everyBackend(wasm, native))('%s', (_, api) => {
  test('a batch has the signatures of its items', () => {
    const signer = api.SigningKey.fromSeed(gold.seed);
    for (const { method, items, options, alone } of CASES) {
      const signatures = signer[method](items, options);
      expect(signatures).toEqual(alone);
      expect(signatures.map(({ buffer }) => buffer.byteLength)).toEqual(alone.map(() => 2340));
    }
    expect([signer.signBatch([]), signer.signMuBatch([])]).toEqual([[], []]);
  });
});

test('fresh bytes are drawn for each item, and wiped', () => {
  const signatures = key.signMuBatch([mus[0], mus[0]], { extraEntropy: true });
  expect(signatures[0]).not.toEqual(signatures[1]);
  expect(signatures.map((each) => key.verifyingKey.verifyMu(each, mus[0]))).toEqual([true, true]);

  const { drawn } = drawing(extraEntropy, () =>
    key.signBatch(mus.slice(0, 3), { extraEntropy: true }),
  );
  expect(drawn).toEqual(Array(3).fill(new Uint8Array(32)));
});

test('an error names the item or the option', () => {
  const outside = new Uint8Array(72).fill(0xff);
  expect(thrownBy(() => key.signMuBatch([mus[0], outside]))).toMatchObject({
    code: 'INVALID_MU',
    message: expect.stringMatching(/^mus\[1\] holds a value/),
  });
  expect(() => key.signBatch(messages[1])).toThrow(/^messages must be an array/);
  expect(() => key.signBatch(Array(1))).toThrow(/^messages\[0\] must be/);
  expect(() => key.signBatch([], { extraEntropy: 'yes' })).toThrow(/^options.extraEntropy must/);
  expect(() => key.signMuBatch([], { context })).toThrow(/^options.context is not one of/);
  expect(() => key.signBatch([], undefined, context)).toThrow(/follows the last argument/);
});

test('a destroyed key signs no batch', () => {
  const destroyed = wasm.SigningKey.fromSeed(gold.seed);
  destroyed.destroy();
  expect(thrownBy(() => destroyed.signBatch(messages)).code).toBe('KEY_DESTROYED');
  expect(thrownBy(() => destroyed.signMuBatch(mus)).code).toBe('KEY_DESTROYED');
});
