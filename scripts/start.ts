/** Signs and verifies, then issues, presents and verifies a credential, and prints the times. */

import { backend, keygen, sign, verify } from 'zkdilithium';
import { showCredential } from './lib/credential-tour.js';
import { fail } from './lib/shell.js';

const RUNS = 200;

/** Runs `operation` for each index, once to warm up and once timed, and prints the mean. */
function timed<T>(name: string, operation: (index: number) => T): T[] {
  const all = (): T[] => Array.from({ length: RUNS }, (_, index) => operation(index));
  all();
  const start = performance.now();
  const results = all();
  console.log(`${name.padEnd(8)}${((performance.now() - start) / RUNS).toFixed(3)} ms`);
  return results;
}

const message = (index: number): Uint8Array => new TextEncoder().encode(`message ${index}`);

console.log(`zkDilithium on the ${backend()} back end, mean of ${RUNS} calls\n`);
const { publicKey, secretKey } = keygen();
timed('keygen', () => keygen());
const signatures = timed('sign', (index) => sign(message(index), secretKey));
const check = (index: number, signed: number): boolean =>
  verify(signatures[index] as Uint8Array, message(signed), publicKey);

if (timed('verify', (index) => check(index, index)).includes(false) || check(0, 1)) {
  fail('Verification gave a wrong answer.');
}
console.log(`\nAll ${RUNS} signatures verify, and one for another message does not.`);
console.log(
  `Bytes: public key ${publicKey.length}, secret key ${secretKey.length}, signature ${signatures[0]?.length}.`,
);

await showCredential();
