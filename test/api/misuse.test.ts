/** Calls of the wrong shape: another library's order, options that do not exist, sly getters. */

import { describe, expect, test } from 'vitest';
import { thrownBy } from '../support/errors.js';
import { gold, utf8 } from '../support/vectors.js';
import { ENTRIES } from './calls.js';

const { seed, message, publicKey, secretKey, mu, signature } = gold;

describe.each(ENTRIES)('%s', (_, api) => {
  const { sign, verify, SigningKey, VerifyingKey } = api;
  const signer = SigningKey.fromSeed(seed);
  const verifier = signer.verifyingKey;

  const VERIFY = /^publicKey .*the call is verify\(signature, message, publicKey,/;
  test.each([
    [() => sign(secretKey, message), /^secretKey .*the call is sign\(message, secretKey/],
    [() => sign(message, publicKey), /^secretKey .*the length of a publicKey/],
    [() => sign(message, seed), /^secretKey .*the length of a seed/],
    [() => verify(publicKey, message, signature), VERIFY],
    [() => verify(publicKey, signature, message), VERIFY],
    [() => verify(message, publicKey, signature), VERIFY],
    [() => verify(signature, publicKey, message), VERIFY],
    [() => verify(signature, message, secretKey), /^publicKey .*the length of a secretKey/],
    [() => verifier.verifyMu(mu, signature), /^mu .*the call is verifyMu\(signature, mu\)/],
  ])('arguments out of order are a RangeError: %s', (action, pattern) => {
    expect(action).toThrow(RangeError);
    expect(action).toThrow(pattern);
  });

  test('a message in place of the signature is false: a signature never throws', () => {
    expect(verify(message, signature, publicKey)).toBe(false);
    expect(verifier.verify(message, signature)).toBe(false);
  });

  test.each([
    [() => SigningKey.generate(seed), /fromSeed/],
    [() => SigningKey.generate(undefined, seed), /follows the last argument/],
    [() => new SigningKey(secretKey), /fromBytes, not new/],
    [() => new VerifyingKey(publicKey), /fromBytes\(publicKey\), not new/],
    [() => sign(message, signer), /^secretKey must be/],
    [() => verify(signature, message, verifier), /^publicKey must be/],
    [() => verifier.verifyBatch(), /^items must be an array/],
    [() => verifier.verifyBatch(new Set([gold])), /^items must be an array, not a Set/],
    [() => verifier.verifyBatch([gold, null]), /^items\[1\] must be an object/],
    [() => verifier.verifyBatch(new Array(2)), /^items\[0\] must be an object/],
    [() => verifier.verifyBatch([[signature, message]]), /^items\[0\].signature must be/],
    [() => api.withBackend('sse2'), /^name must be one of .*scalar.*not 'sse2'/],
    [() => api.withBackend(), /^name must be one of .*not undefined/],
  ])('a call of the wrong shape is a TypeError: %s', (action, pattern) => {
    expect(action).toThrow(TypeError);
    expect(action).toThrow(pattern);
  });

  describe.each([
    ['sign', (options) => sign(message, secretKey, options)],
    ['key.sign', (options) => signer.sign(message, options)],
    ['key.signMu', (options) => signer.signMu(mu, options)],
  ])('the options of %s', (_, call) => {
    test('absent, empty and false mean deterministic', () => {
      const none = [{}, Object.create(null), { extraEntropy: false }, { extraEntropy: undefined }];
      for (const options of none) expect(call(options)).toEqual(call());
    });

    test('true gives a new valid signature each time', () => {
      const made = [call(), call({ extraEntropy: true }), call({ extraEntropy: true })];
      expect(new Set(made.map(String)).size).toBe(3);
      for (const each of made) expect(verify(each, message, publicKey)).toBe(true);
    });

    test.each([
      [{ ctx: message }, /^options.ctx is not one of/],
      [Object.create({ hedged: true }), /^options.hedged is not one of/],
      [{ extraEntropy: 1 }, /^options.extraEntropy must be a boolean or 32 bytes/],
      [seed, /^options must be an object, not a Uint8Array/],
      [true, /^options must be an object, not a boolean/],
      [null, /^options must be an object, not null/],
    ])('bad options are a TypeError: %#', (options, pattern) => {
      expect(() => call(options)).toThrow(TypeError);
      expect(() => call(options)).toThrow(pattern);
    });

    test('a getter that calls the package does not disturb the call', () => {
      const options = {
        get extraEntropy() {
          return SigningKey.generate().sign(utf8('other')).length === 0;
        },
      };
      expect(call(options)).toEqual(call());
    });
  });

  describe.each([
    ['verify', (...rest) => verify(signature, message, publicKey, ...rest)],
    ['key.verify', (...rest) => verifier.verify(signature, message, ...rest)],
    ['key.verifyMu', (...rest) => verifier.verifyMu(signature, mu, ...rest)],
    ['key.verifyBatch', (...rest) => verifier.verifyBatch([gold], ...rest)],
    ['key.mu', (...rest) => verifier.mu(message, ...rest)],
  ])('%s', (_, call) => {
    test('ignores no context that is out of place', () => {
      for (const before of [[], [undefined], [0], [{}], [undefined, undefined], [0, []]]) {
        for (const context of [message, 'context', true, { ctx: message }]) {
          expect(() => call(...before, context)).toThrow(TypeError);
        }
        if (before.length > 0)
          expect(() => call(...before, { context: message })).toThrow(TypeError);
      }
    });

    test('can be a callback of map', () => {
      for (const rest of [[undefined], [{}], [0], [0, [message]], [0, new Map()]]) {
        expect(call(...rest)).toEqual(call());
      }
    });
  });

  test.each([
    ['sign', (...extra) => sign(message, secretKey, undefined, ...extra)],
    ['key.sign', (...extra) => signer.sign(message, {}, ...extra)],
    ['key.signMu', (...extra) => signer.signMu(mu, undefined, ...extra)],
  ])('%s does not ignore a context after its options', (_, call) => {
    expect(() => call({ context: message })).toThrow(/^options.context is not an option/);
    expect(() => call(message)).toThrow(/follows the last argument; the call is sign/);
    expect(() => call(undefined, message)).toThrow(/follows the last argument/);
    expect(call(undefined)).toHaveLength(2340);
  });

  test('signMu and verifyMu take no context, because μ holds it', () => {
    const refusal = /^options.context is not (an option|one of { extraEntropy }); the call is/;
    expect(() => signer.signMu(mu, { context: message })).toThrow(refusal);
    expect(() => verifier.verifyMu(signature, mu, { context: message })).toThrow(refusal);
  });

  test('a getter cannot take away bytes that have been checked', () => {
    const taken = () => {
      const bytes = message.slice();
      return [bytes, () => structuredClone(bytes.buffer, { transfer: [bytes.buffer] })];
    };
    const getter = (object, name, take, value) =>
      Object.defineProperty(object, name, { get: () => take() && value });

    const [first, takeFirst] = taken();
    const options = getter({}, 'extraEntropy', takeFirst, false);
    expect(() => sign(first, secretKey, options)).toThrow(/^message has lost its bytes/);

    const [second, takeSecond] = taken();
    const items = [
      { signature, message: second },
      getter({ signature }, 'message', takeSecond, message),
    ];
    expect(() => verifier.verifyBatch(items)).toThrow(/^items\[0\].message has lost its bytes/);
  });

  test('a getter that destroys the key stops the signature', () => {
    const key = SigningKey.fromSeed(seed);
    const options = Object.defineProperty({}, 'extraEntropy', { get: () => key.destroy() });
    expect(thrownBy(() => key.sign(message, options)).code).toBe('KEY_DESTROYED');
  });
});
