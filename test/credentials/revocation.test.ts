/**
 * Revocation lists: making one, reading it, and proving against it. `vectors.test.ts` has the known
 * answers. The control for each refusal is that the same handles verify, in any order.
 */

import { describe, expect, onTestFinished, test, vi } from 'vitest';
import * as wasm from 'zkdilithium/credentials';
import * as native from 'zkdilithium/credentials/native';
import { freshCopy } from '../support/fresh.js';
import { ATTRIBUTES, changed, failureOf, issued, policyWith, SCHEMA, SEED } from './support.js';

const { RevocationList } = native;
const { issuer, info, pending, credential } = await issued(native);
const holder = issuer.holderOf(pending.request);
const stranger = native.CredentialIssuer.fromSeed(SEED, { ...SCHEMA, branch: 'integer' });
const NOON = Date.UTC(2030, 0, 1, 12);

/** A made-up holder. Different numbers give different handles, in no particular order. */
function makeHolder(number) {
  const bytes = new Uint8Array(36);
  bytes.set([
    number,
    number >> 8,
    (number >> 16) & 15,
    0,
    0,
    0,
    number * 77,
    number * 13,
    number & 15,
  ]);
  return bytes;
}
const OTHERS = [1, 2, 3].map(makeHolder);

function setClock(now) {
  vi.useFakeTimers({ now, toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
}

describe('making a list', () => {
  test("takes bytes or a hook's strings, from any iterable, and gives the same bytes", async () => {
    const times = { issued: new Date(NOON) };
    const list = await issuer.revocationList([...OTHERS, holder], times);
    const text = Buffer.from(holder).toString('base64url');
    const mixed = new Set([text, ...OTHERS.toReversed(), `${text}\r\n`, holder.buffer]);
    expect((await issuer.revocationList(mixed.values(), times)).toBytes()).toEqual(list.toBytes());
    expect([list.size, list.has(text), list.has(holder), list.has(makeHolder(4))]).toEqual([
      4,
      true,
      true,
      false,
    ]);
  });

  test('counts in whole seconds: from now, for an hour', async () => {
    setClock(NOON + 999);
    const times = async (options) => {
      const { issued, expires } = await issuer.revocationList([], options);
      return [issued - NOON, expires - NOON];
    };
    expect(await times()).toEqual([0, 3_600_000]);
    expect(await times({ expires: new Date(NOON + 1999) })).toEqual([0, 1000]);
    expect(await times({ issued: new Date(NOON + 5000) })).toEqual([5000, 3_605_000]);
    expect(await times({ expires: new Date(8.64e15) })).toEqual([0, 8.64e15 - NOON]);
  });

  test.each([
    [undefined, {}, TypeError, 'holders must be an array or another iterable, not undefined'],
    ['x'.repeat(48), {}, TypeError, 'holders must be an array or another iterable, not a string'],
    [holder, {}, TypeError, 'holders[0] must be a Uint8Array or an ArrayBuffer, not a number'],
    [[holder, pending.request], {}, RangeError, 'holders[1] must have 36 bytes, not 69'],
    [['00'.repeat(36)], {}, RangeError, 'holders[0] must be the 48 characters'],
    [['m-1041'], {}, RangeError, 'holders[0] must be the 48 characters'],
    [[new Uint8Array(36).fill(255)], {}, RangeError, 'holders[0] is no holder'],
    [Array(1_000_001), {}, RangeError, 'holders may have at most 1000000 entries'],
    [[], { expires: NOON }, TypeError, 'options.expires must be a Date, not a number'],
    [[], { issued: null }, TypeError, 'options.issued must be a Date, not null'],
    [[], { issued: new Date(Number.NaN) }, RangeError, 'options.issued must be a valid Date'],
    [[], { issued: new Date(-1) }, RangeError, 'from 1970 on'],
    [[], { issued: new Date(NOON), expires: new Date(NOON + 999) }, RangeError, 'a later second'],
    [[], { expiry: new Date() }, TypeError, 'options.expiry is not one of { issued, expires }'],
  ])('refuses bad arguments %#', async (holders, options, kind, message) => {
    const error = await issuer.revocationList(holders, options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(kind);
    expect(error.message).toContain(message);
  });

  test('needs the key', async () => {
    const gone = native.CredentialIssuer.fromSeed(SEED, SCHEMA);
    gone.destroy();
    await expect(gone.revocationList([])).rejects.toMatchObject({ code: 'KEY_DESTROYED' });
  });
});

describe('reading a list', async () => {
  const bytes = (await issuer.revocationList(OTHERS)).toBytes();
  const [COUNT_AT, HANDLES_AT] = [49, 53];
  const foreign = (await stranger.revocationList(OTHERS)).toBytes();

  test.each([
    [new Uint8Array(0), 'is cut short'],
    [bytes.subarray(0, -1), 'is cut short'],
    [bytes.subarray(0, -2340), 'is cut short'],
    [Uint8Array.of(...bytes, 0), 'has more bytes after its end'],
    [Buffer.concat([bytes], 9_000_000), 'has more bytes after its end'],
    [changed(bytes, 0, 2), 'is of another kind or a later version'],
    [foreign, 'is for another issuer, or another schema'],
    [Uint8Array.of(1, ...info.id, ...foreign.subarray(33)), "signature that is not this issuer's"],
    ...[40, 47, HANDLES_AT + 7, -1].map((at) => [changed(bytes, at), 'signature that is not']),
    [changed(bytes, COUNT_AT + 3, 4), 'is cut short'],
    [changed(bytes, COUNT_AT + 1, 16), 'has more than 1000000 entries'],
  ])('refuses bad bytes %#, with the cause', async (bad, cause) => {
    expect(await failureOf(() => RevocationList.fromBytes(bad, info))).toMatchObject({
      code: 'INVALID_REVOCATION_LIST',
      message: expect.stringContaining(cause),
    });
  });

  test('names a wrong argument', () => {
    expect(() => RevocationList.fromBytes(bytes)).toThrow(/^info must come from.*\(bytes, info\)$/);
    expect(() => RevocationList.fromBytes('01', info)).toThrow(/^bytes must be a Uint8Array/);
    expect(() => new RevocationList(bytes)).toThrow('RevocationList.fromBytes, not new');
  });

  test('gives an object that nothing can change, and that refuses to be cloned', () => {
    const given = Buffer.from(bytes);
    const list = RevocationList.fromBytes(given, info);
    const expires = list.expires.getTime();
    for (const copy of [given, list.toBytes()]) copy.fill(0);
    list.expires.setTime(0);
    expect([list.toBytes(), list.expires.getTime()]).toEqual([bytes, expires]);
    expect(() => structuredClone(list)).toThrow('toBytes()');
  });
});

describe('a policy with a list', () => {
  const present = (revoked, from = credential) => from.present(policyWith({ revoked }));
  const verify = (presentation, revoked, api = native) =>
    api.verifyPresentation(presentation, info, policyWith({ revoked }));

  test('is proved for those handles, however often they are signed, and for no others', async () => {
    const presentation = await present(await issuer.revocationList(OTHERS));
    const resigned = await issuer.revocationList(OTHERS, { issued: new Date(Date.now() + 9e6) });
    expect(await verify(presentation, resigned)).toStrictEqual({ ok: true, attributes: {} });
    for (const holders of [[], OTHERS.with(0, holder), OTHERS.with(0, makeHolder(4))]) {
      expect((await verify(presentation, await issuer.revocationList(holders))).ok).toBe(false);
    }
    expect((await verify(presentation, undefined)).ok).toBe(false);
    expect((await verify(await present(undefined), resigned)).ok).toBe(false);
  });

  test('ends every credential of a secret, under a new key too', async () => {
    const renewal = await credential.renew(stranger.info);
    const response = await stranger.issue(renewal.request, { ...ATTRIBUTES, branch: 2 });
    const renewed = await renewal.finalize(response);
    for (const [signer, each] of [
      [issuer, credential],
      [stranger, renewed],
    ]) {
      const revoked = await signer.revocationList([...OTHERS, holder]);
      await expect(present(revoked, each)).rejects.toMatchObject({ code: 'REVOKED' });
    }
  });

  test('works until the list expires, whenever it was issued, and then fails on both sides', async () => {
    const times = { issued: new Date(NOON - 1000), expires: new Date(NOON) };
    const revoked = await issuer.revocationList(OTHERS, times);
    setClock(0);
    const presentation = await present(revoked);
    vi.setSystemTime(NOON);
    expect((await verify(presentation, revoked)).ok).toBe(true);
    vi.setSystemTime(NOON + 1);
    for (const call of [present(revoked), verify(presentation, revoked)]) {
      await expect(call).rejects.toMatchObject({
        code: 'REVOCATIONS_EXPIRED',
        message: expect.stringContaining('expired at 2030-01-01T12:00:00.000Z'),
      });
    }
  });

  test("takes neither another issuer's list nor an imitation, on either side", async () => {
    const foreign = await stranger.revocationList([]);
    for (const call of [present, (revoked) => verify(new Uint8Array(1), revoked)]) {
      await expect(call(foreign)).rejects.toMatchObject({
        code: 'INVALID_REVOCATION_LIST',
        message: expect.stringContaining('policy.revoked is for another issuer'),
      });
      for (const other of [null, false, [holder], foreign.toBytes(), { has: () => false }, info]) {
        await expect(call(other)).rejects.toThrow(/^policy.revoked must come from issuer.revoc/);
      }
    }
  });

  test("takes another entry's list, and another copy's", async () => {
    const copy = freshCopy('zkdilithium/credentials');
    const revoked = copy.RevocationList.fromBytes(
      (await issuer.revocationList(OTHERS)).toBytes(),
      info,
    );
    expect(revoked).toBeInstanceOf(RevocationList);
    expect((await verify(await present(revoked), revoked, wasm)).ok).toBe(true);
  });

  test('of a million entries is proved and checked', async () => {
    function* listHolders() {
      for (let number = 0; number < 1_000_000; number++) yield makeHolder(number);
    }
    const revoked = await issuer.revocationList(listHolders());
    expect([revoked.size, revoked.has(makeHolder(999_999)), revoked.has(holder)]).toEqual([
      1_000_000,
      true,
      false,
    ]);
    const presentation = await present(revoked, wasm.Credential.fromBytes(credential.toBytes()));
    expect((await verify(presentation, revoked)).ok).toBe(true);
  }, 300_000);
});
