/** Signing in a context. */

import { describe, expect, test } from 'vitest';
import * as wasm from 'zkdilithium';
import * as native from 'zkdilithium/native';
import { everyBackend } from '../support/backends.js';
import { fromHex, gold, loadVectors, toHex, utf8 } from '../support/vectors.js';
import { ENTRIES } from './calls.js';

const { tests } = loadVectors('context');

describe.each(everyBackend(wasm, native))('%s', (_, api) => {
  test.each(tests)('$id', (vector) => {
    const [seed, context, message, signature] = ['seed', 'context', 'message', 'signature'].map(
      (name) => fromHex(vector[name]),
    );
    const { publicKey, secretKey } = api.keygen(seed);
    const key = api.SigningKey.fromSeed(seed);
    expect(toHex(key.verifyingKey.mu(message, { context }))).toBe(vector.mu);
    expect(api.sign(message, secretKey, { context })).toEqual(signature);
    expect(key.sign(message, { context })).toEqual(signature);

    const verdicts = (options) => [
      api.verify(signature, message, publicKey, options),
      key.verifyingKey.verify(signature, message, options),
      ...key.verifyingKey.verifyBatch(Array(5).fill({ signature, message }), options),
    ];
    expect(verdicts({ context })).toEqual(Array(7).fill(true));
    expect(verdicts({ context: context.with(-1, context.at(-1) ^ 1) })).not.toContain(true);
    expect(verdicts(undefined)).not.toContain(true);
  });
});

describe.each(ENTRIES)('%s', (_, api) => {
  const { seed, message, publicKey, secretKey, signature } = gold;
  const key = api.SigningKey.fromSeed(seed);
  const verifier = key.verifyingKey;
  const context = utf8('ab');

  const CALLS = [
    (context) => api.sign(message, secretKey, { context }),
    (context) => key.sign(message, { context }),
    (context) => api.verify(signature, message, publicKey, { context }),
    (context) => verifier.verify(signature, message, { context }),
    (context) => verifier.verifyBatch([gold], { context }),
    (context) => verifier.mu(message, { context }),
  ];

  test('an empty context is none, and a plain signature is valid in no other', () => {
    const plain = [signature, signature, true, true, [true], gold.mu];
    expect(CALLS.map((call) => call(new Uint8Array(0)))).toEqual(plain);
    expect(CALLS.map((call) => call(undefined))).toEqual(plain);
    expect(CALLS.slice(2, 5).map((call) => call(context))).toEqual([false, false, [false]]);
  });

  test('a byte cannot move between the context and the message', () => {
    const signed = key.sign(utf8('c'), { context });
    expect(verifier.verify(signed, utf8('bc'), { context: utf8('a') })).toBe(false);
  });

  test('hedging signs the same μ', () => {
    const hedged = key.sign(message, { context, extraEntropy: seed.with(0, 1) });
    expect(hedged).toEqual(
      key.signMu(verifier.mu(message, { context }), { extraEntropy: seed.with(0, 1) }),
    );
    expect(hedged).not.toEqual(key.sign(message, { context }));
  });

  test.each(CALLS)('a bad context is refused by name: %s', (call) => {
    expect(() => call(new Uint8Array(256))).toThrow(
      new RangeError('options.context must have at most 255 bytes, not 256'),
    );
    expect(() => call('ab')).toThrow(/^options.context must be a Uint8Array.*TextEncoder/);
    expect(() => call(null)).toThrow(TypeError);
  });
});
