/**
 * Version 1 of the stores' records keeps opening. In each fixture, release 0.2.0 enrolled Ann with the
 * wallet of 0.1.0, revoked Bob's holder 2 and gave Cy a code. Then its origins took a linkable token
 * and the last visit of Ann's wallet, each with a secret that the store holds.
 */

import { describe, expect, test } from 'vitest';
import { sqliteStore } from 'zkdilithium/privacy-pass';
import { memoryWallet } from 'zkdilithium/privacy-pass/unlinkable';
import { openIssuer } from '../privacy-pass/members/support.js';
import { newOrigin, refused } from '../privacy-pass/support.js';
import { freezeClocks, outcomeOf, world } from '../privacy-pass/unlinkable-support.js';
import { openDatabase } from '../support/sqlite.js';
import { readFixture } from './fixtures.js';
import { restoreRedis } from './redis.js';

const RESTORERS = {
  sqlite: () => sqliteStore(openDatabase().exec(readFixture('0.2.0/sqlite.sql'))),
  redis: () => restoreRedis(JSON.parse(readFixture('0.2.0/redis.json'))),
};

/** Ann's wallet as it was before that visit, at an origin that reads the issuer's list. */
async function visitAgain(store, issuer) {
  const wallet = memoryWallet();
  await wallet.update(() => readFixture('0.1.0/wallet.txt'));
  const lists = { revocation: undefined, issuerUrl: 'https://issuer.example', fetch: issuer.fetch };
  const { origin, visit } = world({
    origin: { store, storeTimeout: 60_000, verify: undefined, ...lists },
    client: { wallet, prover: undefined },
  });
  return outcomeOf(await visit().finally(() => origin.close()));
}

describe.each(Object.keys(RESTORERS))('%s', (kind) => {
  const { time, token, code } = JSON.parse(readFixture('0.2.0/given-out.json'))[kind];

  test('members keep their holders, revocations and codes', async () => {
    freezeClocks(time);
    const { issuer, enrol, enrolByCode, listRevoked } = openIssuer({
      store: await RESTORERS[kind](),
    });
    expect(await listRevoked()).toEqual([2]);
    expect(await enrol('ann', 1)).toBe('device-limit');
    expect(await enrol('bob', 2)).toBe('revoked');
    expect([await enrolByCode(code, 3), await enrol('dee', 3)]).toEqual(['issued', 'holder-taken']);
    expect(await issuer.revoke('ann')).toBe(1);
    expect((await issuer.revocationLists())[0].size).toBe(2);
  });

  test('tokens of both types stay spent', async () => {
    freezeClocks(time);
    const store = await RESTORERS[kind]();
    const linkable = newOrigin({ store, storeTimeout: 60_000 });
    expect(await linkable.redeem(Buffer.from(token, 'base64'))).toEqual(refused('spent'));
    expect(await visitAgain(store, openIssuer({ store }).issuer)).toBe('429 spent');
  });
});

test('the same visit gets in on an empty store', async () => {
  freezeClocks();
  const store = sqliteStore(openDatabase());
  expect(await visitAgain(store, openIssuer({ store }).issuer)).toBe('200 {"country":"NZ"}');
});
