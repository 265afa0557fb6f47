/** Where an origin gets its keys and lists, and which it refuses. */

import { execFileSync } from 'node:child_process';
import { describe, expect, test, vi } from 'vitest';
import { memoryStore } from 'zkdilithium/privacy-pass';
import { freePort } from '../processes.js';
import {
  DIRECTORY_PATH,
  flipped,
  freezeTime,
  listen,
  padded,
  seedOf,
  silenceErrors,
} from '../support.js';
import {
  freezeClocks,
  HOUR,
  key,
  keyOf,
  MINUTE,
  newIssuer,
  otherKey,
  outcomeOf,
  SECOND,
  SHOP,
  showVisit,
} from '../unlinkable-support.js';
import { ASK_FOR_LISTS, LISTS_TYPE, makeList, openOrigin, passTime } from './support.js';

const issuerUrl = 'https://issuer.example';
const readLists = async (origin) => (await origin.challenge()).lists;
const ask = async (origin, init?) => origin.protect(showVisit)(new Request(SHOP, init));

async function listKeyIds(origin) {
  const ids = /key-ids="(.*?)"/.exec((await origin.challenge()).header)[1];
  return Buffer.from(ids, 'base64url');
}

/** An issuer as static files. A test may change `files`. */
function serveFiles(list) {
  const files = { list: list.toBytes(), listUri: '/list', keys: [key.info.toBytes()] };
  function serve({ url }) {
    if (!url.endsWith(DIRECTORY_PATH)) return new Response(files.list);
    return Response.json({
      'issuer-request-uri': '/token-request',
      'token-keys': files.keys.map((bytes) => ({
        'token-type': 0x5a46,
        'token-key': padded(bytes),
        'revocation-list': files.listUri,
      })),
    });
  }
  return { files, serve: vi.fn(serve) };
}

const BAD_LISTS = [
  [
    'an old',
    async () => (await makeList(9, { age: 1 })).toBytes(),
    /is older than the one in hand/,
  ],
  ['a rival', async () => (await makeList(3, { first: 1 })).toBytes(), /lacks entries/],
  ['an unsigned', async () => (await makeList(3)).toBytes().slice(0, -2340), /has no signature/],
  [
    'an altered',
    async () => flipped((await makeList(3)).toBytes(), 47),
    /has a signature that is not this issuer's/,
  ],
  ['an oversized', async () => (await makeList(100_001)).toBytes(), /has more than 100000 entries/],
  [
    'a foreign',
    async () => (await makeList(3, { under: otherKey })).toBytes(),
    /is for another issuer/,
  ],
  ['a web page as a', async () => Buffer.from('<p>Sign in'.repeat(500)), /is no list/],
];

test.each(BAD_LISTS)(
  '%s list is refused with its cause, over HTTP and by hand, and the one in hand stays',
  async (_, makeBad, cause) => {
    freezeClocks();
    const logged = silenceErrors();
    const [good, bad] = [await makeList(2), await makeBad()];
    const { files, serve } = serveFiles(good);
    const reader = openOrigin({ issuerUrl: (await listen(() => serve)).url });
    const byHand = openOrigin({ lists: [good] });
    await reader.ready();
    files.list = bad;
    const refusal = { code: 'INVALID_REVOCATION_LIST', message: expect.stringMatching(cause) };
    await expect(reader.refresh()).rejects.toMatchObject(refusal);
    await expect(byHand.setLists([bad])).rejects.toMatchObject(refusal);
    expect(String(logged.mock.calls)).toMatch(cause);
    for (const origin of [reader, byHand]) expect(await readLists(origin)).toEqual(good.toBytes());
  },
);

describe('lists by hand', () => {
  test('of one second, the longer is kept, in either order', async () => {
    freezeClocks();
    const [short, long] = [await makeList(1), await makeList(2)];
    const origin = openOrigin({ lists: [short] });
    for (const list of [long, short]) await origin.setLists([list]);
    expect(await readLists(origin)).toEqual(long.toBytes());
  });

  test('an expired one gives 503 until the next is set', async () => {
    freezeClocks();
    const onRefusal = vi.fn();
    const origin = openOrigin({ lists: [await makeList(1)] });
    const route = origin.protect(showVisit, { onRefusal });
    passTime(HOUR);
    expect(await outcomeOf(await route(new Request(SHOP)))).toBe('503 no-list');
    expect(onRefusal.mock.lastCall[0].cause.message).toMatch(/expired at .*: call setLists$/);
    await expect(origin.challenge()).rejects.toMatchObject({ code: 'REVOCATIONS_EXPIRED' });
    await origin.setLists([await makeList(1)]);
    expect((await route(new Request(SHOP))).status).toBe(401);
  });

  test('a key is offered only while it has a list', async () => {
    freezeClocks();
    const keys = [key.info, otherKey.info];
    const origin = openOrigin({ keys, lists: [await makeList(1, { age: 3000 })] });
    expect(await listKeyIds(origin)).toEqual(Buffer.from(key.info.id));
    await origin.setLists([await makeList(1, { under: otherKey })]);
    expect(await listKeyIds(origin)).toEqual(Buffer.concat(keys.map(({ id }) => id)));
    passTime(10 * MINUTE);
    expect(await listKeyIds(origin)).toEqual(Buffer.from(otherKey.info.id));
  });

  test('one process tells the others, and a restart with an old file undoes nothing', async () => {
    freezeClocks();
    const shared = { store: memoryStore(), lists: [await makeList(1, { age: 60 })] };
    const [one, other, newer] = [openOrigin(shared), openOrigin(shared), await makeList(2)];
    await other.ready();
    await one.setLists([newer]);
    for (const origin of [other, openOrigin(shared)]) {
      expect(await readLists(origin)).toEqual(newer.toBytes());
    }
  });

  test('any page may read them, and no cache may keep them', async () => {
    const list = await makeList(1);
    const answer = await ask(openOrigin({ lists: [list] }), ASK_FOR_LISTS);
    expect(Object.fromEntries(answer.headers)).toMatchObject({
      'access-control-allow-origin': '*',
      'cache-control': 'no-store',
      'content-type': LISTS_TYPE,
    });
    expect(new Uint8Array(await answer.arrayBuffer())).toEqual(list.toBytes());
  });

  test('if the store fails, none is handed out that the other processes may have replaced', async () => {
    const store = memoryStore();
    const origin = openOrigin({ store, lists: [await makeList(1)] });
    await origin.ready();
    vi.spyOn(store, 'keep').mockRejectedValue(new Error('disk full'));
    expect(await outcomeOf(await ask(origin, ASK_FOR_LISTS))).toBe('503 store-failed');
  });
});

describe('keys from the issuer', () => {
  test.each([
    ['keys', { keys: [key.info] }],
    ['pin', { keys: undefined, pin: [Buffer.from(key.info.id).toString('hex')] }],
  ])('follow its directory, unless they are pinned by %s, which allows http', async (_, pins) => {
    silenceErrors();
    const issuer = newIssuer({ keys: [otherKey, key] });
    const source = { issuerUrl, fetch: issuer.fetch };
    const free = openOrigin({ ...source, keys: undefined });
    const pinned = openOrigin({ ...source, ...pins, issuerUrl: 'http://issuer.example' });
    expect(await listKeyIds(free)).toEqual(Buffer.concat([otherKey.info.id, key.info.id]));
    expect(await listKeyIds(pinned)).toEqual(Buffer.from(key.info.id));

    issuer.setKeys([otherKey]);
    await free.refresh();
    expect(await listKeyIds(free)).toEqual(Buffer.from(otherKey.info.id));
    await expect(pinned.refresh()).rejects.toThrow('its directory has none of the pinned keys');
    expect(await outcomeOf(await ask(pinned))).toBe('503 no-list');
  });

  test('with a pin, a key of an unknown kind and a long directory do no harm', async () => {
    silenceErrors();
    const { files, serve } = serveFiles(await makeList(0));
    const ready = (keys?) => openOrigin({ issuerUrl, fetch: serve, keys }).ready();
    files.keys.push(Buffer.from('from a later release'));
    await ready([key.info]);
    await expect(ready()).rejects.toMatchObject({ cause: { code: 'INVALID_ISSUER_INFO' } });
    files.keys.push(...[3, 4, 5].map((n) => keyOf(n).info.toBytes()));
    await ready([key.info]);
    await expect(ready()).rejects.toThrow('has more than 4 keys: list some in options.pin');
  });

  test('with revocation: false, no list is read or asked for', async () => {
    const { serve } = serveFiles(await makeList(0));
    const origin = openOrigin({ issuerUrl, fetch: serve, keys: undefined, revocation: false });
    expect((await origin.challenge()).header).not.toContain('revocation');
    expect(serve.mock.calls.map(([{ url }]) => url)).toEqual([issuerUrl + DIRECTORY_PATH]);
  });

  test.each([
    [undefined, 'does not say where the revocation list is'],
    ['https://other.example/list', 'puts the revocation list on another server'],
  ])('a list at %s is not asked for', async (listUri, cause) => {
    silenceErrors();
    const { files, serve } = serveFiles(await makeList(0));
    files.listUri = listUri;
    await expect(openOrigin({ issuerUrl, fetch: serve }).ready()).rejects.toThrow(cause);
    expect(serve).toHaveBeenCalledOnce();
  });

  test('an issuer that is not listening is named, with the reason', async () => {
    silenceErrors();
    const url = `http://127.0.0.1:${await freePort()}`;
    await expect(openOrigin({ issuerUrl: url }).ready()).rejects.toThrow(
      `reading ${url} failed: fetch failed (ECONNREFUSED)`,
    );
  });
});

describe('the timer', () => {
  /** `count` gives how often the directory has been asked for. */
  async function startReading(options = {}) {
    freezeTime();
    const { files, serve } = serveFiles(await makeList(0));
    const origin = openOrigin({ issuerUrl, fetch: serve, ...options });
    await origin.ready();
    const count = () => serve.mock.calls.filter(([{ url }]) => url.endsWith(DIRECTORY_PATH)).length;
    return { origin, files, serve, count };
  }

  test.each([
    [undefined, MINUTE],
    [7, 7 * SECOND],
  ])('with refresh: %s asks every %i ms, and never because of a visit', async (refresh, period) => {
    const { origin, files, count } = await startReading({ refresh });
    files.list = (await makeList(1)).toBytes();
    await vi.advanceTimersByTimeAsync(period - 1);
    await ask(origin, ASK_FOR_LISTS);
    expect(count()).toBe(1);
    await vi.advanceTimersByTimeAsync(1);
    expect(count()).toBe(2);
    expect(await readLists(origin)).toEqual(files.list);
    origin.close();
    await vi.advanceTimersByTimeAsync(10 * period);
    expect(count()).toBe(2);
  });

  test('processes that cannot share a list all ask at the same moments', async () => {
    const own = () => ({ store: { spend: () => true }, secret: seedOf(9) });
    const { serve, count } = await startReading(own());
    await vi.advanceTimersByTimeAsync(25 * SECOND);
    await openOrigin({ issuerUrl, fetch: serve, ...own() }).ready();
    await vi.advanceTimersByTimeAsync(35 * SECOND - 1);
    expect(count()).toBe(2);
    await vi.advanceTimersByTimeAsync(1);
    expect(count()).toBe(4);
  });

  test('an issuer that hangs holds up no visit for long, is logged once, and is asked again', async () => {
    const logged = silenceErrors();
    const { origin, files, serve } = await startReading();
    const answer = serve.getMockImplementation();
    serve.mockImplementation(() => new Promise(() => {}));
    await vi.advanceTimersByTimeAsync(MINUTE + SECOND);
    expect((await ask(origin)).status).toBe(401);
    await vi.advanceTimersByTimeAsync(5 * MINUTE);
    expect(logged.mock.calls.map(String)).toEqual([expect.stringContaining('no answer in 10000')]);

    files.list = (await makeList(1)).toBytes();
    serve.mockImplementation(answer);
    await vi.advanceTimersByTimeAsync(MINUTE);
    expect(await readLists(origin)).toEqual(files.list);
  });

  test('keeps no process alive', () => {
    const program = `
      import { CredentialIssuer } from 'zkdilithium/credentials';
      import { memoryStore } from 'zkdilithium/privacy-pass';
      import { UnlinkableIssuer, UnlinkableOrigin } from 'zkdilithium/privacy-pass/unlinkable';
      const keys = [CredentialIssuer.fromSeed(new Uint8Array(32), { tier: 'integer' })];
      const hooks = { account: () => false, attributes: () => false };
      const { name, fetch } = new UnlinkableIssuer({ name: 'a.example', keys, store: memoryStore(), ...hooks });
      const source = { issuerName: name, issuerUrl: 'https://a.example', fetch };
      await new UnlinkableOrigin({ name: 'b.example', ...source, store: memoryStore(), limit: 1, window: 60 }).ready();
      console.log(process.getActiveResourcesInfo().includes('Timeout'));`;
    const args = ['--input-type=module', '--eval', program];
    expect(String(execFileSync(process.execPath, args, { timeout: 50_000 }))).toMatch(/false/);
  });
});

test.each([
  [{}, /write issuerUrl: .*, or lists: .*, or revocation: false/],
  [{ revocation: true }, /^options.revocation may only be false/],
  [{ revocation: false, lists: [] }, /^options.lists does not go with revocation: false/],
  [{ issuerUrl, lists: [] }, /^options.lists does not go with issuerUrl/],
  [{ lists: ['list'] }, /^options.lists\[0\] must be/],
  [{ lists: [], keys: undefined }, /^options.keys must be an array/],
  [{ lists: [], refresh: 5 }, /^options.refresh needs options.issuerUrl/],
  [{ issuerUrl: 'issuer.example' }, /^options.issuerUrl must be an http or https URL/],
  [{ issuerUrl: 'http://issuer.example', keys: undefined }, /^options.issuerUrl must be an https/],
  [{ lists: [], pin: [key.info.id] }, /^options.pin needs options.issuerUrl/],
  [{ issuerUrl, pin: [key.info.id] }, /^options.pin does not go with keys/],
  [{ issuerUrl, refresh: 0 }, /^options.refresh must be an integer from 1 to 3600/],
  [{ issuerUrl, fetch: 1 }, /^options.fetch must be a function/],
])('%j is a mistake', (options, message) => {
  expect(() => openOrigin(options)).toThrow(message);
});
