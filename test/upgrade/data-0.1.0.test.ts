/** What release 0.1.0 stored keeps opening. That release wrote every fixture here. */

import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SigningKey, VerifyingKey } from 'zkdilithium';
import {
  Credential,
  CredentialIssuer,
  IssuerInfo,
  verifyPresentation,
} from 'zkdilithium/credentials';
import { fileWallet } from 'zkdilithium/privacy-pass/node';
import { memoryWallet } from 'zkdilithium/privacy-pass/unlinkable';
import { base64, cli, cwd, read, write } from '../cli/support.js';
import { newOrigin, refused, seedOf } from '../privacy-pass/support.js';
import { freezeClocks, textIn, world } from '../privacy-pass/unlinkable-support.js';
import { locateFixture, readFixture } from './fixtures.js';
import { restoreRedis } from './redis.js';

const readJson = (name) => JSON.parse(readFixture(`0.1.0/${name}`));
const decode = (text) => Buffer.from(text, 'base64');

test("the command's keys and signature, in the command and in the library", () => {
  for (const name of ['alice.key', 'alice.pub', 'message.txt', 'message.txt.sig']) {
    copyFileSync(locateFixture(`0.1.0/${name}`), join(cwd, name));
  }
  expect(cli('verify -k alice.pub message.txt').status).toBe(0);
  expect(cli('verify -k a.pub message.txt').status).toBe(1);
  expect(cli('sign -k alice.key message.txt').status).toBe(0);

  const message = Buffer.from(read('message.txt'));
  const publicKey = VerifyingKey.fromJwk(readJson('alice.pub'));
  expect(publicKey.verify(decode(read('message.txt.sig')), message)).toBe(true);
  expect(SigningKey.fromJwk(readJson('alice.key')).verifyingKey.toJwk()).toEqual(publicKey.toJwk());
});

test("an issuer's info and seed, and a credential with its holder and its tag", async () => {
  const stored = readJson('credential.json');
  const issuer = CredentialIssuer.fromSeed(seedOf(1), stored.schema);
  const info = IssuerInfo.fromBytes(decode(stored.info));
  expect([info.schema, info.id]).toEqual([stored.schema, issuer.info.id]);

  const credential = Credential.fromBytes(decode(stored.credential));
  expect(credential.attributes).toEqual(stored.attributes);
  expect(base64(issuer.holderOf((await credential.renew()).request))).toBe(stored.holder);

  const policy = { audience: 'shop.example', nonce: seedOf(2), scope: seedOf(3), limit: 10 };
  const presentation = await credential.present(policy, { counter: 7 });
  expect(base64((await verifyPresentation(presentation, info, policy)).tag)).toBe(stored.tag);
});

const WALLETS = {
  'a file'(text) {
    write('wallet.json', text);
    return fileWallet(join(cwd, 'wallet.json'));
  },
  async 'the text that any other kind holds'(text) {
    const wallet = memoryWallet();
    await wallet.update(() => text);
    return wallet;
  },
};

test.each(Object.keys(WALLETS))('a wallet with two of three visits used, as %s', async (kind) => {
  freezeClocks();
  const wallet = await WALLETS[kind](readFixture('0.1.0/wallet.txt'));
  const { visit } = world({ origin: { verify: undefined }, client: { wallet, prover: undefined } });
  expect(await (await visit()).json()).toEqual({ country: 'NZ' });
  await expect(visit()).rejects.toMatchObject({ code: 'QUOTA_EXHAUSTED' });

  const { usage, ...rest } = readJson('wallet.txt');
  const after = JSON.parse(await textIn(wallet));
  expect(after).toEqual({ ...rest, usage: [{ ...usage[0], used: [0, 1, 2] }] });
});

test('a token that an origin recorded in Redis stays spent, and is good without that record', async () => {
  const { time, token, commands } = readJson('redis.json');
  freezeClocks(time);
  const redeem = (store) =>
    newOrigin({ store, secret: seedOf(9), storeTimeout: 60_000 }).redeem(decode(token));
  expect(await redeem(await restoreRedis(commands))).toEqual(refused('spent'));
  expect(await redeem(await restoreRedis([]))).toEqual({ ok: true });
});
