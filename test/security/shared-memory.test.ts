/**
 * Two signatures with one mask reveal the key. A signer would make them if it read its input once
 * for the mask and again for μ, and another thread changed the input in between.
 */

import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ENTRIES } from '../api/calls.js';
import { rhoPrimeOf } from '../support/model.js';
import { gold, toHex } from '../support/vectors.js';

const CHANGES = 30;

/** `bytes` in shared memory, where another thread keeps flipping the lowest bit of the first. */
async function changing(bytes) {
  const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
  shared.set(bytes);
  const worker = new Worker(
    `const { parentPort, workerData } = require('node:worker_threads');
    parentPort.postMessage('running');
    for (;;) Atomics.xor(workerData, 0, 1);`,
    { eval: true, workerData: shared, execArgv: [] },
  );
  onTestFinished(() => worker.terminate());
  await once(worker, 'message');
  return shared;
}

/** Signs until the outcome has changed often. Returns the outcomes that neither content explains. */
async function strays(bytes, sign, stopAtFirst = false) {
  const honest = [0, 1].map((bit) => toHex(sign(bytes.with(0, bytes[0] ^ bit))));
  const shared = await changing(bytes);
  const found = [];
  const deadline = Date.now() + 100_000;
  for (let changes = 0, last = ''; stopAtFirst ? found.length === 0 : changes < CHANGES; ) {
    if (Date.now() > deadline) throw new Error('the other thread changed too little');
    const signature = toHex(sign(shared));
    if (!honest.includes(signature)) found.push(signature);
    if (signature !== last) changes++;
    last = signature;
  }
  return found;
}

describe.each(ENTRIES)('%s', (_, api) => {
  const key = api.SigningKey.fromSeed(gold.seed);
  const long = new Uint8Array(2000);

  test.each([
    ['sign', long, (message) => api.sign(message, gold.secretKey)],
    ['key.sign', long, (message) => key.sign(message)],
    ['hedged key.sign', long, (message) => key.sign(message, { extraEntropy: gold.seed })],
    ['key.signMu', gold.mu, (mu) => key.signMu(mu)],
  ])('%s gives the signature of one of the contents', async (_, bytes, sign) => {
    expect(await strays(bytes, sign)).toEqual([]);
  });

  test('the control: a signer that reads twice is caught', async () => {
    const readTwice = (message) =>
      Buffer.concat([rhoPrimeOf(gold.secretKey, { message }), key.verifyingKey.mu(message)]);
    expect(await strays(long, readTwice, true)).toHaveLength(1);
  });
});
