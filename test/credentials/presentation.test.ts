/**
 * What a presentation is bound to, what it gives away, and what becomes of other bytes. The control
 * for each refusal is that the unchanged presentation verifies.
 */

import { randomBytes, randomInt } from 'node:crypto';
import { describe, expect, test, vi } from 'vitest';
import * as native from 'zkdilithium/credentials/native';
import { toHex } from '../support/vectors.js';
import { changed, ENTRIES, issued, policyWith, SCHEMA, SEED } from './support.js';

const bounds = { born: { max: '2008-12-25' }, tier: { min: 2, max: 5 } };
const scope = Uint8Array.of(1, 2);
const policy = policyWith({ show: ['country'], bounds, scope, limit: 10 });

describe.each(ENTRIES)('%s', async (entry) => {
  const api = await import(entry);
  const { credential, info } = await issued(api);
  const presentation = await credential.present(policy, { counter: 9 });
  const verify = (bytes, more = {}, issuer = info) =>
    api.verifyPresentation(bytes, issuer, { ...policy, ...more });
  const verdict = await verify(presentation);
  const refusal = { ok: false, reason: expect.stringMatching(/^(malformed|invalid-proof)$/) };

  test('the verifier learns the shown values and a tag', () => {
    const tag = expect.objectContaining({ length: 36 });
    expect(verdict).toEqual({ ok: true, attributes: { country: 'NZ' }, tag });
  });

  test.each([
    { audience: 'shop.example.' },
    { nonce: changed(policy.nonce, -1) },
    { nonce: Uint8Array.of(...policy.nonce, 0) },
    { scope: changed(scope, 0) },
    { limit: 11 },
    { scope: undefined, limit: undefined },
    { show: [] },
    { show: ['country', 'member'] },
    { bounds: { tier: bounds.tier } },
    { bounds: { ...bounds, born: { max: '2008-12-26' } } },
    { bounds: { ...bounds, tier: { min: 1, max: 5 } } },
    { bounds: { ...bounds, tier: { min: 2 } } },
  ])('it fails under %o, even where the credential would meet that', async (more) => {
    expect(await verify(presentation, more)).toEqual(refusal);
  });

  test('it fails under another key, or the same key with another schema', async () => {
    const otherKey = api.CredentialIssuer.fromSeed(changed(SEED, 0), SCHEMA).info;
    const at = Buffer.from(info.toBytes()).indexOf('member', 3105);
    const renamed = api.IssuerInfo.fromBytes(changed(info.toBytes(), at));
    for (const other of [otherKey, renamed]) {
      expect(await verify(presentation, {}, other)).toEqual({ ok: false, reason: 'invalid-proof' });
    }
  });

  test('it fails with another tag or shown value', async () => {
    for (const claim of [verdict.tag, 'NZ']) {
      const forged = changed(presentation, Buffer.from(presentation).indexOf(claim));
      expect(await verify(forged)).toEqual({ ok: false, reason: 'invalid-proof' });
    }
  });

  test('it holds under the same policy in other words', async () => {
    const same = { tier: bounds.tier, born: { min: '1900-01-01', max: '2008-12-25' } };
    expect(await verify(presentation, { bounds: same })).toEqual(verdict);
  });

  test('any other bytes give a verdict, and leave the next one as it was', async () => {
    const { length } = presentation;
    const places = [...Array(48).keys(), ...Array.from({ length: 48 }, () => randomInt(length))];
    const others = [
      ...[0, 1, 37, 41, 1000, length - 1].map((end) => presentation.subarray(0, end)),
      ...[0, 1, 0xff].map((byte) => changed(new Uint8Array(length).fill(byte), 0, 2)),
      ...[1, 32, 72_000 - length].map((more) => Buffer.concat([presentation, Buffer.alloc(more)])),
      Buffer.concat([presentation.subarray(0, 41), randomBytes(length - 41)]),
      ...places.map((at) => changed(presentation, at, presentation[at] ^ (1 << (at % 8)))),
      ...places.map((at) => changed(presentation, at, presentation[at] === 0xff ? 0 : 0xff)),
    ];
    for (const [index, bytes] of others.entries()) {
      const isFormat2 = (bytes[0] ?? 2) === 2;
      expect(await verify(bytes), `case ${index} of ${places}`).toEqual(
        isFormat2 ? refusal : { ok: false, reason: 'unsupported-format' },
      );
    }
    expect(await verify(presentation)).toEqual(verdict);
  });

  test('two presentations share nothing but what is public', async () => {
    const random = vi.spyOn(crypto, 'getRandomValues');
    const second = await credential.present(policy, { counter: 9 });
    // The seed came from the platform, and has been wiped since.
    expect(random.mock.calls).toEqual([[new Uint8Array(32)]]);
    random.mockRestore();
    expect(await verify(second)).toEqual(verdict);

    const publicLength = 1 + 36 + 4;
    const runs = (bytes) => {
      const text = Buffer.from(bytes.subarray(publicLength)).toString('latin1');
      return Array.from({ length: text.length - 7 }, (_, at) => text.slice(at, at + 8));
    };
    const first = new Set(runs(presentation));
    expect(runs(second).filter((run) => first.has(run))).toEqual([]);
  });

  test('a change to an argument, or a destroy, does not reach a call that has begun', async () => {
    const copy = api.Credential.fromBytes(credential.toBytes());
    const given = structuredClone(policy);
    const options = { counter: 9 };
    const presenting = copy.present(given, options);
    const sent = presentation.slice();
    const verifying = api.verifyPresentation(sent, info, given);
    copy.destroy();
    for (const bytes of [given.nonce, given.scope, sent]) bytes.fill(0);
    given.show[0] = 'member';
    given.bounds.tier.min = 4;
    options.counter = 0;
    expect(await verifying).toEqual(verdict);
    expect(await verify(await presenting)).toEqual(verdict);
  });

  test('the longest and the oddest inputs pass', async () => {
    const names = ['__proto__', ...'abcdefghijklmn'].map((name) =>
      name.padEnd(name[1] ? 0 : 64, '.'),
    );
    const attributes = Object.fromEntries(names.map((name) => [name, `\ufeff${'x'.repeat(1021)}`]));
    const schema = Object.fromEntries(names.map((name) => [name, 'text']));
    const parties = await issued(api, schema, attributes);
    const [nonce, scope] = [new Uint8Array(1024), new Uint8Array(0)];
    const longest = { audience: '\ufeff'.repeat(85), nonce, show: names, scope, limit: 1 };
    const bytes = await parties.credential.present(longest);
    const result = await api.verifyPresentation(bytes, parties.info, longest);
    expect(result).toMatchObject({ ok: true, tag: { length: 36 } });
    expect(Object.entries(result.attributes)).toEqual(Object.entries(attributes));
  });
});

describe('tags', async () => {
  const { credential, info, issuer } = await issued(native);
  async function presentAndVerify(more, counter = 0, holder = credential) {
    const given = { ...policy, ...more };
    return native.verifyPresentation(await holder.present(given, { counter }), info, given);
  }
  const makeTag = async (...args) => toHex((await presentAndVerify(...args)).tag);

  test('a new nonce, policy or renewal brings no new tag; all else does', async () => {
    const renewal = await credential.renew();
    const values = { ...credential.attributes, tier: 4 };
    const renewed = await renewal.finalize(await issuer.issue(renewal.request, values));
    const [first, same, ...others] = await Promise.all([
      makeTag({}),
      makeTag({ nonce: randomBytes(16), show: [] }, 0, renewed),
      makeTag({}, 1),
      makeTag({ audience: 'other.example' }),
      makeTag({ scope: new Uint8Array(0) }),
      makeTag({ limit: 11 }),
      makeTag({}, 0, (await issued(native)).credential),
    ]);
    expect(same).toBe(first);
    expect(new Set([first, ...others]).size).toBe(6);
  });

  test('with no scope there is none', async () => {
    const verdict = await presentAndVerify({ scope: undefined, limit: undefined });
    expect(verdict).toStrictEqual({ ok: true, attributes: { country: 'NZ' } });
  });
});

test('the addon leaves the event loop free', async () => {
  const { credential, info } = await issued(native);
  /** A call that ran on this thread would settle before the event loop had its next turn. */
  async function settlesWithoutATurn(promise) {
    let isSettled = false;
    const settled = promise.then(() => (isSettled = true));
    for (let step = 0; step < 1000; step++) await undefined;
    return [isSettled, await settled][0];
  }
  const presenting = credential.present(policyWith());
  expect(await settlesWithoutATurn(presenting)).toBe(false);
  const args = [await presenting, info, policyWith()];
  expect(await settlesWithoutATurn(native.verifyPresentation(...args))).toBe(false);
  // The control: the wasm does run on this thread.
  const wasm = await import('zkdilithium/credentials');
  await wasm.loadProver();
  expect(await settlesWithoutATurn(wasm.verifyPresentation(...args))).toBe(true);
});
