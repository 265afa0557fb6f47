/**
 * The store in Redis. The control after a crash is that a token which was not spent is accepted.
 */

import { fileURLToPath } from 'node:url';
import { createClient, RESP_TYPES } from 'redis';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { redisStore } from 'zkdilithium/privacy-pass';
import { encodeAuthorization } from 'zkdilithium/privacy-pass/linkable';
import { toHex } from '../support/vectors.js';
import { start, startRedis } from './processes.js';
import { key, newOrigin, padded, refused, seedOf, tokenFor } from './support.js';
import { freezeClocks, HOUR } from './unlinkable-support.js';

const RISKS = ['restart', 'eviction'];
const secret = seedOf(9);
let redis: Awaited<ReturnType<typeof startRedis>>;
let client: ReturnType<typeof createClient>;

const connect = (url, options = {}) =>
  createClient({ url, ...options })
    .on('error', () => {})
    .connect();
const originOn = (redisClient, options = {}) =>
  newOrigin({ store: redisStore(redisClient), secret, storeTimeout: 60_000, ...options });

beforeAll(async () => {
  redis = await startRedis();
  client = await connect(redis.url);
});
beforeEach(async () => void (await client.flushAll()));
afterAll(async () => {
  client?.destroy();
  await redis?.stop();
});

async function originProcess() {
  const script = fileURLToPath(new URL('origin-process.mjs', import.meta.url));
  const args = [script, redis.url, toHex(key.verifyingKey.toBytes()), toHex(secret)];
  const { match, stop } = await start(process.execPath, args, /port (\d+)\./);
  onTestFinished(stop);
  return async (token) => {
    const headers = { authorization: encodeAuthorization(token) };
    return (await fetch(`http://127.0.0.1:${match[1]}`, { headers })).text();
  };
}

test('two origin processes, raced with one token, accept it once', async () => {
  const origins = await Promise.all([originProcess(), originProcess()]);
  const race = async (requests) => {
    const token = await tokenFor(originOn(client));
    const answers = Array.from({ length: requests }, (_, i) => origins[i % 2](token));
    const once = ['accepted', ...Array(requests - 1).fill('spent')];
    expect((await Promise.all(answers)).sort()).toEqual(once);
  };
  await race(100);
  for (let round = 0; round < 100; round++) await race(2);
  for (const present of origins) {
    expect(await present(await tokenFor(originOn(client)))).toBe('accepted');
  }
});

test('a token costs one SET, and its record outlasts its challenge by ten minutes', async () => {
  const origin = originOn(client, { maxAge: 1000 });
  freezeClocks(Date.now());
  const token = await tokenFor(origin);
  await client.configResetStat();
  expect(await origin.redeem(token)).toEqual({ ok: true });
  const commands = (await client.info('commandstats')).match(/cmdstat_(?!config)\w+:calls=\d+/g);
  expect(commands).toEqual(['cmdstat_set:calls=1']);
  const ttl = await client.pTTL(`zkdilithium:spent:${padded(token.subarray(2, 34))}`);
  expect(ttl).toBeGreaterThan(1_500_000);
  expect(ttl).toBeLessThanOrEqual(2_600_000);
});

const wrongCall = () => Promise.resolve('OK');

test.each([
  ['node-redis', () => client],
  ['node-redis with buffers', () => client.withTypeMapping({ [RESP_TYPES.SIMPLE_STRING]: Buffer })],
])('%s: a token stays spent when the origin restarts', async (_, clientOf) => {
  const token = await tokenFor(originOn(clientOf()));
  expect(await originOn(clientOf()).redeem(token)).toEqual({ ok: true });
  expect(await originOn(clientOf()).redeem(token)).toEqual(refused('spent'));
});

test('the prefix starts each key', async () => {
  await redisStore(client, { prefix: 'shop:' }).spend('id', 60_000);
  expect(await client.keys('*')).toEqual(['shop:id']);
});

test('a client of another shape is refused, and so is a reply that is neither OK nor null', async () => {
  for (const bad of [{ set: wrongCall }, createClient, Promise.resolve(client), 'redis://', null]) {
    expect(() => redisStore(bad)).toThrow(/^client must be an object with call/);
  }
  expect(() => redisStore(client, { prefix: 1 })).toThrow(/^options.prefix must be a string/);
  expect(() => redisStore(client, { acceptRisks: ['all'] })).toThrow(
    "options.acceptRisks[0] must be 'restart' or 'eviction'",
  );
  for (const reply of [undefined, true, 1, 'QUEUED', {}]) {
    const store = redisStore({ sendCommand: async () => reply }, { acceptRisks: RISKS });
    await expect(store.spend('id', 1)).rejects.toThrow('neither OK nor null');
  }
});

test('a Redis that is full, then hangs, then is gone, gets the token refused', async () => {
  const failing = await startRedis();
  onTestFinished(failing.stop);
  const own = await connect(failing.url);
  onTestFinished(() => own.destroy());
  const causeOfRefusal = async (storeTimeout) => {
    const origin = originOn(own, { storeTimeout });
    const verdict = await origin.redeem(await tokenFor(origin));
    expect(verdict).toMatchObject(refused('store-failed'));
    return verdict.cause.message;
  };
  await own.configSet('maxmemory', '1');
  expect(await causeOfRefusal(60_000)).toMatch(/^OOM/);
  await own.configSet('maxmemory', '0');
  failing.pause();
  expect(await causeOfRefusal(50)).toBe('the store gave no answer in 50 ms');
  await failing.stop();
  await causeOfRefusal(50);
});

async function startOwn(...settings) {
  const server = await startRedis(...settings);
  onTestFinished(server.stop);
  const own = await connect(server.url);
  onTestFinished(() => own.destroy());
  return { server, own };
}

test('a Redis that may lose records is not used, until it is set right or the risk is named', async () => {
  const { own } = await startOwn('--appendonly', 'no', '--maxmemory-policy', 'volatile-lru');
  const spend = (acceptRisks?) => redisStore(own, { acceptRisks }).spend('id', HOUR);
  const origin = originOn(own);
  await expect(origin.ready()).rejects.toThrow(
    /Set "appendonly yes" and "maxmemory-policy noeviction" .* acceptRisks: \['restart', 'eviction'\]/,
  );
  await expect(spend(['restart'])).rejects.toThrow('through eviction. Set "maxmemory-policy');
  await expect(spend(['eviction'])).rejects.toThrow('through restart. Set "appendonly yes" in');
  expect(await own.keys('*')).toEqual([]);
  expect(await spend(RISKS)).toBe(true);
  await own.configSet({ appendonly: 'yes', 'maxmemory-policy': 'noeviction' });
  expect(await origin.redeem(await tokenFor(origin))).toEqual({ ok: true });
});

test('a hosted Redis may bar CONFIG, and one that bars INFO needs its risks named', async () => {
  const login = async (username, ...rules) => {
    await client.aclSetUser(username, ['on', '>password', '~*', '+@all', ...rules]);
    const user = await connect(redis.url, { username, password: 'password' });
    onTestFinished(() => user.destroy());
    return user;
  };
  expect(await redisStore(await login('hosted', '-config')).spend('a', HOUR)).toBe(true);
  const blind = await login('blind', '-info');
  await expect(redisStore(blind).spend('b', HOUR)).rejects.toThrow(/refuses INFO.*acceptRisks/);
  expect(await redisStore(blind, { acceptRisks: RISKS }).spend('b', HOUR)).toBe(true);
});

test('a token stays spent when Redis is killed, and one that was not is still good', async () => {
  const { server, own } = await startOwn();
  const start = () => originOn(own, { secret: undefined });
  const [spent, unspent] = [await tokenFor(start()), await tokenFor(start())];
  expect(await start().redeem(spent)).toEqual({ ok: true });
  const back = new Promise((resolve) => own.once('ready', resolve));
  await server.crash();
  await back;
  expect(await start().redeem(spent)).toEqual(refused('spent'));
  expect(await start().redeem(unspent)).toEqual({ ok: true });
});

test('a process that starts a day ahead makes records that last until that day is over', async () => {
  freezeClocks(Date.now() + 24 * HOUR);
  await redisStore(client).spend('id', HOUR);
  expect(await client.pTTL('zkdilithium:spent:id')).toBeGreaterThan(24.5 * HOUR);
});
