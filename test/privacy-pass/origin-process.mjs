/** One of several origins that share a Redis. Arguments: its URL, the public key and the secret. */

import { createServer } from 'node:http';
import { createClient } from 'redis';
import { VerifyingKey } from 'zkdilithium';
import { redisStore } from 'zkdilithium/privacy-pass';
import { Origin } from 'zkdilithium/privacy-pass/linkable';

const [url, publicKey, secret] = process.argv.slice(2);
const origin = new Origin({
  name: 'origin.example',
  issuerName: 'issuer.example',
  keys: [VerifyingKey.fromBytes(Buffer.from(publicKey, 'hex'))],
  store: redisStore(await createClient({ url }).connect()),
  storeTimeout: 60_000,
  secret: Buffer.from(secret, 'hex'),
});
const server = createServer(async (request, response) => {
  const { ok, reason } = await origin.redeem(request.headers.authorization);
  response.writeHead(ok ? 200 : 401).end(ok ? 'accepted' : reason);
});
server.listen(0, '127.0.0.1', () => console.log(`port ${server.address().port}.`));
