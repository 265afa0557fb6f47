/** A consortium's first year, over HTTP and with real proofs: one issuer, and partners of two processes each. */

import { describe, expect, onTestFinished, test } from 'vitest';
import {
  createUnlinkableToken,
  fetchWithCredential,
  memoryWallet,
  obtainCredential,
  UnlinkableIssuer,
  UnlinkableOrigin,
} from 'zkdilithium/privacy-pass/unlinkable';
import { prepareSharedStores } from '../shared-stores.js';
import { listen, silenceErrors } from '../support.js';
import {
  consentTo,
  copyOf,
  freezeClocks,
  HOUR,
  keyOf,
  MINUTE,
  outcomeOf,
  posting,
  SECOND,
  showVisit,
} from '../unlinkable-support.js';
import { ASK_FOR_LISTS, countUsed, passTime } from './support.js';

const SCHEMA = { branch: 'integer', expires: 'date' };
const key = keyOf(1, SCHEMA);
const BRANCHES = { ann: 2, bob: 5, cy: 9, dee: 3 };
const ROUTE = { oneOf: { branch: [2, 5, 9] } };
const READ = '200 {}';
/** A request waits for a refresh that is a little overdue, so these tests need not race a timer. */
const ONE_REFRESH = MINUTE + 2 * SECOND;

const STORES = prepareSharedStores();

async function openConsortium(makeStore, { limit = 2, ...issuing } = {}) {
  freezeClocks();
  const [members, outage] = [new Map(Object.entries(BRANCHES)), { isOn: false }];
  const issuer = new UnlinkableIssuer({
    name: 'issuer.example',
    keys: [key],
    store: makeStore()(),
    account: ({ headers }) => headers.get('x-account'),
    attributes: (_request, _holder, { schema }, account) =>
      members.has(account) && {
        branch: members.get(account),
        expires: '2031-01-01',
        ...(schema.tier && { tier: 1 }),
      },
    ...issuing,
  });
  const { url: issuerUrl } = await listen(
    () => (request) => (outage.isOn ? new Response(null, { status: 502 }) : issuer.fetch(request)),
  );

  async function signIn(account, wallet = memoryWallet()) {
    const headers = { 'x-account': account };
    await obtainCredential({ name: issuer.name, url: issuerUrl, headers }, { wallet });
    return wallet;
  }

  /** Two processes take turns at the requests, as behind a balancer. */
  async function openPartner() {
    const [openStore, routes, processes] = [makeStore(), [], []];
    let turn = 0;
    const { host, url } = await listen(() => (request) => routes[turn++ % 2](request));
    async function startProcess(at) {
      const names = { name: host, issuerName: issuer.name, issuerUrl };
      const quota = { limit, window: 86_400 };
      const store = { store: openStore(), storeTimeout: 60_000 };
      const origin = new UnlinkableOrigin({ ...names, ...quota, ...store });
      onTestFinished(() => origin.close());
      processes[at]?.close();
      [processes[at], routes[at]] = [origin, origin.protect(showVisit, ROUTE)];
      await origin.ready();
    }
    await startProcess(0);
    await startProcess(1);

    const settle = (wallet, policy = ROUTE) => ({
      issuers: [issuer.name],
      wallet,
      allow: { [host]: consentTo(policy, { limit, window: 86_400 }) },
    });
    return {
      url,
      processes,
      startProcess,
      visit: (wallet, more = {}) =>
        fetchWithCredential(url, {}, { ...settle(wallet), ...more }).then(
          outcomeOf,
          (error) => error.code ?? Promise.reject(error),
        ),
      fetchLists: async () => (await fetch(url, ASK_FOR_LISTS)).arrayBuffer(),
      /** Posts a token for a policy and lists of the visitor's own choice, to each process. */
      async cheat(wallet, { policy = ROUTE, lists }) {
        const { header } = await processes[0].challenge(policy);
        const options = { ...settle(wallet, policy), lists };
        const token = await createUnlinkableToken(url, header, options);
        const post = async () => outcomeOf(await fetch(posting(token, url)));
        return [await post(), await post()];
      },
    };
  }
  return { issuer, members, outage, signIn, openPartner };
}

const REFUSED_BY_BOTH = ['401 invalid-proof', '401 invalid-proof'];

describe.each(Object.entries(STORES))('on %s', (_, makeStore) => {
  test('an account has one quota, though its hook ignores the holder', async () => {
    const { signIn, openPartner } = await openConsortium(makeStore, { limit: 1 });
    const { visit } = await openPartner();
    const wallets = [memoryWallet(), memoryWallet(), memoryWallet()];
    await signIn('ann', wallets[0]);
    for (const wallet of wallets.slice(1)) {
      await expect(signIn('ann', wallet)).rejects.toMatchObject({ code: 'DEVICE_LIMIT' });
      expect(await visit(wallet)).toBe('CREDENTIAL_NEEDED');
    }
    expect([await visit(wallets[0]), await visit(wallets[0])]).toEqual([READ, 'QUOTA_EXHAUSTED']);
  });

  test('a new key and one more attribute bring no second quota', async () => {
    const { issuer, signIn, openPartner } = await openConsortium(makeStore, { limit: 1 });
    const { visit } = await openPartner();
    const wallet = await signIn('ann');
    const forgetful = await copyOf(wallet);
    expect(await visit(wallet)).toBe(READ);
    for (const next of [keyOf(2, SCHEMA), keyOf(2, { ...SCHEMA, tier: 'integer' })]) {
      issuer.setKeys([next]);
      passTime(ONE_REFRESH);
      expect(await visit(await signIn('ann', wallet))).toBe('QUOTA_EXHAUSTED');
      expect(await visit(await signIn('ann', await copyOf(forgetful)))).toBe('429 spent');
    }
    expect(await visit(await signIn('bob'))).toBe(READ);
  });

  test('an expelled member is refused at two origins within one refresh, and nobody else loses a visit', async () => {
    const { issuer, members, signIn, openPartner } = await openConsortium(makeStore, { limit: 3 });
    const [first, second] = [await openPartner(), await openPartner()];
    const [ann, bob] = [await signIn('ann'), await signIn('bob')];
    const oldLists = await first.fetchLists();
    expect(await first.visit(ann)).toBe(READ);
    members.delete('ann');
    await issuer.revoke('ann');

    // One process gets the new list while a proof for the old one is being made.
    let proofs = 0;
    async function present(credential, policy, options) {
      if (proofs++ === 0) await first.processes[1].refresh();
      return credential.present(policy, options);
    }
    expect([await first.visit(bob, { prover: { present } }), proofs]).toEqual([READ, 2]);
    expect(await first.visit(ann)).toBe('REVOKED');

    passTime(ONE_REFRESH);
    for (const { visit, cheat } of [first, second]) {
      expect(await visit(ann)).toBe('REVOKED');
      expect(await cheat(ann, { lists: oldLists })).toEqual(REFUSED_BY_BOTH);
    }
    await expect(signIn('ann', ann)).rejects.toMatchObject({ code: 'ISSUANCE_FAILED' });
    const rest = [await first.visit(bob), await first.visit(bob), await first.visit(bob)];
    expect(rest).toEqual([READ, READ, 'QUOTA_EXHAUSTED']);
    expect(await second.visit(bob)).toBe(READ);
  });

  test('a lost laptop is shut out, and its replacement gets in', async () => {
    const { issuer, signIn, openPartner } = await openConsortium(makeStore);
    const { visit, cheat, fetchLists } = await openPartner();
    const [lost, lists] = [await signIn('ann'), await fetchLists()];
    await issuer.revoke('ann');
    const replacement = await signIn('ann');
    passTime(ONE_REFRESH);
    expect([await visit(lost), await visit(replacement)]).toEqual(['REVOKED', READ]);
    expect(await cheat(lost, { lists })).toEqual(REFUSED_BY_BOTH);
  });

  test('a phone and a laptop each get all their visits, and a third device none', async () => {
    const { signIn, openPartner } = await openConsortium(makeStore, { devices: 2 });
    const { visit } = await openPartner();
    const devices = [await signIn('ann'), await signIn('ann')];
    await expect(signIn('ann')).rejects.toMatchObject({ code: 'DEVICE_LIMIT' });
    for (const outcome of [READ, READ, 'QUOTA_EXHAUSTED']) {
      expect(await Promise.all(devices.map((each) => visit(each)))).toEqual([outcome, outcome]);
    }
  });

  test('members of branch 2, 5 or 9 get in and show nothing, and one of branch 3 does not', async () => {
    const { signIn, openPartner } = await openConsortium(makeStore);
    const { visit, cheat } = await openPartner();
    for (const account of ['ann', 'bob', 'cy'])
      expect(await visit(await signIn(account))).toBe(READ);
    const dee = await signIn('dee');
    expect([await visit(dee), await countUsed(dee)]).toEqual(['POLICY_NOT_MET', 0]);
    const policy = { oneOf: { branch: [2, 3, 9] } };
    expect(await cheat(dee, { policy })).toEqual(REFUSED_BY_BOTH);
  });

  test('with the issuer down, origins serve until the list expires, answer 503, and recover', async () => {
    const logged = silenceErrors();
    const { outage, signIn, openPartner } = await openConsortium(makeStore);
    const { visit, url, startProcess } = await openPartner();
    const wallet = await signIn('ann');
    outage.isOn = true;
    passTime(HOUR - SECOND);
    // A process that starts now finds the keys and the list in the store.
    await startProcess(0);
    expect(await visit(wallet)).toBe(READ);
    expect(String(logged.mock.calls)).toMatch(/were not refreshed.*status 502/s);

    passTime(SECOND);
    expect([await visit(wallet), await visit(wallet)]).toEqual(['503 no-list', '503 no-list']);
    expect((await fetch(url, ASK_FOR_LISTS)).status).toBe(503);
    expect(String(logged.mock.lastCall)).toMatch(/expired at 2030-01-01T01:00:00.*status 502/s);

    outage.isOn = false;
    passTime(10 * SECOND);
    expect([await visit(wallet), await countUsed(wallet)]).toEqual([READ, 2]);
  });
});
