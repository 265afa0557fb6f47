/** The revocation lists that an issuer serves. */

import { describe, expect, test, vi } from 'vitest';
import { memoryStore } from 'zkdilithium/privacy-pass';
import { silenceErrors } from '../guarded-sites.js';
import { freezeClocks, HOUR, key, MINUTE, otherKey, SECOND } from '../unlinkable-support.js';
import {
  DAY,
  expireAfter,
  makeHolder,
  openIssuer,
  prepareStores,
  STORE_KINDS,
  undatedKey,
} from './support.js';

const openStore = prepareStores();

describe.each(STORE_KINDS)('on %s', (kind) => {
  test('a list lasts an hour, and is signed anew every five minutes', async () => {
    freezeClocks();
    const { fetchList } = openIssuer({ store: openStore(kind) });
    const first = await fetchList();
    expect([first.size, +first.issued, +first.expires]).toEqual([0, Date.now(), Date.now() + HOUR]);
    vi.advanceTimersByTime(5 * MINUTE - SECOND);
    expect((await fetchList()).toBytes()).toEqual(first.toBytes());
    vi.advanceTimersByTime(SECOND);
    expect(+(await fetchList()).expires).toBe(Date.now() + HOUR);
  });

  test('a holder leaves a list once no origin takes its credentials, unless the key has no expires', async () => {
    freezeClocks();
    const options = { store: openStore(kind), keys: [key, undatedKey], attributes: expireAfter(2) };
    const { issuer, enrol, listRevoked } = openIssuer(options);
    for (const under of options.keys) await enrol('ann', 1, under);
    await issuer.revoke('ann');
    // It is good through its third day, and a window that begins then may last for one more.
    vi.advanceTimersByTime(4 * DAY);
    expect(await listRevoked()).toEqual([1]);
    vi.advanceTimersByTime(HOUR);
    expect([await listRevoked(), await listRevoked(undatedKey)]).toEqual([[], [1]]);
    expect(await enrol('ann', 1)).toBe('revoked');
  });

  test('two issuers give the same bytes, and no later list looks older, whatever their clocks do', async () => {
    freezeClocks();
    const options = { store: openStore(kind), attributes: expireAfter(2) };
    const both = [openIssuer(options), openIssuer(options)];
    let last = await both[0].fetchList();
    for (const [at, step] of [0, 0, SECOND, -10 * SECOND, MINUTE, -HOUR, 2 * HOUR].entries()) {
      vi.setSystemTime(Date.now() + step);
      await both[at % 2].enrol(`m-${at}`, at);
      await both[1 - (at % 2)].issuer.revoke(`m-${at}`);
      const [one, other] = await Promise.all(both.map(({ fetchList }) => fetchList()));
      expect(one.toBytes()).toEqual(other.toBytes());
      expect(one.size).toBe(at + 1);
      expect(+one.issued).toBeGreaterThanOrEqual(+last.issued);
      expect(+one.expires).toBeGreaterThan(Date.now());
      last = one;
    }
  });
});

test('entries that a clock which was ahead took for expired come back', async () => {
  freezeClocks();
  const { issuer, enrol, listRevoked } = openIssuer({ attributes: expireAfter(2) });
  await enrol('ann', 1);
  await issuer.revoke('ann');
  vi.setSystemTime(Date.now() + 30 * DAY);
  expect(await listRevoked()).toEqual([]);
  vi.setSystemTime(Date.now() - 30 * DAY);
  expect(await listRevoked()).toEqual([1]);
});

test('a new key lists those who were revoked before it, and a removed key has no list', async () => {
  const { issuer, enrol, listRevoked, locateList, send } = openIssuer({ basePath: '/api/pp' });
  await enrol('ann', 1);
  await issuer.revoke('ann');
  const path = await locateList();
  expect(path).toMatch(/^\/api\/pp\/token-revocations\//);
  issuer.setKeys([otherKey]);
  expect(await listRevoked(otherKey)).toEqual([1]);
  expect((await issuer.revocationLists()).map((list) => list.has(makeHolder(1)))).toEqual([true]);
  expect((await send(path)).status).toBe(404);
});

test('a cache must ask each time, and asking costs one read and no signature', async () => {
  freezeClocks();
  const store = memoryStore();
  const { issuer, enrol, locateList, send } = openIssuer({ store, listLifetime: 600 });
  const path = await locateList();
  const { headers } = await send(path);
  expect(Object.fromEntries(headers)).toMatchObject({
    'content-type': 'application/private-token-revocations',
    'cache-control': 'no-cache',
  });
  const revalidate = async () =>
    (await send(path, { headers: { 'if-none-match': headers.get('etag') } })).status;
  const [read, swap] = [vi.spyOn(store, 'read'), vi.spyOn(store, 'swap')];
  expect(await revalidate()).toBe(304);
  expect([read.mock.calls.length, swap.mock.calls.length]).toEqual([1, 0]);
  await enrol('ann', 1);
  await issuer.revoke('ann');
  expect(await revalidate()).toBe(200);
  expect(+(await issuer.revocationLists())[0].expires).toBe(Date.now() + 10 * MINUTE);
  expect((await send(path, { method: 'POST' })).status).toBe(405);
});

test('while its store is down, an issuer serves no list', async () => {
  silenceErrors();
  const store = memoryStore();
  const { locateList, send } = openIssuer({ store });
  const path = await locateList();
  expect((await send(path)).status).toBe(200);
  vi.spyOn(store, 'read').mockRejectedValueOnce(new Error('down'));
  expect([(await send(path)).status, (await send(path)).status]).toEqual([503, 200]);
});
