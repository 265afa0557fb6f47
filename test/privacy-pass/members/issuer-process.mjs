/**
 * One of several issuers on one store. Arguments: the seed in hex, and a Redis URL or a SQLite driver
 * and path. `POST /revoke` revokes the account that asks.
 */

import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { CredentialIssuer } from 'zkdilithium/credentials';
import { redisStore, sqliteStore } from 'zkdilithium/privacy-pass';
import { nodeHandler } from 'zkdilithium/privacy-pass/node';
import { UnlinkableIssuer } from 'zkdilithium/privacy-pass/unlinkable';

const [seed, where, path] = process.argv.slice(2);
const require = createRequire(import.meta.url);
const store = path
  ? sqliteStore(new (require(where))(path))
  : redisStore(await require('redis').createClient({ url: where }).connect());
const schema = { born: 'date', country: 'text', expires: 'date' };
const account = ({ headers }) => headers.get('x-account');
const issuer = new UnlinkableIssuer({
  name: 'issuer.example',
  keys: [CredentialIssuer.fromSeed(Buffer.from(seed, 'hex'), schema)],
  store,
  account,
  // The hook runs between the first look at the store and the binding. Waiting here for a moment that
  // the test names lets both processes pass that look before either binds.
  async attributes({ headers }) {
    const wait = Number(headers.get('x-start')) - Date.now();
    await new Promise((resolve) => setTimeout(resolve, Math.max(wait, 0)));
    return { born: '1990-05-17', country: 'NZ', expires: '2599-01-01' };
  },
});

async function serve(request) {
  if (!request.url.endsWith('/revoke')) return issuer.fetch(request);
  return Response.json(await issuer.revoke(account(request)));
}
const server = createServer(nodeHandler(serve));
server.listen(0, '127.0.0.1', () => console.log(`port ${server.address().port}.`));
