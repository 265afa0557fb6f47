/** The issuer and a protected route in real servers. */

import { once } from 'node:events';
import { getRequestListener } from '@hono/node-server';
import express from 'express';
import { Hono } from 'hono';
import { describe, expect, test, vi } from 'vitest';
import { fetchWithToken } from 'zkdilithium/privacy-pass/linkable';
import { nodeGuard, nodeHandler } from 'zkdilithium/privacy-pass/node';
import { silenceErrors } from './guarded-sites.js';
import { listenNode, newIssuer, newOrigin, REQUEST_TYPE, rawRequest } from './support.js';

const issuer = newIssuer({ basePath: '/api/pp' });
const echo = async (request) => Response.json(await request.json());
const hono = (app) => getRequestListener(app.fetch, { overrideGlobalObjects: false });

/** Each has the issuer under `/api/pp`, and echoes JSON at the protected `/members/echo`. */
const STACKS = {
  'node:http with a handler': (origin, options) => {
    const route = origin.protect(echo, options);
    return nodeHandler((request) =>
      (request.url.includes('/api/') ? issuer.fetch : route)(request),
    );
  },
  'node:http with a guard': (origin, options) => {
    const guard = nodeGuard(origin, options);
    return (request, response) =>
      request.url.startsWith('/api/')
        ? nodeHandler(issuer.fetch)(request, response)
        : guard(request, response, () => request.pipe(response));
  },
  Express: (origin, options) =>
    express()
      .use('/api/pp', nodeHandler(issuer.fetch))
      .use('/members', nodeGuard(origin, options), express.json({ limit: '2mb' }))
      .put('/members/echo', (request, response) => response.json(request.body)),
  'Express behind body parsers': (origin, options) =>
    express()
      .use(express.json({ limit: '2mb' }), express.raw({ type: '*/*' }))
      .use('/api/pp', nodeHandler(issuer.fetch))
      .use('/members', nodeGuard(origin, options))
      .put('/members/echo', (request, response) => response.json(request.body)),
  Hono: (origin, options) => {
    const route = origin.protect(echo, options);
    const app = new Hono().all('/api/pp/*', (c) => issuer.fetch(c.req.raw));
    return hono(app.all('/members/*', (c) => route(c.req.raw)));
  },
};

describe.each(Object.entries(STACKS))('%s', (_, stack) => {
  async function deploy(options?) {
    const { url } = await listenNode((name) => stack(newOrigin({ name }), options));
    const issuers = [{ name: 'issuer.example', url: `${url}/api/pp/` }];
    const route = `${url}/members/echo`;
    const headers = { 'content-type': 'application/json', origin: 'https://page.example' };
    const put = (value) =>
      fetchWithToken(route, { method: 'PUT', headers, body: JSON.stringify(value) }, { issuers });
    return { route, put };
  }

  test('lets a token in, with its body whole, and nothing else', async () => {
    const { route, put } = await deploy();
    // Each 401 leaves the body unread, and the long one is more than the sockets hold.
    for (const value of [['short'], ['x'.repeat(1e6)], ['after it']]) {
      expect(await (await put(value)).json()).toEqual(value);
    }
    const refused = await fetch(route);
    expect([refused.status, await refused.text()]).toEqual([401, 'missing\n']);
    expect(refused.headers.get('www-authenticate').length).toBeLessThan(200);
    expect(refused.headers.has('access-control-allow-origin')).toBe(false);
  });

  test('opens the preflight, the challenge and the answer to a page', async () => {
    const { route, put } = await deploy({ cors: ['https://page.example'] });
    const headers = { origin: 'https://page.example', 'access-control-request-method': 'PUT' };
    const answers = [
      await fetch(route, { method: 'OPTIONS', headers }),
      await fetch(route, { headers }),
      await put([]),
    ];
    expect(answers.map(({ status }) => status)).toEqual([204, 401, 200]);
    expect(answers[0].headers.get('access-control-allow-methods')).toBe('PUT');
    for (const answer of answers) {
      expect(Object.fromEntries(answer.headers)).toMatchObject({
        'access-control-allow-origin': 'https://page.example',
        'access-control-expose-headers': 'www-authenticate, retry-after',
        vary: 'origin',
      });
    }
  });
});

test('the guard hands over the verdict, and keeps the headers of earlier middleware', async () => {
  const { url } = await listenNode((name) =>
    express()
      .use('/api/pp', nodeHandler(issuer.fetch))
      .use((_, response, next) => {
        response.set('access-control-expose-headers', 'x-mine');
        next();
      })
      .use(nodeGuard(newOrigin({ name })), (request, response) =>
        response.json(request.privacyPass),
      ),
  );
  expect((await fetch(url)).headers.get('access-control-expose-headers')).toBe(
    'x-mine, www-authenticate, retry-after',
  );
  const issuers = [{ name: 'issuer.example', url: `${url}/api/pp` }];
  expect(await (await fetchWithToken(url, {}, { issuers })).json()).toEqual({ ok: true });
});

describe('the Node adapters', () => {
  const fail = () => {
    throw new Error('broken');
  };

  test('give an error to Express, and log it under node:http', async () => {
    const log = silenceErrors();
    const plain = await listenNode(() => nodeHandler(fail));
    expect((await fetch(plain.url)).status).toBe(500);
    expect(log).toHaveBeenCalledExactlyOnceWith(expect.any(String), new Error('broken'));
    const app = await listenNode(() =>
      express().use(nodeHandler(fail), (error, _, response, __) => response.send(error.message)),
    );
    expect(await (await fetch(app.url)).text()).toBe('broken');
  });

  test('let nobody in when the guard itself fails', async () => {
    silenceErrors();
    const [guard, next] = [nodeGuard({ protect: () => fail }), vi.fn()];
    const { url } = await listenNode(() => (request, response) => guard(request, response, next));
    expect((await fetch(url)).status).toBe(500);
    expect(next).not.toHaveBeenCalled();
  });

  test.each([
    ['the handler', () => nodeHandler(issuer.fetch)],
    ['the guard', () => nodeGuard(newOrigin())],
  ])('do not reject if a timeout has answered before %s', async (_, adapterOf) => {
    const [log, adapter, next, calls] = [silenceErrors(), adapterOf(), vi.fn(), []];
    const { url } = await listenNode(() => (request, response) => {
      calls.push(adapter(request, response, next));
      response.writeHead(503).end('timed out');
    });
    expect(await (await fetch(url)).text()).toBe('timed out');
    // Under `node:http` and Express 4, a rejection ends the process.
    await Promise.all(calls);
    expect([log.mock.calls, next.mock.calls]).toEqual([[], []]);
  });

  test('stream an answer, and keep its cookies apart', async () => {
    const headers = ['a=1', 'b=2'].map((cookie) => ['set-cookie', cookie]);
    const endless = new ReadableStream({ start: (stream) => stream.enqueue(Uint8Array.of(7)) });
    const { url } = await listenNode(() => nodeHandler(() => new Response(endless, { headers })));
    const response = await fetch(url);
    expect(response.headers.getSetCookie()).toEqual(['a=1', 'b=2']);
    expect([...(await response.body.getReader().read()).value]).toEqual([7]);
  });

  test.each([
    ['GET /a?b HTTP/1.1\r\nhost: site.example:81', /200 OK.*http:\/\/site.example:81\/a\?b/s],
    ['GET /a HTTP/1.1\r\nhost: site.example/b?', /200 OK.*http:\/\/site.example\/a\r/s],
    ['GET //a/b HTTP/1.1\r\nhost: a b', /200 OK.*http:\/\/localhost\/\/a\/b/s],
    ['OPTIONS * HTTP/1.1\r\nhost: a', /400 Bad/],
    ['TRACE / HTTP/1.1\r\nhost: a', /400 Bad/],
  ])('answer %j', async (head, expected) => {
    const { host } = await listenNode(() => nodeHandler(({ url }) => new Response(url)));
    expect(await rawRequest(host, `${head}\r\nconnection: close`).answer).toMatch(expected);
  });

  test('refuse an oversized body before its end, and then take the next request', async () => {
    const { host } = await listenNode(() => nodeHandler(issuer.fetch));
    const head = `POST /token-request HTTP/1.1\r\nhost: a\r\ncontent-type: ${REQUEST_TYPE}`;
    const { socket, answer } = rawRequest(host, `${head}\r\ncontent-length: 1000100`);
    socket.write(new Uint8Array(100));
    expect(String(await once(socket, 'data'))).toMatch('HTTP/1.1 422');
    socket.write(new Uint8Array(1e6));
    socket.write('GET / HTTP/1.1\r\nhost: a\r\nconnection: close\r\n\r\n');
    expect(await answer).toMatch('HTTP/1.1 404');
  });

  test('say so if a parser has taken the body', async () => {
    const handler = nodeHandler(
      async (request) => new Response(await request.text().catch(String)),
    );
    const { url } = await listenNode(() => express().use(express.text(), handler));
    const response = await fetch(url, { method: 'POST', body: 'text' });
    expect(await response.text()).toMatch('a body parser has read the body already');
  });

  test('are named by the error when they are forgotten, and check their arguments', async () => {
    for (const handler of [issuer.fetch, newOrigin().protect(echo)]) {
      await expect(handler({ headers: {} })).rejects.toThrow('zkdilithium/privacy-pass/node');
    }
    expect(() => nodeHandler(issuer)).toThrow(/^handler must be a function/);
    expect(() => nodeGuard(issuer)).toThrow(/^origin.protect must be a function/);
    expect(() => nodeGuard(newOrigin(), { corse: true })).toThrow(/^options.corse is not one of/);
  });
});
