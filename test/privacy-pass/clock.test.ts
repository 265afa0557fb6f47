/**
 * An origin whose system clock is a day ahead for a moment. The control is that a token which was not
 * spent is accepted afterwards.
 */

import { describe, expect, test, vi } from 'vitest';
import { memoryStore, sqliteStore } from 'zkdilithium/privacy-pass';
import { openDatabase, temporaryDatabasePath } from '../support/sqlite.js';
import { newOrigin, padded, refused, seedOf, silenceErrors, tokenFor } from './support.js';
import { ADULT, freezeClocks, HOUR, MINUTE, posting, SHOP, world } from './unlinkable-support.js';

const DAY = 24 * HOUR;
const OK = { ok: true };

/** A store of the user's own, which drops each record as early as its clock allows. */
function createOwnStore(readClock) {
  const expiries = new Map();
  function spend(id, ttl) {
    for (const [old, expiry] of expiries) if (expiry <= readClock()) expiries.delete(old);
    return !expiries.has(id) && Boolean(expiries.set(id, readClock() + ttl));
  }
  return { store: { spend }, secret: seedOf(9) };
}

async function shiftClock(by, action) {
  vi.setSystemTime(Date.now() + by);
  const result = await action();
  vi.setSystemTime(Date.now() - by);
  return result;
}

/** Mints a token and spends it. */
async function spendNew(origin) {
  const token = await tokenFor(origin);
  expect(await origin.redeem(token)).toEqual(OK);
  return token;
}

/** Trades a token for a pass, and gives a function that presents that. */
async function buyPass(route, token) {
  const pass = padded(new Uint8Array(await (await route(posting(token))).arrayBuffer()));
  const headers = { authorization: `PrivateToken pass="${pass}"` };
  return async () => (await route(new Request(SHOP, { headers }))).status;
}

describe.each([
  ['in memory', () => ({ store: memoryStore() }), false],
  ['in SQLite', () => ({ store: sqliteStore(openDatabase()) }), false],
  ['in a store on the same clock', () => createOwnStore(() => Date.now()), true],
  ['in a store with a clock of its own', () => createOwnStore(() => performance.now()), true],
])('with records %s', (_, open, pauses) => {
  test('linkable service is back within a window, and no token counts twice', async () => {
    freezeClocks();
    const log = silenceErrors();
    const storage = open();
    const [origin, peer] = [newOrigin(storage), newOrigin(storage)];
    const before = await spendNew(origin);
    vi.advanceTimersByTime(MINUTE);
    const during = await shiftClock(DAY, () => spendNew(origin));

    const replay = await origin.redeem(before);
    expect(replay.reason).toBe(pauses ? 'store-failed' : 'spent');
    if (pauses) {
      expect(replay.cause.message).toMatch('refused until 2030-01-01T00:05:00.000Z');
      vi.advanceTimersByTime(4 * MINUTE);
      expect(await origin.redeem(before)).toEqual(refused('unknown-challenge'));
    }
    expect(await origin.redeem(await tokenFor(peer))).toEqual(OK);
    expect(await peer.redeem(await tokenFor(origin))).toEqual(OK);
    expect(log).toHaveBeenCalledExactlyOnceWith(expect.stringMatching('clock was 86400 s ahead'));

    // The window of the leap comes for real.
    vi.advanceTimersByTime(Date.UTC(2030, 0, 2, 0, 1) - Date.now());
    await spendNew(origin);
    for (const each of [origin, peer]) expect(await each.redeem(during)).toEqual(refused('spent'));
  });

  test('unlinkable service is too, and no tag or pass counts twice', async () => {
    freezeClocks();
    silenceErrors();
    const { origin, hosts, token, visit } = world({ origin: { ...open(), window: 60 } });
    const route = hosts['shop.example'];
    const before = await token();
    const enter = await buyPass(route, before);
    expect(await enter()).toBe(200);
    expect((await shiftClock(DAY, () => visit())).status).toBe(200);

    expect((await origin.redeem(before, ADULT)).reason).toBe(pauses ? 'store-failed' : 'spent');
    expect(await enter()).toBe(pauses ? 503 : 401);
    vi.advanceTimersByTime(MINUTE);
    expect((await origin.redeem(before, ADULT)).reason).toBe(
      pauses ? 'unknown-challenge' : 'spent',
    );
    expect(await enter()).toBe(401);
    expect((await visit()).status).toBe(200);
  });
});

test("a pass from the leap does not gain a day's life", async () => {
  freezeClocks();
  silenceErrors();
  const { hosts, token } = world({
    route: { ...ADULT, passLifetime: 600 },
    client: {
      allow: {
        'shop.example': { ...ADULT, limit: 3, window: 3600, maxRevoked: 0, passLifetime: 600 },
      },
    },
  });
  const buy = async () => buyPass(hosts['shop.example'], await token());
  const before = await buy();
  const during = await shiftClock(DAY, buy);
  expect([await before(), await during()]).toEqual([200, 401]);
});

test('the very first request may be the one that is ahead', async () => {
  freezeClocks();
  silenceErrors();
  const store = memoryStore();
  const origin = newOrigin({ store });
  await shiftClock(DAY, () => spendNew(origin));
  expect(await origin.redeem(await tokenFor(newOrigin({ store })))).toEqual(OK);
});

test('a clock that is a day behind for a moment is reported, and revives nothing', async () => {
  freezeClocks();
  const log = silenceErrors();
  const origin = newOrigin();
  const old = await spendNew(origin);
  vi.advanceTimersByTime(DAY);
  await spendNew(origin);
  expect(await shiftClock(-DAY, () => origin.redeem(old))).toEqual(refused('unknown-challenge'));
  expect(log).toHaveBeenCalledExactlyOnceWith(expect.stringMatching('fallen 86400 s behind'));
  await spendNew(origin);
});

test('a machine that wakes from sleep follows its clock at once, and in silence', async () => {
  freezeClocks();
  const log = silenceErrors();
  const origin = newOrigin();
  const old = await tokenFor(origin);
  vi.setSystemTime(Date.now() + 8 * HOUR);
  expect(await origin.redeem(old)).toEqual(refused('unknown-challenge'));
  await spendNew(origin);
  expect(log).not.toHaveBeenCalled();
});

test('SQLite knows what a process pruned that started during the leap', async () => {
  freezeClocks();
  const path = temporaryDatabasePath();
  const start = () => newOrigin({ store: sqliteStore(openDatabase(path)) });
  const origin = start();
  const before = await spendNew(origin);
  await shiftClock(DAY, () => spendNew(start()));
  const replay = await origin.redeem(before);
  expect(replay).toMatchObject(refused('store-failed'));
  expect(replay.cause.message).toMatch('have been pruned: the system clock was ahead');
  vi.advanceTimersByTime(5 * MINUTE);
  await spendNew(origin);
});
