import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import * as wasm from 'zkdilithium';
import * as native from 'zkdilithium/native';
import { commit, poseidon, witness } from 'zkdilithium/zk';
import { examplesOf } from './privacy-pass/examples.js';
import { everyBackend } from './support/backends.js';
import { fromHex, loadVectors, toHex } from './support/vectors.js';

const Q = 7_340_033;
const { tests } = loadVectors('tokens');
const zeros = (length) => Array(length).fill(0);

function sha256OfPacked(values) {
  const bytes = values.flat(2).flatMap((value) => [value, value >> 8, value >> 16]);
  return createHash('sha256').update(Uint8Array.from(bytes)).digest('hex');
}

const shapeOf = (value) => (Array.isArray(value) ? [value.length, ...shapeOf(value[0])] : []);
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]));

function expectError(call, kind, message) {
  expect(call).toThrow(kind);
  expect(call).toThrow(message);
}

/** Tries each kind of bad list as the argument `name`, which has `length` elements. */
function expectBadListsRefused(call, name, length) {
  const refuses = (list, kind, message) => expectError(() => call(list), kind, name + message);
  for (const list of [undefined, null, 7, 'x'.repeat(length), {}, new ArrayBuffer(length)]) {
    refuses(list, TypeError, ' must be a list of numbers');
  }
  for (const wrong of [0, length - 1, length + 1]) {
    refuses(zeros(wrong), RangeError, ` must have ${length} elements, not ${wrong}`);
  }
  for (const at of [0, length - 1]) {
    for (const value of [Q, -1, 0.5, 2 ** 32, Number.NaN, Number.POSITIVE_INFINITY]) {
      refuses(zeros(length).with(at, value), RangeError, `[${at}] is outside the field`);
    }
    for (const value of ['1', 1n, null, undefined]) {
      refuses(zeros(length).with(at, value), TypeError, `[${at}] must be a number`);
    }
  }
  expect(() => call(Array(length).fill(Q - 1))).not.toThrow();
}

describe('poseidon', () => {
  test('matches the vectors, and leaves its input alone', () => {
    const { permutation } = loadVectors('primitives');
    expect(permutation.length).toBeGreaterThan(0);
    for (const { input, output } of permutation) {
      const state = Uint32Array.from(input);
      expect(poseidon(state)).toEqual(Uint32Array.from(output));
      expect([...poseidon(input)]).toEqual(output);
      expect([...state]).toEqual(input);
    }
  });

  test('refuses a bad state', () => expectBadListsRefused(poseidon, 'state', 35));
});

describe.each(everyBackend(wasm, native))('with a %s key', (_, { SigningKey }) => {
  const keyOf = ({ seed }) => SigningKey.fromSeed(fromHex(seed));
  const signer = keyOf(tests[0]);
  const key = signer.verifyingKey;
  const [signature, mu] = [tests[0].response, tests[0].mu].map(fromHex);

  test.each(tests)('$id gives its commitment and witness', (vector) => {
    const { verifyingKey } = keyOf(vector);
    expect(toHex(commit(verifyingKey, vector.m, Uint32Array.from(vector.r)))).toBe(vector.mu);
    const parts = witness(verifyingKey, fromHex(vector.response), fromHex(vector.mu).buffer);
    expect(mapValues(parts, sha256OfPacked)).toEqual(vector.witnessSha256);
    expect(mapValues(parts, shapeOf)).toEqual({
      a: [4, 4, 256],
      t: [4, 256],
      z: [4, 256],
      keyState: [35],
      cTilde: [12],
      w: [4, 256],
      qw: [4, 256],
    });
  });

  test('commit refuses a bad m or r', () => {
    expectBadListsRefused((m) => commit(key, m, zeros(12)), 'm', 12);
    expectBadListsRefused((r) => commit(key, zeros(12), r), 'r', 12);
  });

  test('both refuse what is not a VerifyingKey', () => {
    for (const bad of [undefined, null, {}, signer, key.toBytes()]) {
      expectError(
        () => commit(bad, zeros(12), zeros(12)),
        TypeError,
        /^key must be a VerifyingKey/,
      );
      expectError(() => witness(bad, signature, mu), TypeError, /^key must be a VerifyingKey/);
    }
  });

  test('witness refuses a signature that does not verify', () => {
    const invalid = expect.objectContaining({ code: 'INVALID_SIGNATURE' });
    const others = [
      signature.with(40, signature[40] ^ 1),
      signature.subarray(1),
      Uint8Array.of(...signature, 0),
      new Uint8Array(0),
      fromHex(tests[1].response),
    ];
    for (const bad of others) expect(() => witness(key, bad, mu)).toThrow(invalid);
    expect(() => witness(key, signature, fromHex(tests[1].mu))).toThrow(invalid);
    expect(() => witness(keyOf(tests[1]).verifyingKey, signature, mu)).toThrow(invalid);
    expectError(() => witness(key, [...signature], mu), TypeError, /^signature must be a Uint8/);
  });

  test('witness refuses a bad mu', () => {
    expectError(() => witness(key, signature, tests[0].mu), TypeError, /^mu must be a Uint8Array/);
    expectError(() => witness(key, mu, signature), RangeError, /^mu must have 72 bytes/);
    expect(() => witness(key, signature, mu.with(71, 0xff))).toThrow(
      expect.objectContaining({ code: 'INVALID_MU' }),
    );
  });
});

describe('the reference', async () => {
  const { names, check } = await examplesOf('api.md');

  test('its one example runs', () => {
    expect(names).toBe('proof.mjs');
    check('proof.mjs');
  });
});
