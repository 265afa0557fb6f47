/** What differs between Redis clients: key prefixes, resent commands and offline queues. */

import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import Ioredis6 from 'ioredis';
import Ioredis5 from 'ioredis-5';
import { createClient } from 'redis';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { redisStore } from 'zkdilithium/privacy-pass';
import { startRedis } from './processes.js';
import { newOrigin, refused, seedOf, tokenFor } from './support.js';

const KEY = 'zkdilithium:spent:id';
let redis: Awaited<ReturnType<typeof startRedis>>;
let admin: Ioredis6;

beforeAll(async () => {
  redis = await startRedis();
  admin = new Ioredis6(redis.url);
});
beforeEach(async () => void (await admin.flushall()));
afterAll(async () => {
  admin?.disconnect();
  await redis?.stop();
});

const ioredis =
  (Client) =>
  async (options?, url = redis.url) => {
    const client = new Client(url, { lazyConnect: true, ...options }).on('error', () => {});
    onTestFinished(() => client.disconnect());
    await client.connect();
    return client;
  };
const CLIENTS = {
  'ioredis 5.4.1': ioredis(Ioredis5),
  'ioredis 6.2': ioredis(Ioredis6),
  'node-redis': async (options?, url = redis.url) => {
    const client = createClient({ url, ...options }).on('error', () => {});
    onTestFinished(() => client.destroy());
    return client.connect();
  },
};
const NAMES = Object.keys(CLIENTS);
const PAIRS = NAMES.flatMap((first) => NAMES.map((second) => [first, second]));
const prefixed = (name, more?) => CLIENTS[name]({ keyPrefix: 'app:', ...more });
const spend = (client) => redisStore(client).spend('id', 60_000);
const originOn = (client, storeTimeout = 60_000) =>
  newOrigin({ store: redisStore(client), secret: seedOf(9), storeTimeout });

/** The command of the first release. */
async function spendAsReleased(client) {
  const command = ['SET', KEY, '1', 'NX', 'PX', '60000'];
  return (await (client.call ? client.call(...command) : client.sendCommand(command))) === 'OK';
}

describe('with a keyPrefix', () => {
  test.each(PAIRS)('%s and %s accept a token once', async (...names) => {
    const clients = await Promise.all(names.map((name) => prefixed(name)));
    expect((await Promise.all(clients.map(spend))).sort()).toEqual([false, true]);
    expect(await admin.pttl(KEY)).toBeGreaterThan(0);
  });

  test('the released command wrote two different keys', async () => {
    for (const name of NAMES.slice(0, 2)) await spendAsReleased(await prefixed(name));
    expect((await admin.keys('*')).sort()).toEqual([`app:${KEY}`, KEY]);
  });

  // node-redis keeps its prefix off raw commands, so it never shared a key with ioredis 6.
  const upgrades = PAIRS.filter((pair) => pair.join() !== 'ioredis 6.2,node-redis');
  test.each(upgrades)('the released version on %s and this one on %s agree', async (...names) => {
    const [old, current] = await Promise.all(names.map((name) => prefixed(name)));
    expect([await spendAsReleased(old), await spend(current)]).toEqual([true, false]);
    await admin.flushall();
    expect([await spend(current), await spendAsReleased(old)]).toEqual([true, false]);
  });

  describe.each(NAMES.slice(0, 2))('%s', (name) => {
    test('works with pipelining, and leaves the prefix on other commands', async () => {
      const client = await prefixed(name, { enableAutoPipelining: true });
      expect([await spend(client), await spend(client)]).toEqual([true, false]);
      await client.set('own', '1');
      expect((await admin.keys('*')).sort()).toEqual(['app:own', `app:${KEY}`, KEY]);
    });

    test('works for a user who is confined to the prefix', async () => {
      await admin.acl('SETUSER', 'app', 'on', '>password', '~app:*', '+@all');
      const login = { username: 'app', password: 'password' };
      const client = await prefixed(name, login);
      expect([await spend(client), await spend(client)]).toEqual([true, false]);
      await expect(spend(await prefixed(name, { ...login, keyPrefix: 'b:' }))).rejects.toThrow(
        'NOPERM',
      );
    });
  });
});

describe.each(NAMES)('%s, for a user who may only SET, as the first release needed', (name) => {
  test.each(['', 'app:'])('refuses a spent token with the keyPrefix %j', async (keyPrefix) => {
    await admin.acl('SETUSER', 'setter', 'on', '>password', '~*', '+set', '+info', '+@connection');
    const client = await prefixed(name, { username: 'setter', password: 'password', keyPrefix });
    await spendAsReleased(admin);
    expect(await spend(client)).toBe(false);
    await admin.flushall();
    expect([await spend(client), await spend(client)]).toEqual([true, false]);
  });
});

/** A relay to our Redis, which can lose one reply, and can be down. */
async function startRelay() {
  const sockets = new Set();
  const relay = { url: '', loseReply: false, down: false, cut() {} };
  relay.cut = () => sockets.forEach((socket) => void socket.destroy());
  const server = createServer((near) => {
    if (relay.down) return near.destroy();
    const far = connect(Number(new URL(redis.url).port), '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    near.pipe(far).on('data', (reply) => {
      if (relay.loseReply) relay.cut();
      else near.write(reply);
      relay.loseReply = false;
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    relay.cut();
  });
  relay.url = `redis://127.0.0.1:${server.address().port}`;
  return relay;
}

test.each(NAMES.slice(0, 2))('%s sends a SET again, and the first use holds', async (name) => {
  const relay = await startRelay();
  const origin = originOn(await CLIENTS[name]({}, relay.url));
  const token = await tokenFor(origin);
  await admin.config('RESETSTAT');
  relay.loseReply = true;
  expect(await origin.redeem(token)).toEqual({ ok: true });
  expect(await admin.info('commandstats')).toMatch('cmdstat_set:calls=2');
  expect(await origin.redeem(token)).toEqual(refused('spent'));
});

test.each([
  ['ioredis 6.2', {}, refused('spent')],
  ['ioredis 6.2', { enableOfflineQueue: false }, { ok: true }],
  ['ioredis 5.4.1', { enableOfflineQueue: false }, { ok: true }],
  ['node-redis', { disableOfflineQueue: true }, { ok: true }],
])('%s with %j: a token refused in an outage then gives %j', async (name, options, verdict) => {
  const relay = await startRelay();
  const client = await CLIENTS[name](options, relay.url);
  const event = (type) => new Promise((resolve) => client.once(type, resolve));
  const token = await tokenFor(originOn(client));
  relay.down = true;
  relay.cut();
  await event('reconnecting');
  expect(await originOn(client, 10).redeem(token)).toMatchObject(refused('store-failed'));
  relay.down = false;
  await event('ready');
  expect(await originOn(client).redeem(token)).toEqual(verdict);
});
