import { expect, test, vi } from 'vitest';
import { silenceErrors } from '../guarded-sites.js';
import { freezeClocks, outcomeOf } from '../unlinkable-support.js';
import { DAY, makeHolder, openIssuer } from './support.js';

test('a list has 100,000 entries, and past that none is served and none is lost', async () => {
  freezeClocks();
  const log = silenceErrors();
  const { issuer, enrol, fetchList, locateList, send } = openIssuer();
  await issuer.loadHolders(
    Array.from({ length: 100_000 }, (_, n) => ({
      account: `m-${n}`,
      holder: makeHolder(n + 2),
      expires: '2030-01-01',
      revoked: true,
    })),
  );
  expect((await fetchList()).size).toBe(100_000);
  await enrol('ann', 1);
  await expect(issuer.revoke('ann')).rejects.toThrow(/100001 entries.*Every revocation is stored/);
  for (const _ of ['logged', 'not logged again']) {
    expect(await outcomeOf(await send(await locateList()))).toMatch(/^503 .*may have 100000$/);
  }
  expect(log).toHaveBeenCalledOnce();
  vi.advanceTimersByTime(3 * DAY);
  const list = await fetchList();
  expect([list.size, list.has(makeHolder(1))]).toEqual([1, true]);
}, 300_000);
