import { fileURLToPath } from 'node:url';
import { createClient, RESP_TYPES } from 'redis';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { redisStore } from 'zkdilithium/privacy-pass';
import { encodeAuthorization } from 'zkdilithium/privacy-pass/linkable';
import { toHex } from '../support/vectors.js';
import { start, startRedis } from './processes.js';
import { key, newOrigin, padded, refused, seedOf, tokenFor } from './support.js';

const secret = seedOf(9);
let redis: Awaited<ReturnType<typeof startRedis>>;
let client: ReturnType<typeof createClient>;

const connect = (url) =>
  createClient({ url })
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

test('a token costs one SET, and its record outlasts its challenge by five minutes', async () => {
  const origin = originOn(client, { maxAge: 1000 });
  const token = await tokenFor(origin);
  await client.configResetStat();
  expect(await origin.redeem(token)).toEqual({ ok: true });
  const commands = (await client.info('commandstats')).match(/cmdstat_(?!config)\w+:calls=\d+/g);
  expect(commands).toEqual(['cmdstat_set:calls=1']);
  const ttl = await client.pTTL(`zkdilithium:spent:${padded(token.subarray(2, 34))}`);
  expect(ttl).toBeGreaterThan(1_200_000);
  expect(ttl).toBeLessThanOrEqual(2_300_000);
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
  for (const reply of [undefined, true, 1, 'QUEUED', {}]) {
    const origin = originOn({ sendCommand: async () => reply });
    expect(await origin.redeem(await tokenFor(origin))).toMatchObject(refused('store-failed'));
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
  failing.child.kill('SIGSTOP');
  expect(await causeOfRefusal(50)).toBe('the store gave no answer in 50 ms');
  await failing.stop();
  await causeOfRefusal(50);
});
