/** Keys as JSON Web Keys, and a key's id. */

import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { thrownBy } from '../support/errors.js';
import { fromHex, gold, loadVectors, toHex } from '../support/vectors.js';
import { ENTRIES } from './calls.js';

const { seed, message, publicKey, secretKey, signature } = gold;
const text = (bytes) => Buffer.from(bytes).toString('base64url');

// Files in this form must open for ever.
const PUBLIC = {
  kty: 'AKP',
  alg: 'zkDilithium-v1',
  kid: createHash('sha256').update(publicKey).digest('base64url'),
  pub: text(publicKey),
};
const PRIVATE = { ...PUBLIC, priv: text(secretKey) };

describe.each(ENTRIES)('%s', (_, { SigningKey, VerifyingKey }) => {
  const key = SigningKey.fromSeed(seed);

  test('a key gives its JWK, and a public one holds no secret', () => {
    expect(key.toJwk()).toStrictEqual(PRIVATE);
    expect(key.verifyingKey.toJwk()).toStrictEqual(PUBLIC);
  });

  test('the id is the token_key_id of Privacy Pass, and changing it changes no key', () => {
    const [vector] = loadVectors('tokens').tests;
    const { verifyingKey } = SigningKey.fromSeed(fromHex(vector.seed));
    verifyingKey.id.fill(0);
    expect(toHex(verifyingKey.id)).toBe(vector.token.slice(2 * 66, 2 * 98));
  });

  test.each([
    ['a secret key', PRIVATE],
    ['a seed', { ...PUBLIC, priv: text(seed) }],
    ['padding', { ...PUBLIC, pub: `${PUBLIC.pub}=`, priv: `${text(seed)}=` }],
    ["the owner's own members", { ...PRIVATE, kid: 'mine', use: 'sig', key_ops: ['sign'], x: 1 }],
    ['no kid', { ...PRIVATE, kid: undefined }],
  ])('a JWK with %s opens as both kinds of key', (_, jwk) => {
    expect(SigningKey.fromJwk(jwk).sign(message)).toEqual(signature);
    expect(VerifyingKey.fromJwk(jwk).toBytes()).toEqual(publicKey);
  });

  test('a public JWK verifies, and cannot sign', () => {
    const jwk = { ...PUBLIC, key_ops: ['verify'] };
    expect(VerifyingKey.fromJwk(jwk).verify(signature, message)).toBe(true);
    expect(() => SigningKey.fromJwk(jwk)).toThrow('jwk.priv is missing: this is a public key');
    expect(() => SigningKey.fromJwk({ ...PRIVATE, ...jwk })).toThrow(
      /^jwk.key_ops must list 'sign'/,
    );
    const outside = { ...PUBLIC, pub: text(publicKey.with(-1, 0xff)) };
    expect(() => VerifyingKey.fromJwk(outside)).toThrow(/^jwk.pub holds a value that is not below/);
  });

  const other = SigningKey.generate().toJwk();
  test.each([
    [{ kty: 'OKP' }, /^jwk.kty must be 'AKP'/],
    [{ alg: 'ML-DSA-44' }, /^jwk.alg must be 'zkDilithium-v1'/],
    [{ alg: undefined }, /^jwk.alg must be/],
    [{ use: 'enc' }, /^jwk.use must be 'sig'/],
    [{ key_ops: ['encrypt'] }, /^jwk.key_ops must list/],
    [{ key_ops: 'sign' }, /^jwk.key_ops must list/],
    [{ pub: undefined }, /^jwk.pub must be a string, not undefined/],
    [{ pub: Buffer.from(publicKey).toString('base64') }, /^jwk.pub must be base64url/],
    [{ pub: text(seed) }, /^jwk.pub must hold 3104 bytes, not 32/],
    [{ pub: 'A'.repeat(10_000) }, /^jwk.pub is far too long/],
    [{ pub: other.pub }, /^jwk.priv does not match jwk.pub/],
    [{ priv: text(seed.with(0, 1)) }, /^jwk.priv does not match jwk.pub/],
    [{ priv: text(secretKey.with(64, ~secretKey[64])) }, /^jwk.priv is damaged/],
    [{ priv: '' }, /^jwk.priv must hold 32 or 3936 bytes, not 0/],
    [{ priv: null }, /^jwk.priv must be a string, not null/],
  ])('a bad member is INVALID_KEY: %#', (change, pattern) => {
    for (const { fromJwk } of [SigningKey, VerifyingKey]) {
      const error = thrownBy(() => fromJwk({ ...PRIVATE, ...change }));
      expect(error).toMatchObject({ code: 'INVALID_KEY', message: expect.stringMatching(pattern) });
      expect(error.message.length).toBeLessThan(100);
    }
  });

  test('what is no object is a TypeError, and text is led to JSON.parse', () => {
    for (const { fromJwk } of [SigningKey, VerifyingKey]) {
      for (const bad of [undefined, null, 7, secretKey])
        expect(() => fromJwk(bad)).toThrow(TypeError);
      expect(() => fromJwk(JSON.stringify(PRIVATE))).toThrow(/^jwk must be an object.*JSON.parse/);
    }
  });

  test('a destroyed key has no JWK', () => {
    const gone = SigningKey.fromJwk(PRIVATE);
    gone.destroy();
    expect(thrownBy(() => gone.toJwk()).code).toBe('KEY_DESTROYED');
  });
});
