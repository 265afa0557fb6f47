/** Processes of one origin on one store work together, or are refused. */

import { createClient } from 'redis';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { memoryStore, redisStore, sqliteStore } from 'zkdilithium/privacy-pass';
import { openDatabase, temporaryDatabasePath } from '../support/sqlite.js';
import { startRedis } from './processes.js';
import * as linkable from './support.js';
import {
  ADULT,
  copyOf,
  freezeClocks,
  newOrigin,
  outcomeOf,
  SECOND,
  SHOP,
  showVisit,
  world,
} from './unlinkable-support.js';

const { refused, seedOf, tokenFor } = linkable;
const storeTimeout = 60_000;
let redis: Awaited<ReturnType<typeof startRedis>>;
let client: ReturnType<typeof createClient>;

beforeAll(async () => {
  redis = await startRedis();
  client = await createClient({ url: redis.url }).connect();
});
afterAll(async () => {
  client?.destroy();
  await redis?.stop();
});

/** Each makes an empty store, and gives a function that opens it as one more process would. */
const STORES = {
  memory: async () => {
    const store = memoryStore();
    return () => ({ store });
  },
  SQLite: async () => {
    const path = temporaryDatabasePath();
    return () => ({ store: sqliteStore(openDatabase(path)) });
  },
  Redis: async () => {
    await client.flushAll();
    return () => ({ store: redisStore(client), storeTimeout });
  },
};

describe.each(Object.keys(STORES))('in %s', (kind) => {
  test('origins that start together with no secret accept a linkable token once', async () => {
    const open = await STORES[kind]();
    const origins = [0, 1, 2].map(() => linkable.newOrigin(open()));
    const tokens = await Promise.all(origins.map((origin) => tokenFor(origin)));
    for (const [at, token] of tokens.entries()) {
      expect(await origins[(at + 1) % 3].redeem(token)).toEqual({ ok: true });
      expect(await origins[at].redeem(token)).toEqual(refused('spent'));
      expect(await linkable.newOrigin(open()).redeem(token)).toEqual(refused('spent'));
    }
  });

  test('a member gets the limit and no more, though each request meets a new process', async () => {
    freezeClocks();
    const open = await STORES[kind]();
    const { hosts, visit, options } = world();
    hosts['shop.example'] = (request) => newOrigin(open()).protect(showVisit, ADULT)(request);
    expect((await visit()).status).toBe(200);
    const wallet = await copyOf(options.wallet);
    expect([(await visit()).status, (await visit()).status]).toEqual([200, 200]);
    const cheat = await visit({ wallet }).then(
      ({ status }) => status,
      ({ code }) => code,
    );
    expect([429, 'QUOTA_EXHAUSTED']).toContain(cheat);
  });

  test.each([
    [{ limit: 5 }, 'limit is 3 there and 5 here'],
    [{ window: 60 }, 'window is 3600 there and 60 here'],
  ])('a process with %j is refused while another serves', async (other, message) => {
    freezeClocks();
    const open = await STORES[kind]();
    const [first, second] = [newOrigin(open()), newOrigin({ ...open(), ...other })];
    const onRefusal = vi.fn();
    const route = second.protect(showVisit, { onRefusal });
    for (let round = 0; round < 3; round++) {
      await first.ready();
      vi.advanceTimersByTime(9 * SECOND);
      await expect(second.ready()).rejects.toThrow(message);
    }
    expect(await outcomeOf(await route(new Request(SHOP)))).toBe('503 store-failed');
    expect(onRefusal.mock.lastCall[0].cause.message).toMatch(message);
  });

  test('a restart may change the limit, and the process that it replaces stays out', async () => {
    freezeClocks();
    const open = await STORES[kind]();
    const { origin: old, token } = world({ origin: open() });
    const late = await token();
    vi.advanceTimersByTime(10 * SECOND);
    const raised = newOrigin({ ...open(), limit: 5 });
    await raised.ready();
    vi.advanceTimersByTime(60 * SECOND);
    expect(await old.redeem(late, ADULT)).toMatchObject(refused('store-failed'));
    await expect(old.ready()).rejects.toThrow('It has taken over');
    await raised.ready();
  });

  test('origins of other names and token types share it', async () => {
    const open = await STORES[kind]();
    const origins = [
      newOrigin(open()),
      newOrigin({ ...open(), name: 'other.example', limit: 9 }),
      linkable.newOrigin({ ...open(), name: 'shop.example', secret: seedOf(9) }),
    ];
    for (const origin of origins) await expect(origin.ready()).resolves.toBeUndefined();
  });
});

describe.each(['SQLite', 'Redis'])('in %s', (kind) => {
  test.each([
    ['another secret', seedOf(8)],
    ['none', undefined],
  ])('beside a process with a secret, one with %s is refused', async (_, secret) => {
    freezeClocks();
    const open = await STORES[kind]();
    await linkable.newOrigin({ ...open(), secret: seedOf(9) }).ready();
    await linkable.newOrigin({ ...open(), secret: seedOf(9) }).ready();
    await expect(linkable.newOrigin({ ...open(), secret }).ready()).rejects.toThrow(
      /other settings: secret is the one marked \S{8} there/,
    );
  });
});

test('a secret that is given stays out of the store', async () => {
  const open = await STORES.Redis();
  await linkable.newOrigin({ ...open(), secret: seedOf(9) }).ready();
  const name = 'zkdilithium:spent:value:settings:23108:origin.example:issuer.example';
  expect(await client.keys('*')).toEqual([name]);
  expect(await client.get(name)).not.toMatch(linkable.base64url(seedOf(9)).slice(0, 12));
});

test('a store that loses everything loses the secret too, so no token is good again', async () => {
  freezeClocks();
  const origin = linkable.newOrigin((await STORES.Redis())());
  const token = await tokenFor(origin);
  expect(await origin.redeem(token)).toEqual({ ok: true });
  await client.flushAll();
  vi.advanceTimersByTime(2 * SECOND);
  expect(await origin.redeem(token)).toEqual(refused('unknown-challenge'));
  expect(await origin.redeem(await tokenFor(origin))).toEqual({ ok: true });
});

test('a secret does not carry tokens from one memory store to the next', async () => {
  const start = () => linkable.newOrigin({ store: memoryStore(), secret: seedOf(9) });
  expect(await start().redeem(await tokenFor(start()))).toEqual(refused('unknown-challenge'));
});

test('an origin whose store is down at first serves once it is up', async () => {
  const [store, cause] = [memoryStore(), new Error('down')];
  const keep = vi.spyOn(store, 'keep').mockRejectedValue(cause);
  const origin = linkable.newOrigin({ store });
  const onRefusal = vi.fn();
  const route = origin.protect(() => new Response(), { onRefusal });
  expect((await route(new Request(SHOP))).status).toBe(503);
  expect(onRefusal.mock.lastCall[0]).toEqual({ reason: 'store-failed', cause });
  await expect(origin.challenge()).rejects.toBe(cause);
  keep.mockRestore();
  expect((await route(new Request(SHOP))).status).toBe(401);
});

test.each([
  ['secret', 'AAAA', /value secret:\S+ is damaged/],
  ['settings', '{"version":2}', /value settings:\S+ is damaged, or is from a later release/],
  ['settings', '', /value settings:\S+ is damaged/],
])('a stored %s of %j is refused', async (name, value, message) => {
  const store = memoryStore();
  store.put(`${name}:23108:origin.example:issuer.example`, value);
  await expect(linkable.newOrigin({ store }).ready()).rejects.toThrow(message);
});
