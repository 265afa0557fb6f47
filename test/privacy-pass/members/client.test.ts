/** What `obtainCredential` does when an issuer refuses its holder. */

import { expect, test, vi } from 'vitest';
import { Credential } from 'zkdilithium/credentials';
import { clearWallet, memoryWallet } from 'zkdilithium/privacy-pass/unlinkable';
import { readFixture } from '../../upgrade/fixtures.js';
import { freezeClocks, key, MEMBER, otherKey, textIn, world } from '../unlinkable-support.js';

const readAccount = async (wallet) => JSON.parse(await textIn(wallet)).accounts[0];

/** A member who has signed in on their one device. */
async function enrolMember(issuing = {}, wallet = memoryWallet()) {
  freezeClocks();
  const attributes = vi.fn(() => MEMBER);
  const parts = world({ issuer: { devices: 1, attributes, ...issuing }, client: { wallet } });
  await parts.signIn();
  const revoke = () => parts.issuer.revoke('m-1');
  return { ...parts, attributes, wallet, revoke, before: await readAccount(wallet) };
}

/** Has the issuer's next credential get lost on its way, after `meanwhile`. */
function loseCredential({ hosts, issuer }, meanwhile = async () => {}) {
  hosts['issuer.example'] = async (request) => {
    const response = await issuer.fetch(request);
    if (request.method === 'GET' || !response.ok) return response;
    hosts['issuer.example'] = issuer.fetch;
    await meanwhile();
    throw new Error('the connection broke');
  };
}

test('a second device is told that the account has all its devices, and keeps its secret', async () => {
  const { signIn } = await enrolMember();
  const second = memoryWallet();
  const refusal = {
    code: 'DEVICE_LIMIT',
    message: expect.stringContaining('all its devices'),
    cause: { status: 403 },
  };
  await expect(signIn(second)).rejects.toMatchObject(refusal);
  const text = await textIn(second);
  await expect(signIn(second)).rejects.toMatchObject(refusal);
  expect(await textIn(second)).toBe(text);
});

test("another account's wallet is refused, and left as it is", async () => {
  const account = vi.fn(() => 'm-2').mockReturnValueOnce('m-1');
  const { signIn, wallet, before } = await enrolMember({ account });
  await expect(signIn()).rejects.toMatchObject({ code: 'HOLDER_TAKEN' });
  expect(await readAccount(wallet)).toEqual(before);
});

test('a revoked wallet enrols with a new secret, which has its own quota', async () => {
  const { signIn, visit, revoke, wallet, before } = await enrolMember({ keys: [key, otherKey] });
  for (let visits = 0; visits < 3; visits++) await visit();
  await revoke();
  expect(await signIn()).toEqual(MEMBER);
  const text = await textIn(wallet);
  for (const old of [before.secret, ...before.credentials.map(({ bytes }) => bytes)]) {
    expect(text).not.toContain(old);
  }
  expect((await readAccount(wallet)).credentials).toHaveLength(2);
  expect((await visit()).status).toBe(200);
});

test('an expelled member keeps the old secret, and always shows the same new one', async () => {
  const { signIn, revoke, attributes, wallet, before } = await enrolMember();
  attributes.mockClear().mockReturnValue(false);
  await revoke();
  for (const _ of ['first', 'second']) {
    await expect(signIn()).rejects.toMatchObject({
      code: 'ISSUANCE_FAILED',
      cause: { status: 403 },
    });
    expect(await readAccount(wallet)).toMatchObject(before);
  }
  const [first, second] = attributes.mock.calls.map((call) => call[1]);
  expect([typeof first, second]).toEqual(['string', first]);
});

test("a lost answer does not cost the account's only place", async () => {
  const member = await enrolMember();
  await member.revoke();
  loseCredential(member);
  await expect(member.signIn()).rejects.toMatchObject({ code: 'ISSUANCE_FAILED' });
  expect(await readAccount(member.wallet)).toMatchObject(member.before);
  expect(await member.signIn()).toEqual(MEMBER);
});

test('a successor that was revoked before it was used is replaced too', async () => {
  const member = await enrolMember({ devices: 2 });
  await member.revoke();
  loseCredential(member, member.revoke);
  await expect(member.signIn()).rejects.toMatchObject({ code: 'ISSUANCE_FAILED' });
  expect(await member.signIn()).toEqual(MEMBER);
  expect((await member.issuer.revocationLists())[0].size).toBe(2);
});

test('a third new holder in a day must wait', async () => {
  const { signIn, revoke } = await enrolMember();
  await revoke();
  await signIn();
  await revoke();
  await expect(signIn()).rejects.toMatchObject({ code: 'ENROLMENT_LIMIT', cause: { status: 429 } });
});

test('tabs agree on the new secret, whether they run together or one overtakes another', async () => {
  const { issuer, hosts, signIn, revoke } = await enrolMember();
  await revoke();
  hosts['issuer.example'] = async (request) => {
    hosts['issuer.example'] = issuer.fetch;
    expect(await Promise.all([signIn(), signIn()])).toEqual([MEMBER, MEMBER]);
    return issuer.fetch(request);
  };
  expect(await signIn()).toEqual(MEMBER);
  expect(await revoke()).toBe(1);
});

test('a wallet that is cleared meanwhile gets no new secret', async () => {
  const { issuer, hosts, signIn, revoke, wallet } = await enrolMember();
  await revoke();
  hosts['issuer.example'] = (request) => clearWallet(wallet).then(() => issuer.fetch(request));
  await expect(signIn()).rejects.toMatchObject({ code: 'WALLET_FAILED' });
  expect(await readAccount(wallet)).toBeUndefined();
});

test('an issuer that calls every holder revoked is asked three times', async () => {
  const { issuer, hosts, signIn, log, wallet, before } = await enrolMember();
  const refusal = { status: 403, headers: { 'private-token-refusal': 'revoked' } };
  hosts['issuer.example'] = (request) =>
    request.method === 'GET' ? issuer.fetch(request) : new Response(null, refusal);
  await expect(signIn()).rejects.toMatchObject({ code: 'REVOKED' });
  expect(log.filter((line) => line === 'POST issuer 403')).toHaveLength(3);
  expect(await readAccount(wallet)).toMatchObject(before);
});

test.each(['renewing', 'loading'])(
  'a wallet of 0.1.0 is bound by %s, and can be revoked',
  async (way) => {
    freezeClocks();
    const wallet = memoryWallet();
    await wallet.update(() => readFixture('0.1.0/wallet.txt'));
    const { issuer, signIn } = world({ issuer: { devices: 1 }, client: { wallet } });
    const { secret, credentials } = await readAccount(wallet);
    const credential = Credential.fromBytes(Buffer.from(credentials[0].bytes, 'base64url'));
    const holder = key.holderOf((await credential.renew()).request);
    await (way === 'renewing' ? signIn() : issuer.loadHolders([{ account: 'm-1', holder }]));
    expect((await readAccount(wallet)).secret).toBe(secret);
    await expect(signIn(memoryWallet())).rejects.toMatchObject({ code: 'DEVICE_LIMIT' });

    await issuer.revoke('m-1');
    const [revoked] = await issuer.revocationLists();
    const policy = { audience: 'shop.example', nonce: new Uint8Array(32), revoked };
    await expect(credential.present(policy)).rejects.toMatchObject({ code: 'REVOKED' });
    await signIn();
    expect((await readAccount(wallet)).secret).not.toBe(secret);
  },
);
