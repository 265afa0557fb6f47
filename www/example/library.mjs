import Database from 'better-sqlite3';
import express from 'express';
import { CredentialIssuer } from 'zkdilithium/credentials';
import { sqliteStore } from 'zkdilithium/privacy-pass';
import { nodeHandler } from 'zkdilithium/privacy-pass/node';
import { UnlinkableIssuer } from 'zkdilithium/privacy-pass/unlinkable';
import { members, signIn } from './members.mjs'; // your database and your sign-in

const wallet = 'http://wallet.localhost:8002';
const seed = Buffer.from(process.env.ISSUER_SEED, 'hex');
const key = CredentialIssuer.fromSeed(seed, { born: 'date', branch: 'text', expires: 'date' });
console.log('PIN', Buffer.from(key.info.id).toString('hex'));

const issuer = new UnlinkableIssuer({
  name: 'library.localhost:8001',
  keys: [key],
  store: sqliteStore(new Database('library.db')),
  account: () => false, // the wallet brings a code instead
  attributes: (_request, _holder, _info, account) => members.get(account),
});

express()
  .use('/account', signIn)
  .get('/account/card', async ({ member }, response) => {
    response.redirect(await issuer.enrolmentLink(member, { wallet }));
  })
  .post('/account/leave', async ({ member }, response) => {
    members.delete(member);
    await issuer.revoke(member);
    response.redirect(303, '/account');
  })
  .use(nodeHandler(issuer.fetch))
  .listen(8001, '127.0.0.1');
