import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodeWwwAuthenticate, encodeWwwAuthenticate } from 'zkdilithium/privacy-pass';
import { decodeAuthorization, encodeAuthorization } from 'zkdilithium/privacy-pass/linkable';
import { toHex } from '../support/vectors.js';
import { base64url, newOrigin, padded, refused, tokenFor } from './support.js';

const SEEDED = { seed: 9110, numRuns: 500 };
const origin = newOrigin();
const token = await tokenFor(origin);
const text = padded(token);

const spaces = fc.constantFrom('', ' ', '\t', '  \t ');
const joined = (...parts) => fc.tuple(...parts).map((all) => all.join(''));
const comma = joined(spaces, fc.constantFrom(',', ', ,'), spaces);
const anyCase = (word) => fc.mixedCase(fc.constant(word));
const unknownParameter = fc.constantFrom(
  'realm="a, PrivateToken token=\\"AAAA\\", challenge=AAAA"',
  'x-token=AAAA',
  'path="C:\\\\"',
  'empty=""',
);
const otherEntry = fc.constantFrom(
  'Basic',
  'Basic dXNlcjpwYXNz',
  'Negotiate a/b+c==',
  'Bearer token="AAAA", challenge="AAAA"',
  'Digest realm="x,y", nonce=1',
  'PrivateTokens token=AAAA, challenge=AAAA',
  'PrivateToken',
  'PrivateToken challenge="%%%", token=%%%',
  'PrivateToken (junk) "with, a comma"',
);

/** Every way to write one parameter. */
function parameter(name, value) {
  const forms = typeof value === 'number' ? [`${value}`] : [padded(value), base64url(value)];
  const written = forms.flatMap((form) => [form, `"${form}"`, `"\\${form}"`]);
  return joined(anyCase(name), spaces, fc.constant('='), spaces, fc.constantFrom(...written));
}

/** Every way to write one entry. */
function entry(parameters) {
  const known = Object.entries(parameters).map(([name, value]) => parameter(name, value));
  const list = fc
    .tuple(fc.tuple(...known), fc.array(unknownParameter, { maxLength: 3 }))
    .chain((both) => fc.shuffledSubarray(both.flat(), { minLength: both.flat().length }))
    .chain((all) => comma.map((separator) => all.join(separator)));
  return joined(anyCase('PrivateToken'), fc.constant(' '), spaces, list);
}

/** A field with these entries in order, among others. */
function field(entries) {
  const others = fc.array(otherEntry, { maxLength: 2 });
  const parts = fc.tuple(others, ...entries.flatMap((each) => [each, others]));
  const list = fc.tuple(parts, comma).map(([all, separator]) => all.flat().join(separator));
  return joined(spaces, list, spaces);
}

/** Text that is dense in the field's own syntax. */
const noise = fc.string({
  unit: fc.constantFrom(
    ...['PrivateToken ', 'token=', 'challenge=', 'token-key=', 'max-age=', 'WkQA', 'AA==', '9'],
    ...'"\\,= \t\n\0é\ud800',
  ),
  maxLength: 40,
  size: 'max',
});

describe('WWW-Authenticate', () => {
  const bytes = fc.uint8Array({ minLength: 1, maxLength: 40 });
  const offers = fc.array(
    fc.record(
      { challenge: bytes, tokenKey: bytes, maxAge: fc.nat() },
      { requiredKeys: ['challenge'] },
    ),
    { minLength: 1, maxLength: 3 },
  );
  const NAMES = { challenge: 'challenge', tokenKey: 'token-key', maxAge: 'max-age' };
  const written = (offer) =>
    entry(Object.fromEntries(Object.entries(offer).map(([name, value]) => [NAMES[name], value])));

  test('is read however it is written', () => {
    const cases = offers.chain((list) => fc.tuple(fc.constant(list), field(list.map(written))));
    const property = fc.property(cases, ([list, header]) => {
      expect(decodeWwwAuthenticate(header)).toEqual(list);
      expect(decodeWwwAuthenticate(encodeWwwAuthenticate(list))).toEqual(list);
    });
    fc.assert(property, SEEDED);
  });

  test("is written quoted and padded, in Node's base64url, at any length", () => {
    for (const length of [1, 2, 3, 3149, 3150, 3151, 20_000]) {
      const challenge = Uint8Array.from({ length }, (_, i) => 251 * i + 255);
      const header = encodeWwwAuthenticate([{ challenge }]);
      expect(header).toBe(`PrivateToken challenge="${padded(challenge)}"`);
      expect(toHex(decodeWwwAuthenticate(header)[0].challenge)).toBe(toHex(challenge));
    }
  });

  test('takes exactly the canonical base64url', () => {
    const unit = fc.constantFrom(...'AAAQQgw-_9=+/ éŁ');
    const property = fc.property(fc.string({ unit, minLength: 1, maxLength: 9 }), (value) => {
      const challenge = Uint8Array.from(Buffer.from(value, 'base64url'));
      const canonical = [padded(challenge), base64url(challenge)].includes(value);
      const found = decodeWwwAuthenticate(`PrivateToken challenge="${value}"`);
      expect(found).toEqual(canonical ? [{ challenge }] : []);
    });
    fc.assert(property, { ...SEEDED, numRuns: 5000 });
  });

  test.each([
    'token-key=AAAA',
    'challenge=""',
    'challenge=AAAA, challenge=AAAA',
    'challenge=AAAA, token-key=A',
    'challenge=AAAA token-key=AAAA',
    'challenge="AAAA"AAAA',
    'challenge="AAAA',
    `challenge="${'A'.repeat(4199)}é"`,
  ])('skips malformed entry %#', (parameters) => {
    expect(decodeWwwAuthenticate(`PrivateToken ${parameters}`)).toEqual([]);
  });

  test('drops an age that is no number, and caps a huge one', () => {
    const ageOf = (age) =>
      decodeWwwAuthenticate(`PrivateToken challenge=AAAA, max-age=${age}`)[0].maxAge;
    expect(['-1', '1e3', '""', '0', '9'.repeat(400)].map(ageOf)).toEqual([
      ...Array(3).fill(undefined),
      0,
      2 ** 31,
    ]);
  });

  test('bad arguments are named', () => {
    expect(() => decodeWwwAuthenticate(null)).toThrow(/^header must be a string/);
    expect(() => decodeWwwAuthenticate(' '.repeat(65_537))).toThrow(/at most 65536 characters/);
    expect(() => encodeWwwAuthenticate([])).toThrow(/^challenges must not be empty/);
    expect(() => encodeWwwAuthenticate([{}])).toThrow(/^challenges\[0\].challenge must be/);
    expect(() => encodeWwwAuthenticate([{ challenge: token, maxAge: -1 }])).toThrow(/maxAge must/);
  });
});

describe('Authorization', () => {
  test('is written quoted and padded', () => {
    expect(encodeAuthorization(token)).toBe(`PrivateToken token="${text}"`);
    expect(() => encodeAuthorization(token.subarray(1))).toThrow(/^token must have 2474 bytes/);
  });

  test('is read however it is written, after a greased token', async () => {
    const greased = entry({ token: Uint8Array.of(0x02, 0xaa, 1, 2, 3) });
    const verdicts = [];
    const property = fc.asyncProperty(field([greased, entry({ token })]), async (header) => {
      expect(toHex(decodeAuthorization(header))).toBe(toHex(token));
      expect(toHex(decodeAuthorization(header, { tokenType: 0x02aa }))).toBe('02aa010203');
      verdicts.push(await origin.redeem(header));
    });
    await fc.assert(property, SEEDED);
    expect(verdicts).toEqual([{ ok: true }, ...Array(499).fill(refused('spent'))]);
  });

  test.each([
    ['missing', text],
    ['missing', `Bearer token="${text}"`],
    ['missing', `Basic realm="PrivateToken token=${text}"`],
    ['malformed', 'PrivateToken'],
    ['malformed', `PrivateToken ${text}`],
    ['malformed', `PrivateToken token="${text}`],
    ['malformed', `PrivateToken token="${text}="`],
    ['malformed', `PrivateToken token="${text}AAAA"`],
    ['malformed', `PrivateToken token="${text}" junk`],
    ['malformed', `PrivateToken token="${text}", token="${text}"`],
    ['malformed', `PrivateToken token="${text.slice(0, -2)}B="`],
    ['wrong-type', 'PrivateToken token="AqpqdW5r"'],
  ])('is %s, case %#', async (reason, header) => {
    expect(await origin.redeem(header)).toEqual(refused(reason));
    expect(() => decodeAuthorization(header)).toThrow(
      expect.objectContaining({ code: 'INVALID_HEADER' }),
    );
  });

  test('bad arguments are named', () => {
    expect(() => decodeAuthorization(undefined)).toThrow(/^header must be a string/);
    expect(() => decodeAuthorization(' '.repeat(16_385))).toThrow(/at most 16384 characters/);
  });
});

test('noise gets a reason from redeem, and no exception from the challenge parser', async () => {
  const reasons = new Set();
  const property = fc.asyncProperty(noise, async (header) => {
    reasons.add((await origin.redeem(header)).reason);
    for (const offer of decodeWwwAuthenticate(header)) {
      expect(decodeWwwAuthenticate(encodeWwwAuthenticate([offer]))).toEqual([offer]);
    }
  });
  await fc.assert(property, { ...SEEDED, numRuns: 10_000 });
  reasons.delete('wrong-type');
  expect(reasons).toEqual(new Set(['missing', 'malformed']));
});
