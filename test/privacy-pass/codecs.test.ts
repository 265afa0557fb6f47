import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodeTokenChallenge, encodeTokenChallenge } from 'zkdilithium/privacy-pass';
import { decodeToken, encodeToken } from 'zkdilithium/privacy-pass/linkable';
import { fromHex, loadVectors, toHex } from '../support/vectors.js';

const SEEDED = { seed: 9577, numRuns: 500 };
const { tests } = loadVectors('tokens');
const sized = (length) => fc.uint8Array({ minLength: length, maxLength: length });
/** The same bytes, in the middle of a larger buffer. */
const embedded = (bytes) => Uint8Array.of(9, 9, 9, ...bytes, 9).subarray(3, -1);

describe('a challenge', () => {
  const name = fc.oneof(
    fc.domain(),
    fc.tuple(fc.domain(), fc.nat(65_535)).map((parts) => parts.join(':')),
    fc.ipV6().map((address) => `[${address}]`),
  );
  const challenges = fc.record({
    tokenType: fc.nat(0xffff),
    issuerName: name,
    redemptionContext: fc.oneof(sized(0), sized(32)),
    originInfo: fc.array(name, { maxLength: 4 }),
  });

  test('of the vectors has its fields', () => {
    const fields = tests.map(({ challenge }) => decodeTokenChallenge(fromHex(challenge)));
    expect(fields.map((each) => toHex(encodeTokenChallenge(each)))).toEqual(
      tests.map(({ challenge }) => challenge),
    );
    expect(fields.map((f) => [f.issuerName, f.redemptionContext.length, f.originInfo])).toEqual([
      ['issuer.example', 32, ['origin.example']],
      ['issuer.example', 0, []],
      ['i.example', 32, ['a.example', 'b.example']],
    ]);
  });

  test('survives a round trip, but not a cut or a trailing byte', () => {
    const property = fc.property(challenges, fc.nat(), (fields, cut) => {
      const bytes = encodeTokenChallenge(fields);
      expect(decodeTokenChallenge(embedded(bytes))).toEqual(fields);
      expect(() => decodeTokenChallenge(bytes.subarray(0, cut % bytes.length))).toThrow(/too soon/);
      expect(() => decodeTokenChallenge(Uint8Array.of(...bytes, 0))).toThrow(/trailing/);
    });
    fc.assert(property, SEEDED);
  });

  test('has one encoding: changed bytes are refused, or encode as they were', () => {
    const outcomes = new Set();
    const property = fc.property(challenges, fc.nat(), fc.nat(255), (fields, at, byte) => {
      const bytes = encodeTokenChallenge(fields);
      bytes[at % bytes.length] = byte;
      try {
        outcomes.add(toHex(encodeTokenChallenge(decodeTokenChallenge(bytes))) === toHex(bytes));
      } catch (error) {
        outcomes.add(error.code);
      }
    });
    fc.assert(property, SEEDED);
    expect(outcomes).toEqual(new Set([true, 'INVALID_CHALLENGE']));
  });

  test.each([
    ['a context of one byte', '5a44 000161 01ff 0000'],
    ['an empty issuer', '5a44 0000 00 0000'],
    ['a user in a name', '5a44 0003614062 00 0000'],
    ['a name outside ASCII', '5a44 0002c3a9 00 0000'],
    ['a newline after a name', '5a44 0002610a 00 0000'],
    ['a space after a comma', '5a44 000161 00 0004612c2062'],
    ['an empty origin', '5a44 000161 00 0002612c'],
  ])('with %s is refused', (_, hex) => {
    const bytes = fromHex(hex.replaceAll(' ', ''));
    expect(() => decodeTokenChallenge(bytes)).toThrow(/^challenge is malformed: (its|one of)/);
  });

  test.each([
    [{ tokenType: 0x10000 }, /^challenge.tokenType must be an integer/],
    [{ issuerName: '' }, /^challenge.issuerName must be an ASCII host/],
    [{ redemptionContext: new Uint8Array(31) }, /^challenge.redemptionContext must have 0 or 32/],
    [{ originInfo: 'a.example' }, /^challenge.originInfo must be an array/],
    [{ originInfo: ['a,b'] }, /^challenge.originInfo\[0\] must be an ASCII host/],
    [{ originInfo: Array(32_769).fill('a') }, /^challenge.originInfo must have at most 65535/],
  ])('with bad fields %# is not encoded', (changes, message) => {
    const fields = decodeTokenChallenge(fromHex(tests[0].challenge));
    expect(() => encodeTokenChallenge({ ...fields, ...changes })).toThrow(message);
  });
});

describe('a token', () => {
  const [vector] = tests;

  test('of the vectors has its fields', () => {
    const { tokenType, nonce, tokenKeyId, authenticator } = decodeToken(fromHex(vector.token));
    expect([tokenType, toHex(nonce), tokenKeyId[31], toHex(authenticator.subarray(36))]).toEqual([
      0x5a44,
      vector.nonce,
      fromHex(vector.request)[2],
      vector.response,
    ]);
  });

  test('survives a round trip in memory of its own, and has one length', () => {
    const property = fc.property(sized(2474), fc.nat(5000), (bytes, length) => {
      const view = embedded(bytes);
      const fields = decodeToken(view);
      view.fill(0);
      expect(toHex(encodeToken(fields))).toBe(toHex(bytes));
      fc.pre(length !== 2474);
      expect(() => decodeToken(new Uint8Array(length))).toThrow(/^token must have 2474 bytes/);
    });
    fc.assert(property, { ...SEEDED, numRuns: 100 });
  });

  test.each(['tokenType', 'nonce', 'challengeDigest', 'tokenKeyId', 'authenticator'])(
    'with a bad %s is not encoded',
    (name) => {
      const fields = { ...decodeToken(fromHex(vector.token)), [name]: new Uint8Array(33) };
      expect(() => encodeToken(fields)).toThrow(`token.${name} must`);
    },
  );
});
