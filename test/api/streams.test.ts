/** `signStream` and `verifyStream`. */

import { createHash } from 'node:crypto';
import { getEventListeners, once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { describe, expect, test, vi } from 'vitest';
import { trapAt } from '../../bench/instruments/cores.js';
import { liveBytes, MIB } from '../../bench/instruments/memory.js';
import { shake } from '../../bench/instruments/model.js';
import { commitTo } from '../../js/engine/field.js';
import { ENGINE_KEY } from '../../js/signer/key-brand.js';
import { Op } from '../../js/wasm/abi.js';
import { TARGETS, watched } from '../support/fresh.js';
import { betweenOperations, terminateAt } from '../support/interrupt.js';
import { gold, utf8 } from '../support/vectors.js';
import { ENTRIES } from './calls.js';

const LONG = Uint8Array.from(shake(128, 70_001, utf8('stream')));
const context = utf8('files');

/** `bytes` in chunks of the given sizes, by turns. It fills one buffer again and again. */
async function* chunked(bytes, ...sizes) {
  const buffer = new Uint8Array(Math.max(...sizes));
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const chunk = bytes.subarray(at, at + sizes[turn % sizes.length]);
    buffer.set(chunk);
    at += chunk.length;
    yield buffer.subarray(0, chunk.length);
  }
}

const SOURCES = [
  (bytes) => new Blob([bytes]),
  (bytes) => new Blob([bytes.subarray(0, 3), bytes.subarray(3)]).stream(),
  (bytes) => Readable.from([Buffer.from(bytes)]),
  (bytes) => Readable.from([bytes.slice().buffer]),
  (bytes) => chunked(bytes, 1, 0, 47, 767, 2, 5001),
];

const makeWebStream = () => ReadableStream.from([gold.message, LONG]);
const makeNodeStream = () => Readable.from([gold.message, LONG]);

/** Makes a source, lets `use` at it, and gives it. */
const after = (make, use) => async () => {
  const source = make();
  await use(source);
  return source;
};

async function readOneChunk(stream) {
  const reader = stream.getReader();
  await reader.read();
  reader.releaseLock();
}

const USED_SOURCES = {
  'a web stream that was drained and released': after(makeWebStream, (stream) =>
    stream.pipeTo(new WritableStream()),
  ),
  'a web stream that was partly read and released': after(makeWebStream, readOneChunk),
  'a web stream that was cancelled': after(makeWebStream, (stream) => stream.cancel()),
  'a web stream that was teed': after(makeWebStream, (stream) => stream.tee()),
  'the body of a Response that was partly read': after(() => new Response(LONG).body, readOneChunk),
  'the body of a Request that was read as text': async () => {
    const request = new Request('https://origin.example/', { method: 'POST', body: LONG });
    await request.text();
    return request.body;
  },
  'a Node stream that was drained': after(makeNodeStream, (stream) => stream.toArray()),
  'a Node stream that was partly read': after(makeNodeStream, async (stream) => {
    await once(stream, 'readable');
    stream.read();
  }),
  'a Node stream that was partly piped': after(makeNodeStream, async (stream) => {
    await new Promise((resolve) => stream.pipe(new Writable({ highWaterMark: 1, write: resolve })));
  }),
};

/** A stream that gives `chunks` and then stalls. `cancelled` holds each reason that it was given. */
function stalling(...chunks) {
  const cancelled = [];
  const stream = new ReadableStream({
    pull: (controller) => void (chunks.length > 0 && controller.enqueue(chunks.shift())),
    cancel: (reason) => void cancelled.push(reason),
  });
  return { stream, cancelled };
}

describe.each(TARGETS)('%s %s', (entry, name) => {
  test('streams that run side by side give what the plain calls give', async () => {
    const { api } = watched(entry, name);
    const runs = SOURCES.flatMap((source) =>
      [
        [LONG, {}],
        [LONG, { context }, { extraEntropy: gold.seed }],
        [gold.message, {}, { extraEntropy: gold.seed }],
        [new Uint8Array(0), { context }],
      ].map(async ([message, options, hedging]) => {
        const key = api.SigningKey.generate();
        const signature = await key.signStream(source(message), { ...options, ...hedging });
        expect(signature).toEqual(key.sign(message, { ...options, ...hedging }));
        const verify = (bytes) => key.verifyingKey.verifyStream(signature, source(bytes), options);
        expect([await verify(message), await verify(utf8('other'))]).toEqual([true, false]);
      }),
    );
    await Promise.all(runs);
  });

  test('a stream outlives a core that another call lost', async () => {
    const { api, cores } = watched(entry, name);
    const key = api.SigningKey.fromSeed(gold.seed);
    const signing = betweenOperations(cores, () => key.sign(LONG.subarray(0, 9)));
    const onProgress = () => {
      terminateAt(4, signing);
      cores.intercept = undefined;
    };
    expect(await key.signStream(chunked(gold.message, 1), { onProgress })).toEqual(gold.signature);
    expect(cores.memories.length).toBeGreaterThan(gold.message.length);

    trapAt(cores, Op.Update);
    await expect(key.signStream(new Blob([LONG]))).rejects.toMatchObject({ code: 'INTERNAL' });
    expect(await key.signStream(new Blob([gold.message]))).toEqual(gold.signature);
  });
});

describe.each(ENTRIES)('%s', (_, api) => {
  const key = api.SigningKey.fromSeed(gold.seed);
  const verifier = key.verifyingKey;

  test('above 64 MiB it gives the signature of the definition, in flat memory', async () => {
    const live = [];
    async function* large() {
      for (let mib = 0; mib < 65; mib++) {
        if (mib % 60 === 4) live.push(liveBytes());
        yield new Uint8Array(MIB).fill(mib);
      }
    }
    const { signal } = new AbortController();
    const signature = await key.signStream(large(), { context, signal });
    expect(live[1] - live[0]).toBeLessThan(4 * MIB);
    expect(await verifier.verifyStream(signature, large(), { context })).toBe(true);

    const hash = createHash('shake256', { outputLength: 64 }).update(Uint8Array.of(5, ...context));
    for await (const chunk of large()) hash.update(chunk);
    const digest = hash.digest();
    const pairs = Array.from(
      { length: 32 },
      (_, i) => digest[2 * i] + 258 + 257 * digest[2 * i + 1],
    );
    expect(signature).toEqual(key.signMu(commitTo(verifier[ENGINE_KEY](), [66049, ...pairs])));
  });

  test('the signature and the options are read once, at the start', async () => {
    const [label, extraEntropy] = [context.slice(), gold.seed.with(0, 1)];
    const expected = key.sign(gold.message, { context, extraEntropy });
    const signature = expected.slice();
    const both = [
      key.signStream(new Blob([gold.message]), { context: label, extraEntropy }),
      verifier.verifyStream(signature, new Blob([gold.message]), { context: label }),
    ];
    for (const bytes of [label, extraEntropy, signature]) bytes.fill(9);
    expect(await Promise.all(both)).toEqual([expected, true]);
  });

  test('a signature of the wrong length is false', async () => {
    for (const bad of [new Uint8Array(0), Uint8Array.of(...gold.signature, 0, 0)]) {
      expect(await verifier.verifyStream(bad, new Blob([gold.message]))).toBe(false);
    }
  });

  test('destroying the key stops its stream', async () => {
    const doomed = api.SigningKey.fromSeed(gold.seed);
    const { stream, cancelled } = stalling(gold.message, gold.message);
    const signing = doomed.signStream(stream, { onProgress: () => doomed.destroy() });
    await expect(signing).rejects.toMatchObject({ code: 'KEY_DESTROYED' });
    expect(cancelled).toHaveLength(1);
  });

  describe.each([
    ['signStream', (...rest) => key.signStream(...rest)],
    ['verifyStream', (...rest) => verifier.verifyStream(gold.signature, ...rest)],
  ])('%s', (_, call) => {
    test('progress counts bytes, inside a large chunk too', async () => {
      const seen = [];
      await call(chunked(LONG, 70_000), { context, onProgress: (bytes) => seen.push(bytes) });
      expect(seen).toEqual([65_536, 70_000, 70_001]);
    });

    test.each(['before', 'during a chunk', 'while stalled'])(
      'an abort %s cancels',
      async (when) => {
        const [controller, reason] = [new AbortController(), new Error('stop')];
        const { signal } = controller;
        const abort = () => controller.abort(reason);
        const { stream, cancelled } = stalling(LONG);
        const onProgress = vi.fn(when === 'during a chunk' ? abort : () => setTimeout(abort, 20));
        if (when === 'before') abort();
        await expect(call(stream, { signal, onProgress, context })).rejects.toBe(reason);
        expect(cancelled).toEqual([reason]);
        expect(getEventListeners(signal, 'abort')).toEqual([]);
        if (when !== 'while stalled')
          expect(onProgress).toHaveBeenCalledTimes(+(when !== 'before'));
      },
    );

    test('a source that is always ready still lets a timer abort it', async () => {
      let closed = false;
      async function* endless() {
        try {
          for (;;) yield LONG;
        } finally {
          closed = true;
        }
      }
      const signal = AbortSignal.timeout(1);
      await expect(call(endless(), { signal })).rejects.toMatchObject({ name: 'TimeoutError' });
      await vi.waitFor(() => expect(closed).toBe(true));
    });

    test('a failure of the source or of onProgress is the rejection', async () => {
      const failure = new Error('failed');
      const fail = () => {
        throw failure;
      };
      await expect(call(new ReadableStream({ pull: fail }))).rejects.toBe(failure);
      await expect(call(new Blob([LONG]), { onProgress: fail })).rejects.toBe(failure);
    });

    const USED = /^source has been read already/;

    test.each([
      ['a web stream', makeWebStream],
      ['a Node stream', makeNodeStream],
      ['a generator', () => chunked(LONG, 9999)],
      ["a web stream's iterator", () => makeWebStream().values()],
    ])('%s is taken once, and not by two calls at a time', async (_, make) => {
      const source = make();
      const first = call(source, { context });
      await expect(call(source)).rejects.toThrow(USED);
      expect(await first).toEqual(await call(make(), { context }));
      await expect(call(source)).rejects.toThrow(USED);
    });

    test.each(Object.entries(USED_SOURCES))('%s is refused', async (_, make) => {
      await expect(call(await make())).rejects.toMatchObject({
        name: 'TypeError',
        message: expect.stringMatching(USED),
      });
    });

    test('a destroyed Node stream does not pass for an empty one', async () => {
      await expect(call(makeNodeStream().destroy())).rejects.toThrow('Premature close');
    });

    test('a source that is truly empty, or starts anew each time, is taken', async () => {
      const reusable = { [Symbol.asyncIterator]: () => chunked(new Uint8Array(0), 1) };
      const expected = await call(new Blob([]));
      for (const source of [new Blob([]).stream(), Readable.from([]), reusable, reusable]) {
        expect(await call(source)).toEqual(expected);
      }
    });

    test('a chunk that loses its bytes halfway is an error', async () => {
      const chunk = LONG.slice();
      const onProgress = () => structuredClone(chunk.buffer, { transfer: [chunk.buffer] });
      await expect(call(stalling(chunk).stream, { onProgress })).rejects.toThrow('lost its bytes');
    });

    const blob = new Blob([]);
    test.each([
      [[undefined], /^source must be a Blob.*not undefined; the call is \w+Stream\(/],
      [['text'], /^source must be a Blob.*not a string/],
      [[gold.message], /^source must be a Blob.*not a Uint8Array/],
      [[Readable.from(['text'])], /^source chunk must be a Uint8Array.*TextEncoder/],
      [[blob, { signal: new AbortController() }], /^options.signal must be an AbortSignal/],
      [[blob, { onProgress: 1 }], /^options.onProgress must be a function/],
      [[blob, { context: 'text' }], /^options.context must be a Uint8Array/],
      [[blob, { progress() {} }], /^options.progress is not one of/],
      [[blob, {}, context], /follows the last argument/],
    ])('a bad argument rejects with a TypeError: %#', async (args, pattern) => {
      const message = expect.stringMatching(pattern);
      await expect(call(...args)).rejects.toMatchObject({ name: 'TypeError', message });
    });
  });
});
