/** How a client gets an origin's lists, which it answers, and what a change of list costs it. */

import { describe, expect, test, vi } from 'vitest';
import { createUnlinkableToken, memoryWallet } from 'zkdilithium/privacy-pass/unlinkable';
import { listLinks, openBrowser, WALLET } from '../browser.js';
import { flipped } from '../support.js';
import {
  ADULT,
  consentTo,
  freezeClocks,
  otherKey,
  outcomeOf,
  SHOP,
  STAND_IN,
  world,
} from '../unlinkable-support.js';
import { countUsed, LISTS_TYPE, makeList } from './support.js';

const READ = '200 {"country":"NZ"}';
const asksForLists = ({ headers }) => headers.get('accept') === LISTS_TYPE;

/** A world whose origin has a list of two. `revoke` adds one to it. */
async function openSite({ route = ADULT, limit = 1, ...origin } = {}) {
  freezeClocks();
  let size = 2;
  const lists = [await makeList(size)];
  const parties = world({ route, origin: { revocation: undefined, lists, limit, ...origin } });
  const revoke = async () => parties.origin.setLists([await makeList(++size)]);
  /** A prover during whose first `count` proofs the list changes. */
  function raceProofs(count) {
    const present = vi.fn(async (...args) => {
      if (present.mock.calls.length <= count) await revoke();
      return STAND_IN.present(...args);
    });
    return { present };
  }
  return { ...parties, revoke, raceProofs };
}

test('every visit asks the origin for them, with nothing that names the visitor', async () => {
  const { visit, options, log } = await openSite({ limit: 2 });
  const fetch = vi.fn(options.fetch);
  const init = {
    credentials: 'include',
    cache: 'force-cache',
    referrer: `${SHOP}/before`,
    referrerPolicy: 'unsafe-url',
    headers: { cookie: 'a=1', authorization: 'Bearer ann', 'if-none-match': '"ann"' },
  };
  for (const _ of [1, 2]) expect(await outcomeOf(await visit({ fetch }, SHOP, init))).toBe(READ);
  const requests = ['GET shop 401', 'GET shop 200', 'POST shop 200', 'GET shop 200'];
  expect(log).toEqual([...requests, ...requests]);
  const [request, settings] = fetch.mock.calls.find(([each]) => asksForLists(each));
  expect([...request.headers.keys()]).toEqual(['accept']);
  const bare = { credentials: 'omit', cache: 'no-store', referrer: '', redirect: 'manual' };
  for (const each of [request, settings]) expect(each).toMatchObject(bare);
});

test('it asks before it reads its wallet, so an empty one does the same', async () => {
  const { visit, log } = await openSite();
  const empty = memoryWallet();
  const update = (change) => log.push('wallet') && empty.update(change);
  await expect(visit({ wallet: { update } })).rejects.toMatchObject({ code: 'CREDENTIAL_NEEDED' });
  expect([...new Set(log)]).toEqual(['GET shop 401', 'GET shop 200', 'wallet']);
});

describe('maxRevoked', () => {
  const allowUpTo = (maxRevoked) => ({
    allow: { 'shop.example': consentTo({ ...ADULT, maxRevoked }, { limit: 1 }) },
  });

  test('is the longest list that is answered, whatever the wallet holds', async () => {
    const { visit } = await openSite();
    const update = vi.fn();
    await expect(visit({ ...allowUpTo(1), wallet: { update } })).rejects.toMatchObject({
      code: 'POLICY_NOT_ALLOWED',
      message: expect.stringContaining('has maxRevoked 1, and it sent a revocation list of 2'),
    });
    expect(update).not.toHaveBeenCalled();
    expect(await outcomeOf(await visit(allowUpTo(2)))).toBe(READ);
  });

  test('may be 100,000, and a real proof answers a list of that length', async () => {
    const { visit, origin } = await openSite({ verify: undefined });
    await origin.setLists([await makeList(100_000)]);
    expect(await outcomeOf(await visit({ ...allowUpTo(100_000), prover: undefined }))).toBe(READ);
  });

  test.each([
    [undefined, /must give maxRevoked, .* as in \{ \.\.\.policy, .*maxRevoked: 1000 \}/],
    [100_001, /maxRevoked must be an integer from 0 to 100000/],
  ])('of %s is a mistake', async (maxRevoked, message) => {
    await expect(world().visit(allowUpTo(maxRevoked))).rejects.toThrow(message);
  });
});

const sendLists = (body) => new Response(body, { headers: { 'content-type': LISTS_TYPE } });
const endless = () => new ReadableStream({ pull: (sink) => sink.enqueue(new Uint8Array(4096)) });

test.each([
  ['altered', async () => sendLists(flipped((await makeList(2)).toBytes(), 47)), /signature/],
  ['unsigned', async () => sendLists((await makeList(2)).toBytes().slice(0, 69)), /no signature/],
  [
    'foreign',
    async () => sendLists((await makeList(2, { under: otherKey })).toBytes()),
    /is missing for every key/,
  ],
  ['empty', () => sendLists(''), /is missing for every key/],
  ['expired', async () => sendLists((await makeList(2, { age: 3601 })).toBytes()), /expired/],
  ['endless', () => sendLists(endless()), /has maxRevoked 100/],
  ['not found', () => new Response(null, { status: 404 }), /its guard must get GET requests/],
  ['unavailable', () => new Response(null, { status: 503 }), /503. The origin has failed/],
  ['forbidden', () => new Response(null, { status: 403 }), /403. Something in front of the guard/],
])('lists that are %s get no token, and cost no visit', async (_, answer, cause) => {
  const { visit, options, log } = await openSite();
  const fetch = (request) => (asksForLists(request) ? answer() : options.fetch(request));
  await expect(visit({ fetch, prover: undefined })).rejects.toThrow(cause);
  expect(log).toEqual(['GET shop 401']);
  expect(await outcomeOf(await visit())).toBe(READ);
});

describe('a change of list', () => {
  test('during the proof is answered with the same counter', async () => {
    const { visit, raceProofs, options } = await openSite({ limit: 100 });
    const prover = raceProofs(1);
    expect(await outcomeOf(await visit({ prover }))).toBe(READ);
    const [first, ...again] = prover.present.mock.calls.map(([, , { counter }]) => counter);
    expect([again, await countUsed(options.wallet)]).toEqual([[first], 1]);
  });

  test('during both proofs is not answered again, and still costs no visit', async () => {
    const { visit, raceProofs } = await openSite();
    const prover = raceProofs(9);
    expect(await outcomeOf(await visit({ prover }))).toBe('401 invalid-proof');
    expect(prover.present).toHaveBeenCalledTimes(2);
    expect(await outcomeOf(await visit())).toBe(READ);
  });

  test('is not assumed: a refusal with the same entries, signed anew, gets no second proof', async () => {
    async function verify() {
      await origin.setLists([await makeList(2, { age: -1 })]);
      return { ok: false, reason: 'invalid-proof' };
    }
    const { visit, raceProofs, origin } = await openSite({ verify });
    const prover = raceProofs(0);
    expect(await outcomeOf(await visit({ prover }))).toBe('401 invalid-proof');
    expect(prover.present).toHaveBeenCalledOnce();
  });

  test("under a wallet's form spends nothing, and the page leads straight back to the wallet", async () => {
    const { options, revoke } = await openSite({ route: { ...ADULT, wallets: [WALLET] } });
    const { open, post } = openBrowser(options.fetch, options);
    const address = `${SHOP}/`;
    const challenge = (await open(address)).headers.get('www-authenticate');
    const send = (token) =>
      post(SHOP, { token: Buffer.from(token).toString('base64url'), challenge, return: address });
    const stale = await createUnlinkableToken(SHOP, challenge, options);
    await revoke();
    const page = await (await send(stale)).text();
    const fragment = new URLSearchParams({ challenge, return: address, 'last-token': 'refused' });
    expect(page).toContain('may have changed just now');
    expect(listLinks(page)).toEqual([`${WALLET}#${fragment}`]);

    const fresh = await createUnlinkableToken(SHOP, challenge, { ...options, replace: stale });
    expect((await send(fresh)).status).toBe(303);
    expect((await open(address)).status).toBe(200);
  });

  test('with a transport of your own is answered by `replace`', async () => {
    const { origin, options, revoke, log } = await openSite();
    async function prove(replace?) {
      const { header, lists } = await origin.challenge(ADULT);
      return createUnlinkableToken(SHOP, header, { ...options, lists, replace });
    }
    const stale = await prove();
    await revoke();
    expect(await origin.redeem(stale, ADULT)).toEqual({ ok: false, reason: 'invalid-proof' });
    await expect(prove(stale.slice())).rejects.toThrow(/^options.replace must be the very array/);
    expect((await origin.redeem(await prove(stale), ADULT)).ok).toBe(true);
    expect(log).toEqual([]);
  });
});
