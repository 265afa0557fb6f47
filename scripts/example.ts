/** `npm run example`: an issuer, the wallet and two partners on loopback, until Ctrl-C. */

import { parseArgs } from 'node:util';
import { findPorts, startExample } from './lib/example.js';
import { fail } from './lib/shell.js';

const { port } = parseArgs({ options: { port: { type: 'string', default: '8001' } } }).values;
if (!/^\d+$/.test(port) || Number(port) > 65531) {
  fail(`--port must be a number from 0 to 65531, not '${port}'`);
}
const ports = await findPorts(Number(port)).catch(({ message }) =>
  fail(`${message}. Name the first of five free ports: npm run example -- --port 9001`),
);
const { ended } = await startExample({ ports }).catch(({ message }) => fail(message));

console.log(`Open http://library.localhost:${ports.library}/account

  The issuer, with sign-in        http://library.localhost:${ports.library}/account
  The wallet                      http://wallet.localhost:${ports.wallet}/
  An Express partner              http://news.localhost:${ports.news}/
  Static pages behind the gate    http://archive.localhost:${ports.archive}/

The code is in www/example, and docs/links.md explains it. Ctrl-C stops it all.`);
await ended.catch(({ message }) => fail(message));
