/** The page's download of the prover, over a connection that the test feeds by hand. */

import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Background } from '../../www/demo/src/background.js';
import { fetchProver } from '../../www/demo/src/credentials/download.js';
import { STALL_MS, StallError } from '../../www/demo/src/stall.js';

beforeEach(() => vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }));
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

async function wait(ms) {
  await new Promise(setImmediate);
  await vi.advanceTimersByTimeAsync(ms);
}

/** Answers the next request. Gives the means to send its body, and to see whether it was ended. */
function connect() {
  const line = {};
  const body = new ReadableStream({
    start(controller) {
      line.send = (text) => controller.enqueue(Buffer.from(text));
      line.close = () => controller.close();
    },
  });
  vi.stubGlobal('fetch', async (_, { signal }) => {
    line.signal = signal;
    return new Response(body);
  });
  return line;
}

test('a download that stops half way is ended, and the next try starts anew', async () => {
  const first = connect();
  const stalled = fetchProver('stops', 4).catch((error) => error);
  first.send('ab');
  await wait(STALL_MS);
  expect(await stalled).toBeInstanceOf(StallError);
  expect(first.signal.aborted).toBe(true);

  const second = connect();
  second.send('abcd');
  second.close();
  expect(await fetchProver('stops', 4)).toEqual({ default: 'abcd' });
});

test('a slow download gets as long as it needs', async () => {
  const line = connect();
  const slow = fetchProver('slow', 4);
  for (const piece of 'abcd') {
    await wait(STALL_MS - 1);
    line.send(piece);
  }
  line.close();
  expect(await slow).toEqual({ default: 'abcd' });
  expect(vi.getTimerCount()).toBe(0);
});

test('a Worker whose script never comes is given up, and one with a long job is not', async () => {
  const workers = [];
  class FakeWorker extends EventTarget {
    terminate = vi.fn();
    postMessage() {
      workers.push(this);
    }
    answer(data) {
      this.dispatchEvent(new Event('message'));
      this.onmessage({ data });
    }
  }
  vi.stubGlobal('Worker', FakeWorker);
  const background = new Background();
  const run = () => background.run('keygen', { signal: new AbortController().signal });

  const stalled = run().catch((error) => error);
  await wait(STALL_MS);
  expect(await stalled).toBeInstanceOf(StallError);
  expect(workers[0].terminate).toHaveBeenCalled();

  const long = run();
  workers[1].answer({ started: true });
  await wait(2 * STALL_MS);
  workers[1].answer({ result: 'keys' });
  expect(await long).toBe('keys');
});
