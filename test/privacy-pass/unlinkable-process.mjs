/** One of several origins that share a Redis. Arguments: its URL, the IssuerInfo, and the options. */

import { createServer } from 'node:http';
import { createClient } from 'redis';
import { IssuerInfo, verifyPresentation } from 'zkdilithium/credentials/native';
import { redisStore } from 'zkdilithium/privacy-pass';
import { nodeHandler } from 'zkdilithium/privacy-pass/node';
import { UnlinkableOrigin } from 'zkdilithium/privacy-pass/unlinkable';

const [url, info, options] = process.argv.slice(2);
const [settings, policy] = JSON.parse(options);
const origin = new UnlinkableOrigin({
  ...settings,
  keys: [IssuerInfo.fromBytes(Buffer.from(info, 'hex'))],
  verify: verifyPresentation,
  store: redisStore(await createClient({ url }).connect()),
  storeTimeout: 60_000,
  secret: Buffer.alloc(32, 9),
});
const server = createServer(nodeHandler(origin.protect(() => new Response('welcome'), policy)));
server.listen(0, '127.0.0.1', () => console.log(`port ${server.address().port}.`));
