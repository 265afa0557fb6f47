/** What gets through the gate: paths, headers and bodies. One gate and one pass serve all these tests. */

import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { fetchWithCredential } from 'zkdilithium/privacy-pass/unlinkable';
import { ENTER } from '../privacy-pass/browser.js';
import { CLAIMS, FORGERIES, OPEN, PROTECTED, REFUSED } from './spellings.js';
import { echo, openMember, SHOWN, SITE, sendRaw, startGate, startUpstream } from './support.js';

let serve = echo;
const upstream = await startUpstream((...args) => serve(...args), 0, afterAll);
const gate = await startGate({ upstream: upstream.url, open: OPEN }, { onEnd: afterAll });
const member = await openMember(() => gate.url);
const PAGE = '/papers//caf%c3%a9/%7eflood?lang=en';
const visit = await member.enter(SITE + PAGE);
const pass = member.listCookies(SITE + PAGE);

beforeEach(() => {
  serve = echo;
  upstream.seen.length = 0;
});

const readEcho = async (...request) => JSON.parse((await sendRaw(gate, ...request)).body);
const OWN_HEADERS = {
  host: ['archive.example'],
  'x-forwarded-host': ['archive.example'],
  'x-forwarded-proto': ['https'],
  connection: ['close'],
};
const ADMITTED = { ...OWN_HEADERS, 'zkdilithium-attributes': [SHOWN] };
/** Each kind of request that is passed on, with the headers that the gate gives it. */
const KINDS = [
  ['an open page', 'GET /open/a', [], OWN_HEADERS],
  ['a protected page', `GET ${PAGE}`, [`Cookie: ${pass}`], ADMITTED],
];

describe('paths', () => {
  test('a browser keeps its spelling, and the upstream gets the normal one', () => {
    expect([visit.status, visit.url]).toEqual([200, SITE + PAGE]);
    expect(JSON.parse(visit.text).url).toBe('/papers/caf%C3%A9/~flood?lang=en');
    expect(visit.headers.get('cache-control')).toBe('private');
  });

  test.each([
    ['/', '/'],
    ['/open/..', '/'],
    ['/%61bout', '/about'],
    ['/search?q=/../a%2fb;c\\', '/search?q=/../a%2fb;c\\'],
    ['//open///a/./b/../c?v=1', '/open/a/c?v=1'],
    ['/secret/%2e%2E/open/', '/open/'],
    ['/open/caf%c3%a9%20100%25.png', '/open/caf%C3%A9%20100%25.png'],
    ['/open/[...slug]..js', '/open/[...slug]..js'],
    ['http://other.invalid/open/a', '/open/a'],
  ])('%s is open, as %s', async (target, url) => {
    expect(await readEcho(`GET ${target}`)).toMatchObject({ url, headers: OWN_HEADERS });
  });

  test.each([
    ...PROTECTED.map((target) => [target, 401]),
    ...REFUSED.map((target) => [target, 400]),
  ])('%j gets %i, also with a pass for another page', async (target, status) => {
    for (const headers of [[], [`Cookie: ${pass}`]]) {
      expect((await sendRaw(gate, `GET ${target}`, headers)).status).toBe(status);
    }
    expect(upstream.seen).toEqual([]);
  });

  test.each([
    ['Content-Length: 3', 'p=7'],
    ['Transfer-Encoding: chunked', '3\r\np=7\r\n0\r\n\r\n'],
  ])('a body with %s is open only where a query is', async (header, body) => {
    const statuses = [];
    for (const line of ['POST /', 'GET /about', 'POST /search', 'POST /open/a']) {
      statuses.push((await sendRaw(gate, line, [header], body)).status);
    }
    expect(statuses).toEqual([401, 401, 200, 200]);
    expect(upstream.seen).toEqual(['/search', '/open/a']);
  });

  test('no other method gets further', async () => {
    const statuses = [];
    for (const method of ['HEAD', 'POST', 'PUT', 'OPTIONS', 'PROPFIND', 'TRACE']) {
      statuses.push((await sendRaw(gate, `${method} /secret`)).status);
    }
    expect(statuses).toEqual([401, 401, 401, 401, 401, 405]);
    expect((await sendRaw(gate, `CONNECT 127.0.0.1:${upstream.port}`)).head).toBe('');
    expect(upstream.seen).toEqual([]);
  });

  test("the wallet's form is the gate's, though its folder is open", async () => {
    expect((await sendRaw(gate, `POST ${ENTER}`)).status).toBe(400);
    expect(upstream.seen).toEqual([]);
  });
});

describe.each(KINDS)('headers for %s', (_, line, given, expected) => {
  const send = async (headers) => (await readEcho(line, [...given, ...headers])).headers;

  test('have no forged attributes, in any spelling or number', async () => {
    expect(await send(FORGERIES.map((name) => `${name}: e30`))).toEqual(expected);
  });

  test('name no other path, host or address', async () => {
    const names = [...CLAIMS, 'X-Forwarded-Host', 'X-Forwarded-Proto'];
    expect(await send(names.map((name) => `${name}: /secret`))).toEqual(expected);
  });

  test("lose those of the connection, but none of the gate's own", async () => {
    const listed = 'Zkdilithium-Attributes, Host,x-forwarded-proto ,X-Hop, Upgrade';
    const hops = ['X-Hop: 1', 'Keep-Alive: 5', 'TE: trailers', 'Upgrade: h2c', 'HTTP2-Settings: a'];
    const others = ['Proxy-Authorization: Basic YQ==', 'Proxy-Connection: close', 'Trailer: A'];
    expect(await send([`Connection: ${listed}`, ...hops, ...others])).toEqual(expected);
  });

  test("keep the site's own, without any pass", async () => {
    const own = ['Range: bytes=1-', 'X-Mine: a', 'X-Mine: b', 'Authorization: Basic YQ=='];
    const cookies = ['Cookie: zkdilithium-pass-a=1; theme=dark; zkdilithium-pass-b=2;x=y'];
    expect(await send([...own, ...cookies])).toEqual({
      ...expected,
      range: ['bytes=1-'],
      'x-mine': ['a', 'b'],
      authorization: ['Basic YQ=='],
      cookie: ['theme=dark;x=y'],
    });
  });
});

test.each(KINDS)("for %s, a file's name keeps its bytes both ways", async (_, line, given) => {
  const value = 'attachment; filename="café 嘊.pdf"';
  const bytes = Buffer.from(value).toString('latin1');
  serve = ({ headers, socket }) => {
    const head = `Content-Length: 1\r\nContent-Disposition: ${headers['content-disposition']}`;
    socket.end(`HTTP/1.1 200 OK\r\n${head}\r\n\r\n!`, 'latin1');
  };
  const sent = [...given, 'Content-Length: 1', `Content-Disposition: ${bytes}`];
  expect((await sendRaw(gate, line, sent, '?')).head).toContain(`content-disposition: ${value}`);
});

test('no header opens a protected page', async () => {
  const forged = [
    ...FORGERIES.map((name) => `${name}: ${SHOWN}`),
    ...CLAIMS.map((name) => `${name}: /open/a`),
  ];
  expect((await sendRaw(gate, 'GET /secret', forged)).status).toBe(401);
  expect(upstream.seen).toEqual([]);
});

describe('bodies', () => {
  const INNER = 'GET /secret HTTP/1.1\r\nHost: a\r\n\r\n';
  const CHUNKED = `${INNER.length.toString(16)}\r\n${INNER}\r\n0\r\nZkdilithium-Attributes: e30\r\n\r\n`;
  const LENGTH = `Content-Length: ${INNER.length}`;
  const FILLER = Array(2100).fill('a: b');

  test.each([
    ['a length', [LENGTH], INNER],
    ['a length that Connection lists', [LENGTH, 'Connection: content-length'], INNER],
    ['a length after 2,100 headers', [...FILLER, LENGTH], INNER],
    ['chunks', ['Transfer-Encoding: chunked', 'Connection: transfer-encoding'], CHUNKED],
  ])('a request inside a GET with %s stays its body', async (_, headers, body) => {
    expect(await readEcho('GET /open/a', headers, body)).toMatchObject({ body: INNER });
    expect(upstream.seen).toEqual(['/open/a']);
  });

  test.each([
    [[LENGTH, 'Transfer-Encoding: chunked'], 400],
    [[LENGTH, 'Content-Length: 0'], 400],
    [['Transfer-Encoding : chunked'], 400],
    [['X-A: a', ' Zkdilithium-Attributes: e30'], 400],
    [['Transfer-Encoding: gzip, chunked'], 501],
  ])('%j gets %i', async (headers, status) => {
    expect((await sendRaw(gate, 'POST /open/a', headers, CHUNKED)).status).toBe(status);
    expect(upstream.seen).toEqual([]);
  });

  test('a post with no body says so, as not every server takes chunks', async () => {
    const { headers } = await readEcho('POST /open/a');
    expect(headers).toEqual({ ...OWN_HEADERS, 'content-length': ['0'] });
  });

  test("a program's body arrives, and its pass does not", async () => {
    const init = { method: 'PUT', body: 'a note' };
    const got = await (await fetchWithCredential(`${SITE}/notes`, init, member.options)).json();
    expect(got).toMatchObject({ ...init, url: '/notes', headers: ADMITTED });
    expect(got.headers).not.toHaveProperty('authorization');
  });
});

describe.each(KINDS)('the answer for %s', (kind, line, given) => {
  async function fetchHead(status, headers) {
    serve = (_, outgoing) => outgoing.writeHead(status, headers).end();
    return (await sendRaw(gate, line, given)).head.split('\r\n');
  }

  test("keeps its status and cookies, and loses the connection's headers", async () => {
    const head = await fetchHead(404, {
      'set-cookie': ['a=1', 'b=2'],
      'cache-control': 'public, max-age=60',
      connection: 'x-hop',
      'x-hop': '1',
      'proxy-authenticate': 'Basic',
      upgrade: 'h2c',
    });
    const caching = `cache-control: ${kind === 'an open page' ? 'public' : 'private'}, max-age=60`;
    const kept = ['HTTP/1.1 404 Not Found', 'set-cookie: a=1', 'set-cookie: b=2', caching];
    expect(head).toEqual(expect.arrayContaining(kept));
    expect(head.join()).not.toMatch(/x-hop|proxy-|upgrade/i);
  });

  test.each([
    ['http://127.0.0.1:PORT/a/?b#c', `${SITE}/a/?b#c`],
    ['http://archive.example:PORT//a/', `${SITE}//a/`],
    ['http://archive.example/a/', `${SITE}/a/`],
    ['https://cdn.example/a', 'https://cdn.example/a'],
    ['../a', '../a'],
  ])('redirects to %s as %s', async (location, expected) => {
    const head = await fetchHead(302, { location: location.replace('PORT', upstream.port) });
    expect(head).toContain(`location: ${expected}`);
  });
});

test('a redirect to another spelling costs no second visit', async () => {
  serve = (incoming, outgoing) => {
    if (incoming.url !== '/old') return echo(incoming, outgoing);
    outgoing.writeHead(301, { location: `${upstream.url}/caf%c3%a9/` }).end('moved');
  };
  expect(await member.enter(`${SITE}/old`)).toMatchObject({
    status: 200,
    url: `${SITE}/caf%c3%a9/`,
  });
});
