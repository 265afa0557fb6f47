/** No shared cache may keep a protected answer. */

import { describe, expect, test } from 'vitest';
import { nodeGuard, nodeHandler } from 'zkdilithium/privacy-pass/node';
import { deploySite, TOKENS } from './guarded-sites.js';
import { listen } from './support.js';
import { freezeClocks } from './unlinkable-support.js';

const SHARED = {
  'Cache-Control': 'public, max-age=60, s-maxage=600',
  Expires: 'Tue, 01 Jan 2999 00:00:00 GMT',
  'X-Accel-Expires': '600',
  'Surrogate-Control': 'max-age=600',
  'CDN-Cache-Control': 'max-age=600',
  'Cloudflare-CDN-Cache-Control': 'max-age=600',
  'Edge-Control': 'cache-maxage=600s',
  'X-Mine': 'kept',
};
const PAIRS = Object.entries(SHARED);

function expectPrivate({ headers }) {
  const left = PAIRS.map(([name]) => [name, headers.get(name)]).filter(([, value]) => value);
  expect(Object.fromEntries(left)).toEqual({
    'Cache-Control': 'private, max-age=60',
    'X-Mine': 'kept',
  });
}

const setAll = (response) => {
  for (const pair of PAIRS) response.setHeader(...pair);
  return response;
};
const behindGuard = (write) => (origin) => {
  const guard = nodeGuard(origin);
  return (request, response) => guard(request, response, () => write(response));
};
const behindProtect = (handler) => (origin) => nodeHandler(origin.protect(handler));

describe.each(Object.keys(TOKENS))('%s', (token) => {
  const visit = async (makeListener, init?) =>
    (await deploySite(token, makeListener)).visit('/', init);

  test.each([
    ['setHeader', (response) => setAll(response).end()],
    ['flushHeaders', (response) => setAll(response).flushHeaders()],
    ['an object', (response) => response.writeHead(200, SHARED).end()],
    ['a reason and an object', (response) => response.writeHead(200, 'Fine', SHARED).end()],
    ['no reason and an object', (response) => response.writeHead(200, undefined, SHARED).end()],
    ['a flat list', (response) => response.writeHead(200, PAIRS.flat()).end()],
    ['a list of pairs', (response) => response.writeHead(200, PAIRS).end()],
    ['writeHeader', (response) => response.writeHeader(200, SHARED).end()],
    ['a 304', (response) => response.writeHead(304, SHARED).end()],
    ['a 404', (response) => response.writeHead(404, SHARED).end()],
  ])('nodeGuard, with %s', async (_, write) => {
    expectPrivate(await visit(behindGuard(write)));
  });

  test('nodeGuard, behind middleware that sets headers at the last moment', async () => {
    const response = await visit((origin) => (request, response) => {
      const { writeHead } = response;
      response.writeHead = (...args) => writeHead.apply(setAll(response), args);
      behindGuard(() => response.end())(origin)(request, response);
    });
    expectPrivate(response);
  });

  test("nodeGuard keeps writeHead's reason and its repeated headers", async () => {
    const cookies = ['set-cookie', 'a=1', 'set-cookie', 'b=2'];
    const response = await visit(behindGuard((to) => to.writeHead(201, 'Made', cookies).end()));
    expect([response.status, response.statusText]).toEqual([201, 'Made']);
    expect(response.headers.getSetCookie()).toEqual(['a=1', 'b=2']);
  });

  test('protect, with headers of its own and with the fixed ones of fetch', async () => {
    const answer = () => new Response('page', { headers: SHARED });
    const upstream = await listen(() => answer);
    for (const handler of [answer, () => fetch(upstream.url)]) {
      const response = await visit(behindProtect(handler));
      expectPrivate(response);
      expect(await response.text()).toBe('page');
    }
  });
});

test.each([
  [{}, 'private'],
  [{ 'cache-control': 'no-store' }, 'private, no-store'],
  [{ 'cache-control': 'PUBLIC,Max-Age=5,immutable' }, 'private, max-age=5, immutable'],
  [{ 'cache-control': 'private="a, public", max-age="5"' }, 'private, max-age="5"'],
  [{ 'cache-control': 'no-cache="set-cookie", proxy-revalidate' }, 'private, no-cache'],
  [{ 'cache-control': 'x="unclosed, s-maxage=5' }, 'private'],
  [{ expires: 'Tue, 01 Jan 2030 00:01:00 GMT' }, 'private, max-age=60'],
  [{ expires: '0' }, 'private, max-age=0'],
])("the browser's own cache is told what %j meant", async (headers, expected) => {
  freezeClocks();
  const handler = () => new Response(null, { headers });
  const { visit } = await deploySite('linkable', behindProtect(handler));
  expect((await visit('/')).headers.get('cache-control')).toBe(expected);
});
