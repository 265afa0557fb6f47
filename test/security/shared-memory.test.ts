/**
 * Two signatures with one mask reveal the key. A signer would make them if it read its input once
 * for the mask and again for μ, and another thread changed the input in between.
 */

import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { describe, expect, onTestFinished, test } from 'vitest';
import { countAttempts, deriveRhoPrime } from '../../bench/instruments/model.js';
import { seededKey, withKey } from '../../js/engine/keys.js';
import { ENGINE_KEY } from '../../js/signer/key-brand.js';
import { Op } from '../../js/wasm/abi.js';
import { ENTRIES } from '../api/calls.js';
import { fromHex, gold, toHex, utf8 } from '../support/vectors.js';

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
    ['key.sign in a context', long, (message) => key.sign(message, { context: gold.seed })],
    ['key.signMu', gold.mu, (mu) => key.signMu(mu)],
    ['key.signBatch', long, (message) => key.signBatch([message])[0]],
    ['key.signMuBatch', gold.mu, (mu) => key.signMuBatch([mu])[0]],
  ])('%s gives the signature of one of the contents', async (_, bytes, sign) => {
    expect(await strays(bytes, sign)).toEqual([]);
  });

  test('the control: the same signer, made to read its input twice, is caught', async () => {
    const short = utf8('a message that is shorter than a block of either hash');
    const { engine } = key.verifyingKey[ENGINE_KEY]();
    const readTwice = (message) => {
      const firstRead = message.slice();
      return withKey(seededKey(engine, gold.seed), (w) => {
        w.run(Op.BeginSign);
        w.feed(firstRead);
        // Each hash still holds the message as it came. One of them gets a second read.
        w.hasher.set(message, Buffer.from(w.hasher).indexOf(firstRead));
        return w.take(Op.Sign);
      });
    };
    const stray = fromHex((await strays(short, readTwice, true))[0]);

    // This is the fault that reveals the key: it signs one content, with the mask of the other.
    const contents = [short, short.with(0, short[0] ^ 1)];
    const signed = contents.findIndex((message) => key.verifyingKey.verify(stray, message));
    const rhoPrime = deriveRhoPrime(gold.secretKey, { message: contents[1 - signed] });
    expect(countAttempts(stray, rhoPrime)).toBeGreaterThan(0);
  });
});
