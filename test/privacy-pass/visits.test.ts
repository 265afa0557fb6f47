/** What one token pays for: any number of guards, a few redirects, and one page. */

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import express from 'express';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { memoryStore } from 'zkdilithium/privacy-pass';
import { nodeGuard, nodeHandler } from 'zkdilithium/privacy-pass/node';
import { remove, temporaryFolder } from '../support/install.js';
import { deploySite, TOKENS } from './guarded-sites.js';
import { outcomeOf } from './unlinkable-support.js';

/** `/go?to=…&status=…` redirects wherever it is told, and any other path is a page. */
function route(method, target) {
  const { pathname, searchParams } = new URL(target, 'http://host');
  if (pathname !== '/go') return { status: 200, text: `${method} ${pathname}` };
  const headers = { location: searchParams.get('to') };
  return { status: Number(searchParams.get('status') ?? 302), headers, text: 'moved' };
}
const go = (to, status = 302) => `/go?${new URLSearchParams({ to, status })}`;
const serve = ({ method, url }) => new Response(route(method, url).text, route(method, url));

const SITES = {
  protect: (origin) => nodeHandler(origin.protect(serve)),
  nodeGuard: (origin) =>
    express().use(nodeGuard(origin), ({ method, url }, response) => {
      const { status, headers, text } = route(method, url);
      response
        .status(status)
        .set(headers ?? {})
        .write(text);
      response.end();
    }),
};

describe.each(Object.keys(TOKENS))('%s', (token) => {
  test('express.static redirects to a folder, across origins that share a slow store', async () => {
    const root = temporaryFolder();
    onTestFinished(() => remove(root));
    mkdirSync(join(root, 'guide'));
    writeFileSync(join(root, 'guide/index.html'), 'the guide');
    // The record of the redirect, which is the second or third, is slower than those after it.
    const [memory, delays] = [memoryStore(), [0, 100, 100]];
    const store = {
      spend: (...args) => sleep(delays.shift() ?? 0).then(() => memory.spend(...args)),
    };
    const { visit, replay } = await deploySite(
      token,
      (origin) => express().use(nodeGuard(origin), express.static(root)),
      { peers: true, origin: { store } },
    );
    expect(await outcomeOf(await visit('/guide'))).toBe('200 the guide');
    for (const path of ['/guide/', '/guide']) expect((await replay(path)).status).toBe(401);
  });

  describe.each(Object.entries(SITES))('a redirect behind %s', (_, site) => {
    test.each([
      ['GET', 301, 'GET'],
      ['POST', 302, 'GET'],
      ['PUT', 303, 'GET'],
      ['POST', 307, 'POST'],
      ['PUT', 308, 'PUT'],
    ])('of a %s by %i is followed with a %s', async (method, status, followed) => {
      const { visit } = await deploySite(token, site);
      const response = await visit(
        go(`page?a=${Buffer.from('é').toString('latin1')}#top`, status),
        { method },
      );
      expect(await outcomeOf(response)).toBe(`200 ${followed} /page`);
    });

    test('is followed three times, by a full URL too, and no more', async () => {
      const { visit, url } = await deploySite(token, site);
      expect(await outcomeOf(await visit(go(go(go(`${url}/page`)))))).toBe('200 GET /page');
      const { visit: start, replay } = await deploySite(token, site);
      let response = await start(go(go(go(go('/page')))), { redirect: 'manual' });
      const statuses = [];
      for (const _ of [1, 2, 3, 4]) {
        response = await replay(response.headers.get('location'));
        statuses.push(response.status);
      }
      expect(statuses).toEqual([302, 302, 302, 401]);
    });

    test('opens its target once, however many ask at a time', async () => {
      const { visit, replay } = await deploySite(token, site, { peers: true });
      await visit(go('/page'), { redirect: 'manual' });
      const answers = await Promise.all([1, 2, 3, 4, 5].map(() => replay('/page')));
      expect(answers.map(({ status }) => status).sort()).toEqual([200, 401, 401, 401, 401]);
    });

    test.each([
      ['another path', go('/page'), '/other', 'GET'],
      ['another query', go('/page?n=1'), '/page?n=2', 'GET'],
      ['another method', go('/page'), '/page', 'DELETE'],
      ["the path of another server's page", go('//cdn.example/page'), '/page', 'GET'],
      ['the Location of what is no redirect', go('/page', 201), '/page', 'GET'],
      ['anything after a page', '/page', '/other', 'GET'],
    ])('does not open %s, however often it is tried', async (_, first, second, method) => {
      const { visit, replay } = await deploySite(token, site);
      expect((await visit(first, { redirect: 'manual' })).status).toBeLessThan(400);
      for (const _ of [1, 2, 3, 4, 5]) expect((await replay(second, method)).status).toBe(401);
    });
  });

  test('replays can add only six records to the store', async () => {
    const [memory, ids] = [memoryStore(), new Set()];
    const store = { spend: (id, ttl) => ids.add(id) && memory.spend(id, ttl) };
    const { visit, replay } = await deploySite(token, SITES.protect, { origin: { store } });
    await visit('/page');
    const before = ids.size;
    for (let n = 0; n < 8; n++) await replay(`/page${n}`);
    expect(ids.size - before).toBe(6);
    expect(Math.max(...[...ids].map(({ length }) => length))).toBeLessThanOrEqual(64);
  });

  const cors = ['https://page.example'];
  test.each([
    [
      'two routers that each use a guard',
      (origin) =>
        express().use(
          express.Router().use(nodeGuard(origin, { cors })).get('/other', vi.fn()),
          express.Router().use(nodeGuard(origin, { cors }), nodeHandler(serve)),
        ),
    ],
    [
      'protect inside protect',
      (origin) => {
        const inner = origin.protect(serve, { cors });
        return nodeHandler(origin.protect((request) => inner(request), { cors }));
      },
    ],
    [
      'protect inside nodeGuard',
      (origin) =>
        express().use(nodeGuard(origin, { cors }), nodeHandler(origin.protect(serve, { cors }))),
    ],
  ])('%s take one token, through a redirect too', async (_, site) => {
    const { visit, replay } = await deploySite(token, site);
    const response = await visit(go('/page'), { headers: { origin: cors[0] } });
    expect(await outcomeOf(response)).toBe('200 GET /page');
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'cache-control': 'private',
      'access-control-expose-headers': 'www-authenticate, retry-after',
      vary: 'origin',
    });
    expect((await replay('/page')).status).toBe(401);
  });

  test('a replay is refused while the first request is still being served', async () => {
    const site = await deploySite(token, (origin) =>
      nodeHandler(origin.protect(async () => new Response(`${(await site.replay('/')).status}`))),
    );
    expect(await outcomeOf(await site.visit('/'))).toBe('200 401');
  });

  test("another origin's guard inside takes nothing on trust", async () => {
    const other = (await TOKENS[token]('other.example')).newOrigin();
    const { visit } = await deploySite(token, (origin) =>
      express().use(nodeGuard(origin), nodeGuard(other), nodeHandler(serve)),
    );
    expect((await visit('/page')).status).toBe(401);
  });
});
