/** What differs between Redis clients: key prefixes, clusters, resent commands and offline queues. */

import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import Ioredis6 from 'ioredis';
import Ioredis5 from 'ioredis-5';
import { createClient, createCluster } from 'redis';
import {
  afterAll,
  beforeAll,
  beforeEach,
  describe,
  expect,
  onTestFinished,
  test,
  vi,
} from 'vitest';
import { redisStore } from 'zkdilithium/privacy-pass';
import { openIssuer } from './members/support.js';
import { freePort, startRedis } from './processes.js';
import { newOrigin, refused, seedOf, tokenFor } from './support.js';
import { freezeClocks } from './unlinkable-support.js';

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
const originOn = (client) =>
  newOrigin({ store: redisStore(client), secret: seedOf(9), storeTimeout: 60_000 });

/** Leaves what 0.1.0 did: a mark under the bare key, and under ioredis's `keyPrefix` too. */
async function recordAsReleased(...keys) {
  for (const key of keys) await admin.set(key, 'mTnTq0Zl3mC0b7Yk1q2VZQ9x', 'PX', 60_000, 'NX');
}

describe('with a keyPrefix', () => {
  test.each(PAIRS)('%s and %s accept a token once', async (...names) => {
    const clients = await Promise.all(names.map((name) => prefixed(name)));
    expect((await Promise.all(clients.map(spend))).sort()).toEqual([false, true]);
    expect(await admin.pttl(KEY)).toBeGreaterThan(0);
  });

  test.each(PAIRS)('issuers on %s and %s have the same members', async (...names) => {
    const [first, second] = await Promise.all(
      names.map(async (name) => openIssuer({ store: redisStore(await prefixed(name)) })),
    );
    expect([await first.enrol('ann', 1), await second.enrol('ann', 2)]).toEqual([
      'issued',
      'device-limit',
    ]);
    expect(await admin.keys('*')).toEqual(['zkdilithium:spent:members:issuer.example']);
  });

  describe.each(NAMES)('%s', (name) => {
    test('counts a record of 0.1.0', async () => {
      await recordAsReleased(KEY, ...(name === 'node-redis' ? [] : [`app:${KEY}`]));
      expect(await spend(await prefixed(name))).toBe(false);
    });

    test('writes one key, and leaves the prefix on other commands', async () => {
      const client = await prefixed(name, { enableAutoPipelining: true });
      expect([await spend(client), await spend(client)]).toEqual([true, false]);
      await client.set('own', '1');
      expect((await admin.keys('*')).sort()).toEqual(['app:own', KEY]);
    });

    test('tells a user who is confined to it the prefix under which its records of 0.1.0 count', async () => {
      await admin.acl(
        'SETUSER',
        'app',
        'on',
        '>password',
        '~app:*',
        '+set',
        '+get',
        '+info',
        '+@connection',
      );
      const client = await prefixed(name, { username: 'app', password: 'password' });
      await recordAsReleased(`app:${KEY}`);
      await expect(spend(client)).rejects.toThrow("{ prefix: 'app:zkdilithium:spent:' }");
      const store = redisStore(client, { prefix: 'app:zkdilithium:spent:' });
      expect([await store.spend('id', 60_000), await store.spend('new', 60_000)]).toEqual([
        false,
        true,
      ]);
      await newOrigin({ store, storeTimeout: 60_000 }).ready();
    });
  });
});

test('an ioredis that connects lazily is connected by its first use', async () => {
  const client = new Ioredis6(redis.url, { lazyConnect: true });
  onTestFinished(() => client.disconnect());
  expect(await spend(client)).toBe(true);
});

test('a cluster works with each client, and all of its servers are checked', async () => {
  const nodes = [];
  for (const slots of [
    [0, 8191],
    [8192, 16_383],
  ]) {
    const bus = await freePort();
    const server = await startRedis('--cluster-enabled', 'yes', '--cluster-port', `${bus}`);
    onTestFinished(server.stop);
    const client = await CLIENTS['ioredis 6.2']({}, server.url);
    await client.cluster('ADDSLOTSRANGE', ...slots);
    nodes.push({ ...server, bus, client });
  }
  await nodes[0].client.cluster('MEET', '127.0.0.1', nodes[1].port, nodes[1].bus);
  for (const { client } of nodes) {
    await vi.waitFor(
      async () => expect(await client.cluster('INFO')).toMatch('cluster_state:ok'),
      60_000,
    );
  }
  const cluster = await createCluster({
    rootNodes: [{ url: nodes[0].url }],
    keyPrefix: 'app:',
  }).connect();
  onTestFinished(() => cluster.destroy());
  const io = new Ioredis6.Cluster([{ host: '127.0.0.1', port: nodes[0].port }], {
    keyPrefix: 'app:',
  });
  onTestFinished(() => io.disconnect());
  await once(io, 'ready');
  const wrapped = { sendCommand: (args) => cluster.sendCommand(args[1], false, args) };

  const stores = [cluster, io, wrapped].map((client) => redisStore(client));
  for (const id of 'abcdefgh') {
    const answers = await Promise.all(stores.map((store) => store.spend(id, 60_000)));
    expect(answers.sort()).toEqual([false, false, true]);
  }
  for (const table of 'abcdefgh') {
    const swapping = stores
      .slice(0, 2)
      .map((store) => store.swap(`table-${table}`, [{ name: 'x', before: null, after: 'y' }]));
    expect((await Promise.all(swapping)).sort()).toEqual([false, true]);
    for (const store of stores)
      expect(await store.read(`table-${table}`, ['x', 'z'])).toEqual(['y', null]);
  }
  for (const { client } of nodes) {
    expect(await client.dbsize()).toBeGreaterThan(0);
    await client.config('SET', 'maxmemory-policy', 'allkeys-lru');
    for (const each of [cluster, io]) await expect(spend(each)).rejects.toThrow('through eviction');
    await client.config('SET', 'maxmemory-policy', 'noeviction');
  }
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
  freezeClocks(Date.now());
  const token = await tokenFor(origin);
  await admin.config('RESETSTAT');
  relay.loseReply = true;
  expect(await origin.redeem(token)).toEqual({ ok: true });
  expect(await admin.info('commandstats')).toMatch('cmdstat_set:calls=2');
  expect(await origin.redeem(token)).toEqual(refused('spent'));
});

test.each(NAMES.slice(0, 2))('%s sends a binding again, and it counts once', async (name) => {
  const relay = await startRelay();
  const store = redisStore(await CLIENTS[name]({}, relay.url));
  function swap(table, changes) {
    relay.loseReply = true;
    return store.swap(table, changes);
  }
  const { enrol, listRevoked } = openIssuer({ store: { read: store.read, swap } });
  for (const n of [1, 2]) {
    expect(await enrol('ann', n)).toBe('issued');
    await openIssuer({ store }).issuer.revoke('ann');
  }
  expect(await listRevoked()).toEqual([1, 2]);
});

test.each(NAMES)(
  '%s: a token is refused at once in an outage, and is good after it',
  async (name) => {
    const relay = await startRelay();
    const client = await CLIENTS[name]({}, relay.url);
    const event = (type) => new Promise((resolve) => client.once(type, resolve));
    const token = await tokenFor(originOn(client));
    relay.down = true;
    relay.cut();
    await event('reconnecting');
    const verdict = await originOn(client).redeem(token);
    expect(verdict).toMatchObject(refused('store-failed'));
    expect(verdict.cause.message).toMatch('the Redis client is not ready');
    relay.down = false;
    await event('ready');
    expect(await originOn(client).redeem(token)).toEqual({ ok: true });
  },
);
