/** Seeded property tests of the boundary between JavaScript and the core. */

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as wasm from 'zkdilithium';
import * as native from 'zkdilithium/native';
import { encodeSecretKey, expandSeed } from '../../bench/instruments/model.js';
import { everyBackend } from '../support/backends.js';
import { gold, toHex } from '../support/vectors.js';
import { ARGUMENTS, ENTRIES, GOOD } from './calls.js';

const holds = (numRuns, ...property) => fc.assert(fc.property(...property), { seed: 414, numRuns });
const sized = (length) => fc.uint8Array({ minLength: length, maxLength: length });
const messages = fc.uint8Array({ maxLength: 300, size: 'max' });

/** `bytes`, with between one and four of them changed. */
const damaged = (bytes) =>
  fc
    .uniqueArray(fc.tuple(fc.nat(bytes.length - 1), fc.integer({ min: 1, max: 255 })), {
      minLength: 1,
      maxLength: 4,
      selector: ([at]) => at,
    })
    .map((changes) => {
      const copy = bytes.slice();
      for (const [at, bits] of changes) copy[at] ^= bits;
      return copy;
    });

const anything = fc.anything({
  withBigInt: true,
  withBoxedValues: true,
  withDate: true,
  withMap: true,
  withNullPrototype: true,
  withSparseArray: true,
  withTypedArray: true,
});

test('every back end makes the key of the model, and one signature, which verifies', () => {
  const apis = everyBackend(wasm, native).map(([, api]) => api);
  const entropies = fc.oneof(fc.constant(false), sized(32));
  holds(40, sized(32), messages, entropies, (seed, message, extraEntropy) => {
    const signatures = apis.map((api) => {
      const { publicKey, secretKey } = api.keygen(seed);
      expect(toHex(secretKey)).toBe(toHex(encodeSecretKey(expandSeed(seed))));
      const signature = api.sign(message, secretKey, { extraEntropy });
      expect(api.verify(signature, message, publicKey)).toBe(true);
      expect(api.verify(signature, Uint8Array.of(...message, 0), publicKey)).toBe(false);
      return toHex(signature);
    });
    expect(new Set(signatures).size).toBe(1);
  });
});

test.each(ARGUMENTS)('any $name of $fn: one outcome on both entries', ({ name, path, call }) => {
  const good = GOOD[name];
  const values = fc.oneof(anything, damaged(good), sized(good.length));
  // These ask for randomness.
  const draws = (value) => value === undefined || value === true;
  holds(60, values, (value) => {
    fc.pre(!draws(value));
    const [first, second] = ENTRIES.map(([, api]) => {
      try {
        return JSON.stringify(call(api, value));
      } catch (error) {
        expect(error.code ?? error.name).toMatch(/^(TypeError|RangeError|INVALID_(KEY|MU))$/);
        expect(error.message.split(' ')[0]).toBe(path);
        return error.message;
      }
    });
    expect(first).toBe(second);
  });
});

describe.each(ENTRIES)('%s', (_, api) => {
  test('a batch gives each item its own verdict, and no signature throws', () => {
    const key = api.VerifyingKey.fromBytes(gold.publicKey);
    const forged = fc.oneof(damaged(gold.signature), sized(2340), messages);
    const item = fc.oneof(
      fc.constant({ ...gold, valid: true }),
      forged.map((signature) => ({ ...gold, signature, valid: false })),
      damaged(gold.message).map((message) => ({ ...gold, message, valid: false })),
    );
    holds(60, fc.array(item, { maxLength: 13, size: 'max' }), (items) => {
      const verdicts = items.map(({ valid }) => valid);
      expect(key.verifyBatch(items)).toEqual(verdicts);
      expect(items.map(({ signature, message }) => key.verify(signature, message))).toEqual(
        verdicts,
      );
    });
  });

  test('no sequence of calls, good or refused, changes what another call gives', () => {
    const keys = [1, 2].map((byte) => api.SigningKey.fromSeed(new Uint8Array(32).fill(byte)));
    const actions = [
      ...keys.flatMap((key) => [
        () => key.sign(gold.message),
        () => key.signMu(gold.mu),
        () => key.toBytes(),
        () => key.verifyingKey.mu(gold.message),
      ]),
      ...ARGUMENTS.flatMap(({ name, call }) => [
        () => call(api, GOOD[name]),
        () => call(api, GOOD[name].slice().fill(0xff, -3)),
      ]),
    ];
    const outcome = (action) => {
      try {
        return JSON.stringify(action());
      } catch (error) {
        return error.message;
      }
    };
    const expected = actions.map(outcome);
    holds(40, fc.array(fc.nat(actions.length - 1), { minLength: 8 }), (order) => {
      expect(order.map((i) => outcome(actions[i]))).toEqual(order.map((i) => expected[i]));
    });
  });
});
