/** Which holders an issuer binds to an account, on each kind of store. */

import { describe, expect, test, vi } from 'vitest';
import { memoryStore } from 'zkdilithium/privacy-pass';
import {
  memoryWallet,
  obtainCredential,
  UnlinkableIssuer,
} from 'zkdilithium/privacy-pass/unlinkable';
import { silenceErrors } from '../guarded-sites.js';
import {
  freezeClocks,
  HOUR,
  key,
  keyOf,
  MEMBER,
  otherKey,
  outcomeOf,
  SECOND,
} from '../unlinkable-support.js';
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
  const open = (options = {}) => openIssuer({ store: openStore(kind), ...options });

  test('an account has one holder under all keys, and renews it as often as it likes', async () => {
    const { enrol } = open({ keys: [key, otherKey] });
    for (const under of [key, otherKey, key]) expect(await enrol('ann', 1, under)).toBe('issued');
    for (const under of [key, otherKey]) expect(await enrol('ann', 2, under)).toBe('device-limit');
    expect(await enrol('bob', 2)).toBe('issued');
  });

  test('of eight holders at once, as many are bound as there are devices', async () => {
    const { enrol } = open({ devices: 3 });
    const outcomes = await Promise.all([1, 2, 3, 4, 5, 6, 7, 8].map((n) => enrol('ann', n)));
    expect(outcomes.sort()).toEqual([...Array(5).fill('device-limit'), ...Array(3).fill('issued')]);
  });

  test("a handle is one holder's of one account, even once it is revoked", async () => {
    const { issuer, enrol } = open({ devices: 2 });
    await enrol('ann', 1);
    const twin = makeHolder(1, 1);
    const tryOthers = () => Promise.all([enrol('bob', 1), enrol('bob', twin), enrol('ann', twin)]);
    expect(await tryOthers()).toEqual(Array(3).fill('holder-taken'));
    await issuer.revoke('ann');
    expect(await tryOthers()).toEqual(Array(3).fill('holder-taken'));
  });

  test("revoke lists all of an account's holders for good, and it may enrol anew", async () => {
    const { issuer, enrol, listRevoked } = open({ devices: 2, keys: [key, otherKey] });
    for (const [account, n] of [
      ['ann', 1],
      ['ann', 2],
      ['bob', 3],
    ])
      await enrol(account, n);
    expect([await issuer.revoke('ann'), await issuer.revoke('ann')]).toEqual([2, 0]);
    expect(await issuer.revoke('nobody')).toBe(0);
    expect(await enrol('ann', 4)).toBe('issued');
    expect([await enrol('ann', 1), await enrol('ann', 2, otherKey)]).toEqual([
      'revoked',
      'revoked',
    ]);
    expect(await enrol('bob', 3)).toBe('issued');
    for (const under of [key, otherKey]) expect(await listRevoked(under)).toEqual([1, 2]);
  });

  test('an account gets one more new holder in a day than it has devices', async () => {
    freezeClocks();
    const { issuer, enrol, post } = open();
    for (const n of [1, 2]) {
      expect(await enrol('ann', n)).toBe('issued');
      await issuer.revoke('ann');
      vi.advanceTimersByTime(HOUR);
    }
    const { status, headers } = await post('/token-request', { 'x-account': 'ann' }, 3);
    expect([status, headers.get('retry-after')]).toEqual([429, String(22 * 3600)]);
    vi.advanceTimersByTime(22 * HOUR - SECOND);
    expect(await enrol('ann', 3)).toBe('enrolment-limit');
    vi.advanceTimersByTime(SECOND);
    expect(await enrol('ann', 3)).toBe('issued');
  });

  test('a place frees itself when its last credential expires', async () => {
    freezeClocks();
    const attributes = vi.fn(expireAfter(1)).mockImplementationOnce(expireAfter(5));
    const { issuer, enrol, listRevoked } = open({ attributes });
    for (const _ of ['for five days', 'for one']) await enrol('ann', 1);
    vi.advanceTimersByTime(6 * DAY - SECOND);
    expect(await enrol('ann', 2)).toBe('device-limit');
    vi.advanceTimersByTime(SECOND);
    expect([await enrol('ann', 2), await enrol('ann', 1)]).toEqual(['issued', 'device-limit']);
    // An origin whose window began yesterday still takes the first.
    await issuer.revoke('ann');
    expect(await listRevoked()).toEqual([1, 2]);
  });

  test('a credential with no expires holds its place for as long as its key is in use', async () => {
    freezeClocks();
    const { issuer, enrol } = open({ keys: [key, undatedKey], attributes: expireAfter(1) });
    await enrol('ann', 1, undatedKey);
    vi.advanceTimersByTime(1000 * DAY);
    expect(await enrol('ann', 2)).toBe('device-limit');
    issuer.setKeys([key]);
    expect(await enrol('ann', 2)).toBe('issued');
  });

  test('a refusal by the hook, or a failure, uses up no place', async () => {
    silenceErrors();
    const attributes = vi
      .fn(() => MEMBER)
      .mockReturnValueOnce(false)
      .mockReturnValueOnce({});
    const { enrol } = open({ attributes });
    for (const [n, outcome] of ['403', '503', 'issued'].entries()) {
      expect(await enrol('ann', n)).toBe(outcome);
    }
  });

  test.each([
    ['a new holder', 2, 'overtaken'],
    ['a renewal', 1, 'revoked'],
  ])('%s that an expulsion overtakes gets nothing', async (_, n, outcome) => {
    const attributes = vi.fn(() => MEMBER);
    const { issuer, enrol } = open({ attributes, devices: 2 });
    await enrol('ann', 1);
    attributes.mockImplementationOnce(() => issuer.revoke('ann').then(() => MEMBER));
    expect(await enrol('ann', n)).toBe(outcome);
  });

  test('accounts are any text, and issuers of two names share none', async () => {
    const store = openStore(kind);
    const accounts = ['__proto__', 'a b', 'A b', '"\\\0', 'é', 'e\u0301', 'x'.repeat(1024)];
    const [first, second] = ['a.example', 'b.example'].map((name) =>
      openIssuer({ name, store, account: ({ headers }) => accounts[headers.get('x-account')] }),
    );
    for (const at of accounts.keys()) expect(await first.enrol(at, at + 1)).toBe('issued');
    expect(await second.enrol(0, 2)).toBe('issued');
    for (const account of accounts) expect(await first.issuer.revoke(account)).toBe(1);
    expect(await second.listRevoked()).toEqual([]);
  });

  describe('holders that were kept elsewhere', () => {
    const row = (account, n, more = {}) => ({ account, holder: makeHolder(n), ...more });

    test('take their places, renew, and can be revoked', async () => {
      const { issuer, enrol, listRevoked } = open();
      const holder = makeHolder(2).toString('base64url');
      await issuer.loadHolders([row('ann', 1), { account: 'ann', holder }, row('bob', 3)]);
      const outcomes = [await enrol('ann', 2), await enrol('ann', 4), await enrol('cat', 3)];
      expect(outcomes).toEqual(['issued', 'device-limit', 'holder-taken']);
      expect(await issuer.revoke('ann')).toBe(2);
      expect(await listRevoked()).toEqual([1, 2]);
    });

    test('are never reinstated by loading, and fall under an earlier revocation', async () => {
      const { issuer, enrol, listRevoked } = open();
      await issuer.loadHolders([row('ann', 1), row('bob', 3, { revoked: true }), row('bob', 4)]);
      await issuer.revoke('ann');
      await issuer.loadHolders([row('ann', 1), row('ann', 2), row('bob', 3)]);
      expect(await listRevoked()).toEqual([1, 2, 3]);
      const outcomes = [await enrol('ann', 2), await enrol('bob', 3), await enrol('bob', 4)];
      expect(outcomes).toEqual(['revoked', 'revoked', 'issued']);
    });

    test('free their places after the expires that they are given', async () => {
      freezeClocks();
      const { issuer, enrol } = open();
      await issuer.loadHolders([
        row('ann', 1, { expires: '2029-12-31' }),
        row('bob', 2, { expires: '2030-01-01' }),
      ]);
      expect([await enrol('ann', 3), await enrol('bob', 4)]).toEqual(['issued', 'device-limit']);
    });

    test('load in many batches, but for those that another account has', async () => {
      const { issuer, fetchList } = open();
      const rows = Array.from({ length: 1100 }, (_, n) => row(`m-${n}`, n, { revoked: true }));
      await expect(issuer.loadHolders([row('ann', 7), ...rows])).rejects.toThrow(
        /another has holders\[8\]\. The rest are loaded$/,
      );
      const list = await fetchList();
      expect([list.size, list.has(makeHolder(7))]).toEqual([1099, false]);
    });
  });
});

test.each([
  [{ holder: 'AAAA' }, /^holders\[1\].holder must be the 48 characters/],
  [{ account: 7 }, /^holders\[1\].account must be a string/],
  [{ expires: '1/2/2030' }, /^holders\[1\].expires must be/],
  [{ revoked: 'no' }, /^holders\[1\].revoked must be/],
])('one bad holder, %j, loads none', async (flaw, message) => {
  const { issuer } = openIssuer();
  const good = { account: 'ann', holder: makeHolder(1) };
  await expect(issuer.loadHolders([good, { ...good, ...flaw }])).rejects.toThrow(message);
  expect(await issuer.revoke('ann')).toBe(0);
});

test('during a change of schema each key takes its own attributes, and a typo is reported', async () => {
  silenceErrors();
  const wider = keyOf(1, { born: 'date', branch: 'integer' });
  const attributes = vi.fn(() => ({ ...MEMBER, branch: 5 }));
  const { issuer, enrol, post } = openIssuer({
    keys: [wider, key],
    attributes,
    account: () => 'ann',
    devices: 2,
  });
  const options = { wallet: memoryWallet(), fetch: issuer.fetch };
  expect(await obtainCredential(issuer.name, options)).toEqual({ born: MEMBER.born, branch: 5 });
  expect(await enrol('ann', 1, key)).toBe('issued');
  attributes.mockReturnValue({ ...MEMBER, brunch: 5 });
  expect(await outcomeOf(await post('/token-request', {}, 1))).toMatch(/^503 .*brunch/);
});

test.each([
  [/^403 /, () => false],
  [/^403 /, () => undefined],
  [/^403 /, () => ''],
  [/^401 sign in$/, () => new Response('sign in', { status: 401 })],
  [/^500 the account hook failed$/, () => 1041],
  [/^500 the account hook failed$/, () => true],
  [/^500 the account hook failed$/, () => 'x'.repeat(1025)],
  [/^500 the account hook failed$/, () => Promise.reject(new Error('private'))],
])('the account hook decides: %s, case %#', async (expected, account) => {
  const [log, attributes] = [silenceErrors(), vi.fn(() => MEMBER)];
  const outcome = await outcomeOf(
    await openIssuer({ account, attributes }).post('/token-request', {}, 1),
  );
  expect(outcome).toMatch(expected);
  expect(log).toHaveBeenCalledTimes(outcome.startsWith('5') ? 1 : 0);
  expect(attributes).not.toHaveBeenCalled();
});

test.each([
  ['throws', { swap: () => Promise.reject(new Error('private')) }, 'private'],
  ['gives no boolean', { swap: () => 'OK' }, 'must give true or false'],
  ['never swaps', { swap: () => false }, 'times in a row'],
  ['reads too little', { read: () => [] }, 'a string or null for each name'],
  [
    'is of a later release',
    { read: (_, names) => names.map(() => '{"version":2}') },
    'later release',
  ],
])('a store that %s gives no credential, and revokes nobody in silence', async (_, flaw, cause) => {
  silenceErrors();
  const { issuer, post } = openIssuer({ store: { ...memoryStore(), ...flaw } });
  const response = await post('/token-request', { 'x-account': 'ann' }, 1);
  expect(await outcomeOf(response)).toBe("503 the issuer's store failed");
  await expect(issuer.revoke('ann')).rejects.toThrow(cause);
});

test('a program of 0.1.0 is told what to write', () => {
  const options = { name: 'issuer.example', keys: [key], attributes: () => MEMBER };
  expect(() => new UnlinkableIssuer(options)).toThrow(
    /^options.store is required.*store: sqliteStore\(db\), account: \(request\) =>.*loadHolders/,
  );
});

test.each([
  [{ account: undefined }, /^options.account is required/],
  [{ store: { spend: () => true } }, /^options.store.read must be a function/],
  [{ devices: 0 }, /^options.devices must be/],
  [{ devices: 101 }, /^options.devices must be/],
  [{ listLifetime: 1 }, /^options.listLifetime must be/],
])('the options %j are refused', (options, message) => {
  expect(() => openIssuer(options)).toThrow(message);
});

test('revoke refuses an account that is no string', async () => {
  await expect(openIssuer().issuer.revoke(1041)).rejects.toThrow(/^account must be a string/);
});
