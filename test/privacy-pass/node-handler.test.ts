/** What `nodeHandler` does with streams, aborts and fetched answers. */

import { once } from 'node:events';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import express from 'express';
import { expect, test, vi } from 'vitest';
import { nodeHandler } from 'zkdilithium/privacy-pass/node';
import { deploySite, silenceErrors } from './guarded-sites.js';
import { listen, listenNode, rawRequest } from './support.js';

const TEXT = 'a page '.repeat(100);

test('the headers do not wait for the first chunk, and leaving cancels the body', async () => {
  const [cancel, leave] = [vi.fn(), new AbortController()];
  const { url } = await listen(() => () => new Response(new ReadableStream({ cancel })));
  expect((await fetch(url, { signal: leave.signal })).status).toBe(200);
  leave.abort();
  await vi.waitFor(() => expect(cancel).toHaveBeenCalledOnce(), 30_000);
});

test('HEAD is answered at once, and its body is cancelled', async () => {
  const cancel = vi.fn();
  const { url } = await listen(() => () => new Response(new ReadableStream({ cancel })));
  expect((await fetch(url, { method: 'HEAD' })).status).toBe(200);
  expect(cancel).toHaveBeenCalledOnce();
});

test('request.signal aborts when the client leaves, and that is no failure', async () => {
  const [log, calls, signals] = [silenceErrors(), [], []];
  const handler = nodeHandler(async ({ signal, method }) => {
    signals.push(signal);
    if (method === 'GET') return new Response();
    socket.destroy();
    await once(signal, 'abort');
    throw signal.reason;
  });
  const { host, url } = await listenNode(
    () =>
      (...args) =>
        calls.push(handler(...args)),
  );
  await (await fetch(url)).text();
  const { socket, answer } = rawRequest(host, 'DELETE / HTTP/1.1\r\nhost: a');
  await answer;
  await Promise.all(calls);
  expect(signals.map(({ aborted }) => aborted)).toEqual([false, true]);
  expect(log).not.toHaveBeenCalled();
});

test.each([
  ['gzip', gzipSync(TEXT), null],
  ['gzip, br', brotliCompressSync(gzipSync(TEXT)), null],
  ['unknown', Buffer.from(TEXT), 'unknown'],
])('a fetched body in %s is labelled as what it now is', async (coding, bytes, label) => {
  const headers = { 'content-encoding': coding, 'content-length': `${bytes.length}` };
  // This one is encoded by its handler, and keeps its label.
  const upstream = await listen(() => () => new Response(bytes, { headers }));
  const relay = () => fetch(upstream.url);
  const open = await listen(() => relay);
  const guarded = await deploySite('linkable', (origin) => nodeHandler(origin.protect(relay)));
  expect((await relay()).headers.get('content-encoding')).toBe(coding);
  for (const response of [await fetch(open.url), await guarded.visit('/')]) {
    expect([response.headers.get('content-encoding'), await response.text()]).toEqual([
      label,
      TEXT,
    ]);
  }
});

test('a body that breaks is logged, and does not pass for a whole one', async () => {
  const log = silenceErrors();
  let stream: ReadableStreamDefaultController;
  const body = new ReadableStream({ start: (given) => (stream = given) });
  const response = await fetch((await listen(() => () => new Response(body))).url);
  stream.error(new Error('broken'));
  await expect(response.text()).rejects.toThrow();
  expect(log).toHaveBeenCalledExactlyOnceWith(expect.any(String), new Error('broken'));
});

test('a handler that gives no Response is a logged 500', async () => {
  const log = silenceErrors();
  const { url } = await listenNode(() => nodeHandler(() => 'text'));
  expect((await fetch(url)).status).toBe(500);
  expect(log.mock.lastCall[1].message).toBe('the handler must give a Response, not a string');
});

test("Express's full URL, its raw body and its cookies are kept", async () => {
  const handler = nodeHandler(async (request) => {
    const text = `${new URL(request.url).pathname} ${await request.text()}`;
    return new Response(text, { headers: { 'set-cookie': 'b=2' } });
  });
  const setCookie = (_, response, next) => next(void response.setHeader('set-cookie', 'a=1'));
  const { url } = await listenNode(() =>
    express().use('/mount', express.raw({ type: '*/*' }), setCookie, handler),
  );
  const response = await fetch(`${url}/mount/page`, { method: 'POST', body: 'sent' });
  expect(await response.text()).toBe('/mount/page sent');
  expect(response.headers.getSetCookie()).toEqual(['a=1', 'b=2']);
});

test('a body that is read after the answer is an error, and not an empty one', async () => {
  let kept: Request;
  const { url } = await listen(() => (request) => {
    kept = request;
    return new Response();
  });
  await (await fetch(url, { method: 'POST', body: 'sent' })).text();
  await expect(kept.text()).rejects.toThrow('the answer was sent before the body was read');
});
