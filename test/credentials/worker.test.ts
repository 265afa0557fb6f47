/** The Worker wrapper, on a thread of Node. The matrix runs it in the browsers. */

import { resolveObjectURL } from 'node:buffer';
import { once } from 'node:events';
import { Worker as Thread } from 'node:worker_threads';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import * as native from 'zkdilithium/credentials/native';
import { createProverWorker, serveProver } from 'zkdilithium/credentials/worker';
import { failureOf, issued, policyWith } from './support.js';

const { issuer, pending, credential, info } = await issued(native);
const policy = policyWith({ show: ['tier'], scope: new Uint8Array(1), limit: 2 });

const SCOPE = `const { parentPort } = require('node:worker_threads');
  globalThis.postMessage = (data) => parentPort.postMessage(data);
  globalThis.addEventListener = (type, listen) => parentPort.on(type, (data) => listen({ data }));`;
const SERVING = "require('zkdilithium/credentials/worker').serveProver();";

/** A Web Worker that runs `script`, and keeps the orders that it was sent. */
function startWorker(script) {
  const thread = new Thread(`${SCOPE}${script}`, { eval: true, execArgv: [] });
  onTestFinished(() => thread.terminate());
  const sent = [];
  return {
    sent,
    thread,
    postMessage(message, transfer) {
      thread.postMessage(message, transfer);
      if (typeof message !== 'string') sent.push(message);
    },
    addEventListener: (type, listen) =>
      thread.on(type, (data) => listen(type === 'error' ? data : { data })),
    terminate: vi.fn(() => thread.terminate()),
  };
}

test('each call gets its own answer, from one Worker, and the secrets are moved there', async () => {
  const worker = startWorker(`postMessage(null); postMessage('a message of my own'); ${SERVING}`);
  const start = vi.fn(() => worker);
  const prover = createProverWorker({ start });
  const tags = await Promise.all(
    [0, 1].map(async (counter) => {
      const presentation = await prover.present(credential, policy, { counter });
      return (await native.verifyPresentation(presentation, info, policy)).tag;
    }),
  );
  const direct = await credential.present(policy, { counter: 1 });
  expect(tags[1]).toEqual((await native.verifyPresentation(direct, info, policy)).tag);
  expect(tags[0]).not.toEqual(tags[1]);
  expect(start).toHaveBeenCalledTimes(1);
  const [, bytes, , , seed] = worker.sent[0].job;
  expect([bytes.length, seed.length]).toEqual([0, 0]);
});

test('a Worker proves a set, a list and a named tag, and the list serves again', async () => {
  const { present } = createProverWorker({ start: () => startWorker(SERVING) });
  const revoked = await issuer.revocationList([new Uint8Array(36)]);
  const full = {
    ...policy,
    oneOf: { country: ['AU', 'NZ'] },
    issuerName: 'issuer.example',
    revoked,
  };
  const verify = async (proving) => native.verifyPresentation(await proving, info, full);
  const verdict = await verify(present(credential, full, { counter: 1 }));
  expect(verdict).toMatchObject({ ok: true, attributes: { tier: 3 } });
  expect(verdict).toEqual(await verify(credential.present(full, { counter: 1 })));
});

test('a Worker serves whether it listened before the page did, or long after', async () => {
  const early = startWorker(SERVING);
  await once(early.thread, 'message');
  expect(await createProverWorker({ start: () => early }).load()).toBe('simd128');

  // This one drops the page's first message, as a script that awaits an import does.
  const late = () => startWorker(`parentPort.once('message', () => { ${SERVING} });`);
  expect(await createProverWorker({ start: late }).load()).toBe('simd128');
});

test('a Worker ignores messages that are not orders', async () => {
  const worker = startWorker(SERVING);
  const prover = createProverWorker({ start: () => worker });
  await prover.load();
  for (const message of [null, 'a message of my own', { id: 1 }])
    worker.thread.postMessage(message);
  const presentation = await prover.present(credential, policy, { counter: 0 });
  expect((await native.verifyPresentation(presentation, info, policy)).ok).toBe(true);
});

test('the built-in script needs no other file', async () => {
  const urls = [];
  vi.stubGlobal('Worker', function Refusing(url) {
    urls.push(url);
    throw new Error('refused');
  });
  onTestFinished(() => void vi.unstubAllGlobals());
  await expect(createProverWorker().load()).rejects.toThrow('add blob: to worker-src');
  const script = await resolveObjectURL(urls[0]).text();
  const prover = createProverWorker({ start: () => startWorker(script) });
  const presentation = await prover.present(credential, policy, { counter: 0 });
  expect((await native.verifyPresentation(presentation, info, policy)).ok).toBe(true);
});

test('a mistake starts no Worker', async () => {
  const start = vi.fn();
  const { present } = createProverWorker({ start });
  const unmet = policyWith({ bounds: { tier: { min: 4 } } });
  await expect(present(credential, unmet)).rejects.toMatchObject({ code: 'POLICY_NOT_MET' });
  const revoked = await issuer.revocationList([issuer.holderOf(pending.request)]);
  await expect(present(credential, policyWith({ revoked }))).rejects.toMatchObject({
    code: 'REVOKED',
  });
  await expect(present(policy, credential)).rejects.toThrow('present(credential, policy');
  expect(start).toHaveBeenCalledTimes(0);
  expect(() => createProverWorker({ start: 'worker.js' })).toThrow('options.start must be a func');
  expect(() => createProverWorker({ url: 'worker.js' })).toThrow('options.url is not one of');
  expect(serveProver).toThrow("must be called in a Worker's script");
});

test('a Worker that fails is sent no order, and is replaced', async () => {
  const workers = [];
  const scripts = ['throw new Error("broken")', SERVING];
  const prover = createProverWorker({
    start: () => workers[workers.push(startWorker(scripts.shift())) - 1],
  });
  const error = await failureOf(() => prover.present(credential, policy, { counter: 0 }));
  expect(error).toMatchObject({ code: 'WORKER_UNAVAILABLE' });
  expect(error.message).toContain('did not run (broken)');
  expect(workers[0].sent).toEqual([]);
  expect(await prover.load()).toBe('simd128');
});

test('close ends the Worker, and every pending and later call', async () => {
  const worker = startWorker(SERVING);
  const prover = createProverWorker({ start: () => worker });
  await prover.load();
  const send = worker.postMessage;
  worker.postMessage = (...args) => {
    send(...args);
    queueMicrotask(prover[Symbol.dispose]);
  };
  await expect(prover.present(credential, policy, { counter: 0 })).rejects.toThrow('been closed');
  await expect(prover.load()).rejects.toMatchObject({ code: 'WORKER_UNAVAILABLE' });
  expect([worker.sent.length, worker.terminate.mock.calls.length]).toEqual([1, 1]);
});

test('a Worker that closes itself fails the call that waits, and is replaced', async () => {
  const closing = `globalThis.close = () => process.exit();
    parentPort.on('message', (order) => order.job && close()); ${SERVING}`;
  const scripts = [closing, SERVING];
  const prover = createProverWorker({ start: () => startWorker(scripts.shift()) });
  await expect(prover.present(credential, policy, { counter: 0 })).rejects.toMatchObject({
    code: 'WORKER_UNAVAILABLE',
    message: "the prover's Worker closed itself",
  });
  expect(await prover.load()).toBe('simd128');
  expect(scripts).toEqual([]);
});

describe('a Worker that ends without a word', () => {
  beforeEach(() => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    return () => vi.useRealTimers();
  });

  async function expectPatience(worker, call) {
    while (vi.getTimerCount() === 0) await new Promise(setImmediate);
    vi.advanceTimersByTime(29_000);
    expect(worker.terminate).not.toHaveBeenCalled();
    vi.advanceTimersByTime(1000);
    await expect(call).rejects.toMatchObject({
      code: 'WORKER_UNAVAILABLE',
      message: expect.stringContaining('has not answered for 30 seconds'),
    });
    expect([worker.terminate.mock.calls.length, vi.getTimerCount()]).toEqual([1, 0]);
  }

  test('before it serves is given up after 30 seconds', async () => {
    const worker = startWorker('process.exit()');
    await expectPatience(worker, createProverWorker({ start: () => worker }).load());
  });

  test('later is given up too, and no timer runs while nothing waits', async () => {
    const worker = startWorker(SERVING);
    const prover = createProverWorker({ start: () => worker });
    await prover.load();
    expect(vi.getTimerCount()).toBe(0);
    await worker.thread.terminate();
    await expectPatience(worker, prover.present(credential, policy, { counter: 0 }));
  });
});
