/** Schemas, values, requests, responses and stored credentials. None of this needs a proof. */

import { inspect } from 'node:util';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as api from 'zkdilithium/credentials';
import * as native from 'zkdilithium/credentials/native';
import { freshCopy } from '../support/fresh.js';
import { toHex } from '../support/vectors.js';
import { ATTRIBUTES, changed, failureOf, issued, SCHEMA, SEED } from './support.js';

const { Credential, CredentialIssuer, IssuerInfo, requestCredential } = api;
const { issuer, info, pending, response, credential } = await issued(api);
const longer = (bytes) => Uint8Array.of(...bytes, 0);
const named = (count) => Object.fromEntries([...Array(count).keys()].map((n) => [n, 'text']));

describe('a schema', () => {
  test.each([
    [undefined, TypeError, 'schema must be a plain object, not undefined'],
    [new Map([['a', 'text']]), TypeError, 'not a Map'],
    [['text'], TypeError, 'not an Array'],
    [Object.create({ a: 'text' }), TypeError, 'a prototype of its own'],
    [
      { a: 'string' },
      TypeError,
      'schema.a must be one of text, integer, date, boolean, not "string"',
    ],
    [{ a: 0 }, TypeError, 'schema.a must be one of'],
    [{ '': 'text' }, RangeError, 'the name ""'],
    [{ é: 'text' }, RangeError, 'the name "é"'],
    [{ 'a\n': 'text' }, RangeError, 'the name "a\\n"'],
    [{ ['a'.repeat(65)]: 'text' }, RangeError, 'a name is 1 to 64'],
    [named(16), RangeError, 'may have 15 attributes, not 16'],
  ])('refuses %o', async (schema, kind, message) => {
    const error = await failureOf(() => CredentialIssuer.fromSeed(SEED, schema));
    expect(error).toBeInstanceOf(kind);
    expect(error.message).toContain(message);
  });

  test('is sorted by bytes, whatever the order of its fields', () => {
    const schema = { b: 'text', 10: 'text', B: 'text', 9: 'text', _: 'text' };
    const bytes = CredentialIssuer.fromSeed(SEED, schema).info.toBytes().subarray(3105);
    expect(Buffer.from(bytes).toString()).toBe('\x05\x0210\0\x019\0\x01B\0\x01_\0\x01b\0');
  });

  test('is part of the key', () => {
    const other = CredentialIssuer.fromSeed(SEED, { ...SCHEMA, tier: 'date' }).info;
    expect(other.toBytes().subarray(1, 33)).not.toEqual(info.toBytes().subarray(1, 33));
  });

  test.each(['__proto__', 'constructor', 'toString'])('may have the name %s', async (name) => {
    const parties = await issued(api, { [name]: 'text' }, { [name]: 'x' });
    const again = Credential.fromBytes(parties.credential.toBytes());
    expect(Object.entries(again.attributes)).toEqual([[name, 'x']]);
    expect(Object.entries(again.info.schema)).toEqual([[name, 'text']]);
    await expect(parties.issuer.issue(parties.pending.request, {})).rejects.toThrow('is missing');
  });
});

describe('values', () => {
  test.each([
    ['born', new Date(0), TypeError, 'YYYY-MM-DD, not a Date'],
    ...['2026-02-30', '1900-02-29', '1899-12-31', '2600-01-01', '2026-13-01', '2026-00-10']
      .concat('1990-5-17', '05/17/1990', '1990-05-17T00:00Z', ' 1990-05-17', '１９９０-05-17')
      .map((date) => ['born', date, RangeError, 'a real date']),
    ['born', undefined, TypeError, 'is missing'],
    ['country', null, TypeError, 'must be a string, not null'],
    ['country', 'secret\ud800', RangeError, 'a lone surrogate'],
    ['country', 'é'.repeat(513), RangeError, '0 to 1024 bytes'],
    ['country', 'x'.repeat(1025), RangeError, '0 to 1024 bytes'],
    ['member', 'true!', TypeError, 'true or false, not a string'],
    ['tier', '77', TypeError, 'must be a number'],
    ['tier', 77n, TypeError, 'not a bigint'],
    ...[-1, 261_983, 1.5, Number.NaN, 2 ** 32].map((n) => ['tier', n, RangeError, '0 to 261982']),
  ])(
    '%s, case %#, is refused by its name and without its value',
    async (name, value, kind, cause) => {
      const error = await failureOf(() =>
        issuer.issue(pending.request, { ...ATTRIBUTES, [name]: value }),
      );
      expect(error).toBeInstanceOf(kind);
      expect(error.message).toMatch(new RegExp(`^attributes\\.${name} .*${cause}`));
      if (value) expect(error.message).not.toContain(String(value));
    },
  );

  test('an unknown attribute is refused', async () => {
    const issuing = issuer.issue(pending.request, { ...ATTRIBUTES, Born: '1990-05-17' });
    await expect(issuing).rejects.toThrow('attributes names "Born", which the schema lacks');
  });

  test('come back exactly as they were given', async () => {
    const texts = ['\ufeffNZ', 'e\u0301', '\0', '%41 +%u0041', '😀'.repeat(256), '\ufffd', ''];
    const day = fc.date({
      min: new Date('1900-01-01'),
      max: new Date('2599-12-31'),
      noInvalidDate: true,
    });
    const attributes = fc.record({
      born: day.map((date) => date.toISOString().slice(0, 10)),
      country: fc.string({ unit: 'binary' }),
      member: fc.boolean(),
      tier: fc.nat(261_982),
    });
    const property = fc.asyncProperty(attributes, async (given) => {
      const answer = await issuer.issue(pending.request, given);
      expect(Buffer.from(answer).includes(given.country)).toBe(true);
      expect((await pending.finalize(answer)).attributes).toEqual(given);
    });
    await fc.assert(property, { examples: texts.map((country) => [{ ...ATTRIBUTES, country }]) });
  });

  test('a getter runs once', async () => {
    let tier = 0;
    const attributes = Object.defineProperty({ ...ATTRIBUTES }, 'tier', { get: () => ++tier });
    const made = await pending.finalize(await issuer.issue(pending.request, attributes));
    expect([made.attributes.tier, tier]).toEqual([1, 1]);
  });
});

describe('encodings', () => {
  const other = CredentialIssuer.fromSeed(SEED, {});
  const READERS = {
    INVALID_ISSUER_INFO: [info.toBytes(), IssuerInfo.fromBytes],
    INVALID_CREDENTIAL_REQUEST: [pending.request, (bytes) => issuer.issue(bytes, ATTRIBUTES)],
    INVALID_CREDENTIAL: [credential.toBytes(), Credential.fromBytes],
    response: [response, pending.finalize, 'INVALID_CREDENTIAL'],
  };

  describe.each(Object.entries(READERS))('%s', (name, [bytes, read, code = name]) => {
    test.each([
      ['is cut short', bytes.subarray(0, -1)],
      ['is cut short', new Uint8Array(0)],
      ['has more bytes after its end', longer(bytes)],
      ['a later version', changed(bytes, 0, 2)],
    ])('%s', async (cause, damaged) => {
      const error = await failureOf(() => read(damaged));
      expect(error).toBeInstanceOf(api.ZkDilithiumError);
      expect(error).toMatchObject({ code, message: expect.stringContaining(cause) });
    });

    test('takes any form of bytes, and no string', async () => {
      const foreign = runInNewContext('Uint8Array').from(bytes);
      for (const form of [longer(bytes).subarray(0, -1), bytes.slice().buffer, foreign]) {
        expect(await read(form)).toBeTruthy();
      }
      expect(await failureOf(() => read(toHex(bytes)))).toBeInstanceOf(TypeError);
    });
  });

  test.each([
    ['outside the field', changed(info.toBytes(), 35, 0x71)],
    ['more than 15', changed(info.toBytes(), 3105, 16)],
    ['malformed name', changed(info.toBytes(), 3107, 32)],
    ['out of order', changed(info.toBytes(), 3107, 122)],
    ['no known type for tier', changed(info.toBytes(), -1, 4)],
  ])('an IssuerInfo: %s', (cause, bytes) => {
    expect(() => IssuerInfo.fromBytes(bytes)).toThrow(cause);
  });

  test('a request: for another issuer, or outside the field', () => {
    expect(() => other.holderOf(pending.request)).toThrow('is for another issuer');
    expect(() => issuer.holderOf(changed(pending.request, -1, 0x71))).toThrow('outside the field');
  });

  test.each([
    ['born that is no valid date', changed(response, 3, 4)],
    ['country that is no valid text', changed(response, 6, 0xc0)],
    ['member that is no valid boolean', changed(response, 8, 2)],
    ['tier that is no valid integer', changed(response, 13, 4)],
    ["not this issuer's", changed(response, 11)],
    ["not this issuer's", changed(response, -1)],
  ])('a response: %s', async (cause, bytes) => {
    await expect(pending.finalize(bytes)).rejects.toThrow(cause);
  });

  test("another holder's response is refused, and the right one is then accepted", async () => {
    const mine = await requestCredential(info);
    await expect(mine.finalize(response)).rejects.toMatchObject({ code: 'INVALID_CREDENTIAL' });
    const made = await mine.finalize(await issuer.issue(mine.request, ATTRIBUTES));
    expect(made.attributes).toEqual(ATTRIBUTES);
  });

  test('a credential with any byte changed is refused', async () => {
    const bytes = credential.toBytes();
    // All of the secret, the schema and the values, and a sample of the key and the signature.
    const isSampled = (at) => at < 70 || (at > 3130 && at < 3200) || at % 29 === 0;
    for (const at of [...bytes.keys()].filter(isSampled)) {
      const error = await failureOf(() => Credential.fromBytes(changed(bytes, at)));
      expect(error.code, `byte ${at}`).toBe('INVALID_CREDENTIAL');
    }
  });
});

describe('the secret', () => {
  const readHolder = ({ request }) => toHex(issuer.holderOf(request));

  test('is new for each request, and the same for a renewal', async () => {
    expect(readHolder(pending)).toBe(toHex(pending.request.subarray(33)));
    expect(readHolder(await requestCredential(info))).not.toBe(readHolder(pending));
    const renewal = await credential.renew();
    expect(readHolder(renewal)).toBe(readHolder(pending));
    const renewed = await renewal.finalize(
      await issuer.issue(renewal.request, { ...ATTRIBUTES, tier: 4 }),
    );
    expect(renewed.attributes.tier).toBe(4);
    renewed.destroy();
    expect(Credential.fromBytes(credential.toBytes()).attributes).toEqual(ATTRIBUTES);
  });

  test("can be renewed under the issuer's next key", async () => {
    const next = CredentialIssuer.fromSeed(new Uint8Array(32), SCHEMA);
    const { request } = await credential.renew(next.info);
    expect(toHex(next.holderOf(request))).toBe(readHolder(pending));
  });

  test("is copied from the caller's, as a request is", async () => {
    const secret = new Uint8Array(32).fill(9);
    const requesting = requestCredential(info, { secret });
    secret.fill(0);
    const { request, finalize } = await requesting;
    const issuing = issuer.issue(request, ATTRIBUTES);
    request.fill(0);
    const made = await finalize(await issuing);
    expect(made.toBytes().subarray(1, 33)).toEqual(new Uint8Array(32).fill(9));
  });

  test.each([
    [{ secret: new Uint8Array(31) }, 'options.secret must have 32 bytes'],
    [{ secret: null }, 'options.secret must be a Uint8Array'],
    [{ seed: SEED }, 'options.seed is not one of { secret }'],
    [SEED, 'options must be a plain object, not a Uint8Array'],
  ])('is never dropped silently: %#', async (options, message) => {
    await expect(requestCredential(info, options)).rejects.toThrow(message);
  });

  test('is never printed', () => {
    for (const holder of [credential, issuer, pending.finalize]) {
      const text = inspect(holder, { showHidden: true, depth: 9 }) + JSON.stringify(holder);
      // The issuer's id is the one run of bytes that a getter leads to.
      expect(text).not.toMatch(/Uint8Array|"0":/);
    }
  });

  test('is gone after destroy, from the request too', async () => {
    const parties = await issued(api);
    parties.credential[Symbol.dispose]();
    parties.issuer[Symbol.dispose]();
    for (const action of [
      () => parties.credential.toBytes(),
      () => parties.credential.renew(),
      () => parties.credential.present({}),
      () => parties.pending.finalize(parties.response),
      () => parties.issuer.issue(parties.pending.request, ATTRIBUTES),
    ]) {
      expect((await failureOf(action)).code).toBe('KEY_DESTROYED');
    }
  });
});

describe('objects', () => {
  test('each signature is hedged', async () => {
    expect(await issuer.issue(pending.request, ATTRIBUTES)).not.toEqual(response);
  });

  test('hand out nothing through which they could be changed', () => {
    for (const bytes of [info.id, info.toBytes(), credential.toBytes()]) bytes.fill(0);
    expect(Credential.fromBytes(credential.toBytes()).info.id).toEqual(info.id);
    expect(info.id).toEqual(IssuerInfo.fromBytes(info.toBytes()).id);
    expect([info, info.schema, credential.attributes].every(Object.isFrozen)).toBe(true);
  });

  test('refuse to be cloned, which would lose them', () => {
    for (const object of [credential, info, issuer]) {
      expect(() => structuredClone(object)).toThrow('store or send its toBytes()');
    }
  });

  test('belong to every entry and copy of the package', async () => {
    for (const copy of [native, freshCopy('zkdilithium/credentials')]) {
      expect(Object.keys(copy).sort()).toEqual(Object.keys(api).sort());
      expect(credential).toBeInstanceOf(copy.Credential);
      expect(issuer).toBeInstanceOf(copy.CredentialIssuer);
      expect(info).toBeInstanceOf(copy.IssuerInfo);
      expect(info).not.toBeInstanceOf(copy.Credential);
      expect((await copy.requestCredential(info)).request).toHaveLength(69);
    }
  });

  test('come from their own functions only', async () => {
    for (const Class of [Credential, CredentialIssuer, IssuerInfo]) {
      expect(() => new Class(SEED)).toThrow(/^use .*, not new$/);
    }
    for (const wrong of [issuer, info.toBytes(), { ...info }, undefined]) {
      await expect(requestCredential(wrong)).rejects.toThrow('info must come from issuer.info or');
    }
    expect(() => CredentialIssuer.fromSeed(SCHEMA, SEED)).toThrow('fromSeed(seed, schema)');
  });
});
