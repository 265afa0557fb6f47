/** One of several origins that share a file. Arguments: the driver, the file's path and the public key. */

import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { VerifyingKey } from 'zkdilithium';
import { sqliteStore } from 'zkdilithium/privacy-pass';
import { Origin } from 'zkdilithium/privacy-pass/linkable';

const [driver, path, publicKey] = process.argv.slice(2);
const loaded = createRequire(import.meta.url)(driver);
const origin = new Origin({
  name: 'origin.example',
  issuerName: 'issuer.example',
  keys: [VerifyingKey.fromBytes(Buffer.from(publicKey, 'hex'))],
  store: sqliteStore(new (loaded.DatabaseSync ?? loaded)(path)),
});
await origin.ready();
const server = createServer(async (request, response) => {
  if (request.url === '/challenge') return response.end((await origin.challenge()).challenge);
  const { ok, reason } = await origin.redeem(request.headers.authorization);
  response.end(ok ? 'accepted' : reason);
});
server.listen(0, '127.0.0.1', () => console.log(`port ${server.address().port}.`));
