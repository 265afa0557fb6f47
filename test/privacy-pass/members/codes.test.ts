/** Enrolment links, from the issuer that makes them to the client that uses them. */

import { describe, expect, test, vi } from 'vitest';
import { memoryStore } from 'zkdilithium/privacy-pass';
import {
  confirmAccount,
  memoryWallet,
  obtainCredential,
} from 'zkdilithium/privacy-pass/unlinkable';
import { DIRECTORY_PATH } from '../support.js';
import { freezeClocks, key, MEMBER, MINUTE, otherKey, SECOND } from '../unlinkable-support.js';
import { openIssuer, prepareStores, readLink, STORE_KINDS, WALLET } from './support.js';

const openStore = prepareStores();
const confirm = ({ name, fetch }, code) => confirmAccount(name, { code, fetch });
const obtain = ({ name, fetch }, code, wallet = memoryWallet()) =>
  obtainCredential(name, { wallet, code, fetch });

describe.each(STORE_KINDS)('on %s, a code', (kind) => {
  const open = (options = {}) => openIssuer({ store: openStore(kind), devices: 5, ...options });

  test('serves its first holder under every key, and no other holder', async () => {
    const [account, attributes] = [vi.fn(), vi.fn(() => MEMBER)];
    const { issuer, makeCode } = open({ keys: [key, otherKey], account, attributes });
    const [code, wallet] = [await makeCode('ann'), memoryWallet()];
    for (const _ of ['enrols', 'renews'])
      expect(await obtain(issuer, code, wallet)).toEqual(MEMBER);
    await expect(obtain(issuer, code)).rejects.toMatchObject({ code: 'CODE_USED' });
    expect(attributes.mock.calls.map((call) => call[3])).toEqual(Array(4).fill('ann'));
    expect(account).not.toHaveBeenCalled();
  });

  test('binds one of two holders that come at once', async () => {
    const { makeCode, enrolByCode } = open();
    const code = await makeCode('ann');
    const outcomes = await Promise.all([1, 2].map((n) => enrolByCode(code, n)));
    expect(outcomes.sort()).toEqual(['code-used', 'issued']);
  });

  test('is not used up by a look or a refusal', async () => {
    const { issuer, makeCode, enrol, enrolByCode } = open({ devices: 1 });
    await enrol('ann', 1);
    const code = await makeCode('ann');
    await confirm(issuer, code);
    expect([await enrolByCode(code, 2), await enrolByCode(code, 1)]).toEqual([
      'device-limit',
      'issued',
    ]);
  });

  test('expires after ten minutes, even for its own holder', async () => {
    freezeClocks();
    const { issuer, makeCode } = open();
    const [code, longer] = [await makeCode('ann'), await makeCode('ann', { lifetime: 601 })];
    const wallet = memoryWallet();
    vi.advanceTimersByTime(10 * MINUTE - SECOND);
    await obtain(issuer, code, wallet);
    vi.advanceTimersByTime(SECOND);
    await expect(obtain(issuer, code, wallet)).rejects.toMatchObject({ code: 'CODE_EXPIRED' });
    await expect(confirm(issuer, code)).rejects.toMatchObject({ code: 'CODE_EXPIRED' });
    expect(await obtain(issuer, longer, wallet)).toEqual(MEMBER);
  });

  test('ends with a revocation, and a later one replaces the revoked holder', async () => {
    const { issuer, makeCode, enrolByCode } = open({ devices: 1 });
    const wallet = memoryWallet();
    await obtain(issuer, await makeCode('ann'), wallet);
    const stolen = await makeCode('ann');
    await issuer.revoke('ann');
    expect(await enrolByCode(stolen, 1)).toBe('code-expired');
    expect(await obtain(issuer, await makeCode('ann'), wallet)).toEqual(MEMBER);
  });
});

test("the link's fragment has the issuer and a code, which the store does not hold", async () => {
  const store = memoryStore();
  const swap = vi.spyOn(store, 'swap');
  const link = await openIssuer({ store }).issuer.enrolmentLink('ann', { wallet: WALLET });
  expect(link).toMatch(/^https:\/\/wallet.example\/#issuer=issuer.example&code=[\w-]{48}$/);
  expect(swap).toHaveBeenCalledOnce();
  expect(JSON.stringify(swap.mock.calls)).not.toContain(readLink(link).get('code').slice(24));
});

test('the issuer confirms the account, by an id that lasts and a label that is one line', async () => {
  const { issuer, makeCode } = openIssuer();
  const codes = [makeCode('ann'), makeCode('ann', { label: '<Ánn>\n\u202eLee' }), makeCode('bob')];
  const [first, second, third] = await Promise.all(
    codes.map(async (code) => confirm(issuer, await code)),
  );
  expect([first.label, second]).toEqual(['ann', { id: first.id, label: '<Ánn> Lee' }]);
  expect(third.id).not.toBe(first.id);
});

test("a changed code, another issuer's or none gets nothing, even with a session", async () => {
  const store = memoryStore();
  const [ours, theirs] = ['a.example', 'b.example'].map((name) => openIssuer({ name, store }));
  const [ann, bob] = [await ours.makeCode('ann'), await ours.makeCode('bob')];
  for (const code of [bob.slice(0, 24) + ann.slice(24), await theirs.makeCode('ann'), 'x']) {
    expect(await ours.enrolByCode(code, 1)).toBe('code-expired');
  }
  expect((await ours.post('/token-enrolment', { 'x-account': 'ann' }, 1)).status).toBe(403);
  expect((await ours.post('/token-request', { authorization: `Bearer ${ann}` }, 1)).status).toBe(
    403,
  );
});

test('an account keeps its sixteen latest codes', async () => {
  const { makeCode, enrolByCode } = openIssuer();
  const codes = [];
  while (codes.length < 17) codes.push(await makeCode('ann'));
  expect([await enrolByCode(codes[0], 1), await enrolByCode(codes[1], 1)]).toEqual([
    'code-expired',
    'issued',
  ]);
});

test('the client sends no cookie, and the code in one header, under the base path', async () => {
  const { issuer, makeCode } = openIssuer({ basePath: '/api/pp' });
  const [code, fetch] = [await makeCode('ann'), vi.fn(issuer.fetch)];
  const trusted = {
    name: issuer.name,
    url: 'https://issuer.example/api/pp',
    credentials: 'include',
  };
  await confirmAccount(trusted, { code, fetch });
  await obtainCredential(trusted, { wallet: memoryWallet(), code, fetch });
  const sent = fetch.mock.calls.map(([{ url, credentials, headers }]) => [
    new URL(url).pathname,
    credentials,
    headers.get('authorization'),
  ]);
  const pair = [
    [`/api/pp${DIRECTORY_PATH}`, 'omit', null],
    ['/api/pp/token-enrolment', 'omit', `Bearer ${code}`],
  ];
  expect(sent).toEqual([...pair, ...pair]);
});

test("a wallet's page may use a code and read a refusal, but may not use a session", async () => {
  const { send, post } = openIssuer();
  const origin = new URL(WALLET).origin;
  const preflight = {
    method: 'OPTIONS',
    headers: { origin, 'access-control-request-method': 'POST' },
  };
  const { status, headers } = await send('/token-enrolment', preflight);
  expect([status, headers.get('access-control-allow-headers')]).toEqual([204, 'authorization, *']);
  const refusal = await post('/token-enrolment', { origin }, 1);
  expect(refusal.headers.get('access-control-expose-headers')).toContain('private-token-refusal');
  for (const open of [headers, refusal.headers, (await send(DIRECTORY_PATH)).headers]) {
    expect(open.get('access-control-allow-origin')).toBe('*');
    expect(open.has('access-control-allow-credentials')).toBe(false);
  }
  const closed = await send('/token-request', preflight);
  expect(closed.headers.has('access-control-allow-origin')).toBe(false);
});

test.each([
  [{ wallet: 'http://wallet.example/' }, /^options.wallet must be the https URL/],
  [{ wallet: `${WALLET}#page` }, /^options.wallet must be the https URL/],
  [{ wallet: undefined }, /^options.wallet must be/],
  [{ label: 'x'.repeat(256) }, /^options.label must/],
  [{ lifetime: 86_401 }, /^options.lifetime must be/],
])('no link is made with %j', async (options, message) => {
  await expect(openIssuer().makeCode('ann', options)).rejects.toThrow(message);
});

test('the client refuses what is no code, and an answer that names no account', async () => {
  const { issuer, makeCode } = openIssuer();
  await expect(obtain(issuer, `${WALLET}#code=1`)).rejects.toThrow(/^options.code must be the 48/);
  await expect(confirm(issuer, undefined)).rejects.toThrow(/^options.code must be a string/);
  const fetch = (request) =>
    request.url.endsWith(DIRECTORY_PATH) ? issuer.fetch(request) : Response.json({ id: '..' });
  await expect(confirm({ name: issuer.name, fetch }, await makeCode('ann'))).rejects.toMatchObject({
    code: 'ISSUANCE_FAILED',
    message: 'no account from issuer.example: its answer names no account',
  });
});
