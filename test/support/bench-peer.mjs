// A peer for the benchmark's protocol, written from bench/README.md. It claims a fixed time
// for each call, and its argument names a fault to show.

import { createInterface } from 'node:readline';
import { keygen, sign, verify } from 'zkdilithium';

const fault = process.argv[2];
const { publicKey, secretKey } = keygen(new Uint8Array(32));
const signatures = [];
const input = (index) => Uint8Array.from({ length: 32 }, (_, at) => (at === 0 ? index : 0));
const signature = (index) => (signatures[index] ??= sign(input(index), secretKey));
const fnv = (bytes) =>
  bytes.reduce((hash, byte) => ((hash ^ BigInt(byte)) * 16777619n) % 2n ** 32n, 2166136261n);

const outputs = {
  keygen: (index) => keygen(input(fault === 'output' && index === 200 ? 0 : index)).publicKey,
  sign: signature,
  verify: (index) => [
    Number(verify(signature(index), input(fault === 'verdict' ? index + 1 : index), publicKey)),
  ],
};
const nanoseconds = { keygen: () => 2e6, sign: (index) => (index + 1) * 1e5, verify: () => 3e6 };

for await (const line of createInterface({ input: process.stdin })) {
  const [operation, first, count] = line.split(' ');
  if (operation === 'hello') {
    console.log(fault === 'greeting' ? 'hi' : 'scheme zkdilithium');
    continue;
  }
  if (operation === 'present' || operation === 'check') {
    // A proof of 65,536 bytes takes 500 ms to make, and 20 to check.
    console.log(`${operation === 'present' ? 5e8 : 2e7}:00010000`);
    continue;
  }
  if (fault === 'exit') process.exit(1);
  const fields = Array.from({ length: Number(count) }, (_, call) => {
    const index = (Number(first) + call) % 256;
    const checksum = fnv(outputs[operation](index)).toString(16).padStart(8, '0');
    return `${nanoseconds[operation](index)}:${checksum}`;
  });
  if (fault === 'count') fields.pop();
  if (fault === 'field') fields[0] = '1.5ms';
  console.log(fields.join(' '));
}
