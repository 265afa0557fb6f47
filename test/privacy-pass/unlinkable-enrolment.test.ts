/**
 * How a wallet comes by its credentials, and which of them a visit uses. The controls are that each
 * request is logged, and that an origin which offers one key gets that key.
 */

import { describe, expect, test, vi } from 'vitest';
import { memoryWallet, obtainCredential } from 'zkdilithium/privacy-pass/unlinkable';
import { toHex } from '../support/vectors.js';
import { padded } from './support.js';
import {
  freezeClocks,
  HOUR,
  key,
  keyOf,
  MEMBER,
  newIssuer,
  otherKey,
  SECOND,
  textIn,
  world,
} from './unlinkable-support.js';

const failure = (code, message = '') => ({ code, message: expect.stringMatching(message) });
const needed = (lack) => failure('CREDENTIAL_NEEDED', `${lack}. Call obtainCredential\\(issuer, `);
const listIds = (...keys) => keys.map(({ info }) => padded(info.id));
const readCredentials = async (wallet) => JSON.parse(await textIn(wallet)).accounts[0].credentials;
const listHeld = async (wallet) => (await readCredentials(wallet)).map(({ keyId }) => keyId);
const pin = (...ids) => ({ name: 'issuer.example', pin: ids });
const signedOut = (options = {}) => world({ ...options, client: { wallet: memoryWallet() } });

describe('a visit asks for obtainCredential, contacts no issuer and changes no wallet', () => {
  const young = { bounds: { born: { min: 'today-26y' } } };
  const allow = { 'shop.example': { ...young, limit: 3, window: 3600, maxRevoked: 0 } };
  const expired = () => ({ ...MEMBER, expires: '2029-12-31' });
  test.each([
    ['an empty wallet', { client: { wallet: memoryWallet() } }, needed('of issuer.example')],
    [
      'a key that only the origin knows',
      { origin: { keys: [otherKey.info] } },
      needed('under a key that shop.example accepts'),
    ],
    [
      'a key that is not pinned',
      { client: { issuers: [pin(otherKey.info.id)] } },
      needed('under a pinned key that shop.example accepts'),
    ],
    [
      'an expired credential',
      { issuer: { attributes: expired } },
      { ...needed('whose expires is late enough for shop.example'), attribute: 'expires' },
    ],
    [
      'another date below its min',
      { route: young, client: { allow } },
      { ...needed(''), attribute: 'born' },
    ],
  ])('with %s', async (_, setup, error) => {
    freezeClocks();
    const { visit, token, log, options } = world(setup);
    const before = await textIn(options.wallet);
    await expect(visit()).rejects.toMatchObject(error);
    await expect(token()).rejects.toMatchObject(error);
    expect(log).toEqual(['GET shop 401']);
    expect(await textIn(options.wallet)).toBe(before);
  });
});

test("a visit uses the issuer's first key that the origin accepts, whatever was asked before", async () => {
  freezeClocks();
  const { origin, token } = world({ issuer: { keys: [key, otherKey] } });
  const used = [];
  for (const keys of [[otherKey, key], [otherKey], [otherKey, key]]) {
    origin.setKeys(keys.map(({ info }) => info));
    used.push(padded((await token()).subarray(34, 66)));
  }
  expect(used).toEqual(listIds(key, otherKey, key));
});

describe('obtainCredential', () => {
  test('gets one under every key, renews them all, and keeps the holder', async () => {
    freezeClocks();
    const attributes = vi.fn(() => ({ ...MEMBER, expires: new Date().toISOString().slice(0, 10) }));
    const { issuer, origin, visit, signIn, options } = signedOut({
      issuer: { attributes, keys: [key, otherKey] },
    });
    expect(await signIn()).toEqual({ ...MEMBER, expires: '2030-01-01' });
    expect(await listHeld(options.wallet)).toEqual(listIds(key, otherKey));
    vi.advanceTimersByTime(24 * HOUR - SECOND);
    expect((await visit()).status).toBe(200);
    vi.advanceTimersByTime(SECOND);
    await expect(visit()).rejects.toMatchObject({ code: 'CREDENTIAL_NEEDED' });

    issuer.setKeys([otherKey, key]);
    await signIn();
    expect(await listHeld(options.wallet)).toEqual(listIds(otherKey, key));
    for (const { info } of [key, otherKey]) {
      origin.setKeys([info]);
      expect((await visit()).status).toBe(200);
    }
    issuer.setKeys([otherKey]);
    await signIn();
    expect(await listHeld(options.wallet)).toEqual(listIds(otherKey));
    expect(new Set(attributes.mock.calls.map(([, holder]) => holder)).size).toBe(1);
  });

  test('says which key failed, stores the others, and drops nothing', async () => {
    freezeClocks();
    const [retired, added] = [keyOf(3), keyOf(4)];
    const attributes = vi.fn(() => MEMBER);
    const { issuer, origin, visit, signIn, options } = signedOut({
      issuer: { attributes, keys: [key, otherKey, retired] },
    });
    await signIn();
    const before = await readCredentials(options.wallet);
    issuer.setKeys([key, otherKey, added]);
    attributes.mockReturnValue({ ...MEMBER, country: 'AU' }).mockReturnValueOnce(false);
    await expect(signIn()).rejects.toMatchObject({
      ...failure('ISSUANCE_FAILED', '^no credential under key 1 of 3 from issuer.example'),
      cause: { status: 403 },
    });
    expect(await listHeld(options.wallet)).toEqual(listIds(key, otherKey, added, retired));
    const after = await readCredentials(options.wallet);
    expect([after[0], after[3]]).toEqual([before[0], before[2]]);
    origin.setKeys([otherKey.info]);
    expect(await (await visit()).json()).toEqual({ country: 'AU' });
  });

  test('keeps what it has got when it is aborted, and sends no more', async () => {
    const [controller, reason, wallet] = [
      new AbortController(),
      new Error('enough'),
      memoryWallet(),
    ];
    const issuer = newIssuer({ keys: [key, otherKey] });
    const fetch = vi.fn(async (request) => {
      if (request.method === 'POST') controller.abort(reason);
      return issuer.fetch(new Request(request, { signal: null }));
    });
    const options = { wallet, fetch, signal: controller.signal };
    await expect(obtainCredential('issuer.example', options)).rejects.toBe(reason);
    expect(await listHeld(wallet)).toEqual(listIds(key));
    expect(fetch.mock.calls.map(([{ method, cache }]) => `${method} ${cache}`)).toEqual([
      'GET no-store',
      'POST default',
    ]);
  });

  test('shows the same holder after a failure, and another at another issuer', async () => {
    const attributes = vi.fn(() => MEMBER).mockReturnValueOnce(false);
    const options = { wallet: memoryWallet(), fetch: newIssuer({ attributes }).fetch };
    await expect(obtainCredential('a.example', options)).rejects.toMatchObject({
      code: 'ISSUANCE_FAILED',
      cause: { status: 403 },
    });
    for (const name of ['A.example:443', 'b.example']) await obtainCredential(name, options);
    const [first, second, third] = attributes.mock.calls.map(([, holder]) => holder);
    expect([second === first, third === first]).toEqual([true, false]);
  });

  test('asks under pinned keys alone', async () => {
    const { signIn, options } = signedOut({ issuer: { keys: [otherKey, key] } });
    await signIn(undefined, pin(`${toHex(key.info.id).toUpperCase()}\n`));
    await expect(signIn(undefined, pin(new Uint8Array(32)))).rejects.toMatchObject(
      failure('ISSUANCE_FAILED', 'that is pinned$'),
    );
    expect(await listHeld(options.wallet)).toEqual(listIds(key));
  });

  test('refuses a directory of many keys, unless one is pinned', async () => {
    const { issuer, hosts, signIn } = signedOut();
    const directory = await issuer.directory();
    const more = await newIssuer({ keys: [3, 4, 5, 6].map((n) => keyOf(n)) }).directory();
    directory['token-keys'].push(...more['token-keys']);
    hosts['issuer.example'] = (request) =>
      request.method === 'GET' ? Response.json(directory) : issuer.fetch(request);
    await expect(signIn()).rejects.toMatchObject(failure('ISSUANCE_FAILED', 'more than 4 keys'));
    expect(await signIn(undefined, pin(key.info.id))).toEqual(MEMBER);
  });

  test('keeps no credential unless its signature verifies', async () => {
    const { issuer, hosts, signIn, options } = signedOut();
    hosts['issuer.example'] = async (request) => {
      const response = await issuer.fetch(request);
      if (request.method === 'GET') return response;
      const body = Buffer.from(await response.arrayBuffer());
      body.write('AU', body.indexOf('NZ'));
      return new Response(body, response);
    };
    await expect(signIn()).rejects.toMatchObject(failure('ISSUANCE_FAILED', 'signature'));
    expect(await listHeld(options.wallet)).toEqual([]);
  });
});
