/** Every object with private state works behind a `Proxy`, as it is in Vue's `ref()`. */

import { describe, expect, test } from 'vitest';
import { SigningKey, VerifyingKey } from 'zkdilithium';
import * as api from 'zkdilithium/credentials/native';
import { fetchWithToken } from 'zkdilithium/privacy-pass/linkable';
import { memoryWallet } from 'zkdilithium/privacy-pass/unlinkable';
import * as linkable from '../privacy-pass/support.js';
import * as unlinkable from '../privacy-pass/unlinkable-support.js';
import { ATTRIBUTES, issued, policyWith, SCHEMA, SEED } from './support.js';

/** Wraps all that it hands out too, apart from bytes and dates, as reactive frameworks do. */
function wrapDeeply(value) {
  if (!['[object Object]', '[object Array]'].includes({}.toString.call(value))) return value;
  return new Proxy(value, { get: (...args) => wrapDeeply(Reflect.get(...args)) });
}

describe.each([
  ['an empty proxy', (value) => new Proxy(value, {})],
  ['a deep proxy', wrapDeeply],
  ['a deep proxy of a deep proxy', (value) => wrapDeeply(wrapDeeply(value))],
])('behind %s', (_, wrap) => {
  test('an issuer and its info issue, list and are destroyed', async () => {
    const plain = api.CredentialIssuer.fromSeed(SEED, SCHEMA);
    const [issuer, info] = [wrap(plain), wrap(plain.info)];
    expect([info.id, info.toBytes(), info.schema]).toEqual([
      plain.info.id,
      plain.info.toBytes(),
      SCHEMA,
    ]);
    const pending = wrap(await api.requestCredential(issuer.info));
    const credential = await pending.finalize(
      await issuer.issue(pending.request, wrap(ATTRIBUTES)),
    );
    expect(credential.attributes).toEqual(ATTRIBUTES);

    const holder = issuer.holderOf(pending.request);
    const list = wrap(await issuer.revocationList(wrap([holder])));
    expect([list.size, list.has(holder), list.expires - list.issued]).toEqual([1, true, 3_600_000]);
    expect(api.RevocationList.fromBytes(list.toBytes(), info).size).toBe(1);
    await expect(credential.present(wrap(policyWith({ revoked: list })))).rejects.toMatchObject({
      code: 'REVOKED',
    });

    issuer[Symbol.dispose]();
    await expect(plain.issue(pending.request, ATTRIBUTES)).rejects.toThrow('has been destroyed');
  });

  test('a credential presents, renews and is destroyed', async () => {
    const { credential: plain, pending } = await issued(api);
    const credential = wrap(plain);
    expect(credential).toBeInstanceOf(api.Credential);
    expect([credential.attributes, credential.toBytes()]).toEqual([ATTRIBUTES, plain.toBytes()]);
    expect((await credential.renew()).request).toEqual(pending.request);
    const policy = wrap(policyWith({ show: ['country'], bounds: { tier: { min: 3 } } }));
    expect(
      await api.verifyPresentation(await credential.present(policy), credential.info, policy),
    ).toEqual({ ok: true, attributes: { country: 'NZ' } });
    credential.destroy();
    expect(() => plain.toBytes()).toThrow('has been destroyed');
  });

  test('an issuer and an origin of linkable tokens serve a visit', async () => {
    const [issuer, origin] = [wrap(linkable.newIssuer()), wrap(linkable.newOrigin())];
    issuer.setKeys(wrap([linkable.otherKey]));
    origin.setKeys(wrap([linkable.otherKey.verifyingKey]));
    await origin.ready();
    expect((await issuer.directory())['token-keys']).toHaveLength(1);
    await expect(issuer.issue(new Uint8Array(1))).rejects.toThrow('must have 75 bytes');
    const route = origin.protect(() => new Response('in'));
    const fetch = (request) => (request.url.includes('issuer') ? issuer.fetch : route)(request);
    const options = { issuers: [issuer.name], fetch };
    expect(await (await fetchWithToken('https://origin.example', {}, options)).text()).toBe('in');
    const token = await linkable.tokenFor(origin, linkable.otherKey);
    expect(await origin.redeem(token)).toEqual({ ok: true });
  });

  test('an issuer, an origin and a wallet of unlinkable tokens do too', async () => {
    const { ADULT, key, showVisit } = unlinkable;
    const parties = unlinkable.world();
    const [issuer, origin, wallet] = [parties.issuer, parties.origin, memoryWallet()].map(wrap);
    issuer.setKeys(wrap([key]));
    origin.setKeys(wrap([key.info]));
    await Promise.all([origin.ready(), issuer.loadHolders([]), parties.signIn(wallet)]);
    expect((await issuer.directory())['token-keys']).toHaveLength(1);
    parties.hosts['shop.example'] = origin.protect(showVisit, wrap(ADULT));
    expect((await parties.visit({ wallet })).status).toBe(200);
    expect((await origin.challenge(ADULT)).header).toMatch(/^PrivateToken /);
    expect((await origin.redeem(await parties.token({ wallet }), ADULT)).ok).toBe(true);
    expect(await issuer.revoke('m-1')).toBe(1);
    expect((await issuer.revocationLists())[0].size).toBe(1);
    origin.close();
  });

  test("the signer's keys give what they give without it", async () => {
    const plain = SigningKey.fromSeed(SEED);
    const message = Uint8Array.of(1, 2, 3);
    const [mu, signature] = [plain.verifyingKey.mu(message), plain.sign(message)];
    const useBoth = async (key, verifier) => [
      [key.sign(message), key.signMu(mu), key.signBatch([message]), key.signMuBatch([mu])],
      [key.toBytes(), key.toJwk(), await key.signStream(new Blob([message]))],
      [verifier.verify(signature, message), verifier.verifyMu(signature, mu), verifier.mu(message)],
      [verifier.verifyBatch([{ signature, message }]), verifier.id, verifier.toJwk()],
      [verifier.toBytes(), await verifier.verifyStream(signature, new Blob([message]))],
    ];
    const key = wrap(plain);
    const verifier = wrap(VerifyingKey.fromBytes(key.verifyingKey.toBytes()));
    expect(await useBoth(key, verifier)).toEqual(await useBoth(plain, plain.verifyingKey));
    key.destroy();
    expect(() => plain.sign(message)).toThrow('has been destroyed');
  });
});
