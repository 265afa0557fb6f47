/** Privacy Pass from pages on another origin, and behind nginx. */

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import express from 'express';
import { chromium } from 'playwright-core';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { fetchWithToken } from 'zkdilithium/privacy-pass/linkable';
import { nodeGuard, nodeHandler } from 'zkdilithium/privacy-pass/node';
import { BROWSERS, browserPath, CHROMIUM_FLAGS, runPage } from '../../scripts/lib/browsers.js';
import { serve } from '../../scripts/lib/server.js';
import { freePort } from '../privacy-pass/processes.js';
import * as linkable from '../privacy-pass/support.js';
import {
  ADULT,
  lastingWindow,
  MEMBER,
  newIssuer,
  newOrigin,
  showVisit,
} from '../privacy-pass/unlinkable-support.js';
import { remove, temporaryFolder } from '../support/install.js';
import { startNginx } from './support/nginx.js';
import { bundle, PROJECT, pageFor } from './support/project.js';

const { listen, listenNode } = linkable;
const WELCOME = '200 {"country":"NZ"}';

/** An issuer that wants a session cookie, an origin, and a page, each on its own port. */
async function deploy({ limit, proxied = false }) {
  const root = temporaryFolder();
  const site = await serve({ root });
  onTestFinished(() => {
    site.close();
    remove(root);
  });
  const attributes = vi.fn(({ headers }) => headers.get('cookie') === 'session=alice' && MEMBER);
  const { fetch } = newIssuer({ attributes, cors: [site.url] });
  const issuer = await listen(() => fetch);
  const front = proxied && `127.0.0.1:${await freePort()}`;
  const window = lastingWindow();
  // The origin reads its lists with no socket, so `issuer.seen` has the browser's requests alone.
  const checks = { issuerUrl: issuer.url, fetch, revocation: undefined, verify: undefined };
  const origin = await listen((own) =>
    newOrigin({ name: front || own, limit, window, ...checks }).protect(showVisit, {
      ...ADULT,
      cors: true,
    }),
  );
  if (front)
    await startNginx(Number(front.split(':')[1]), `location / { proxy_pass ${origin.url}; }`);

  const example = readFileSync(new URL('app/session.js', import.meta.url), 'utf8');
  const hosts = { 8001: issuer.host, 8002: front || origin.host };
  writeFileSync(
    join(PROJECT, 'session.js'),
    example
      .replace(/127.0.0.1:(800[12])/g, (_, port) => hosts[port])
      .replace('limit: 10, window: 3600', `limit: ${limit}, window: ${window}`),
  );
  await bundle({ entryPoints: ['visitor.js'], outdir: root, format: 'esm', splitting: true });
  const tokens = () =>
    origin.seen.filter(({ method }) => method === 'POST').map(({ status }) => status);
  return { site, page: pageFor('visitor', root), issuer, attributes, origin, tokens };
}

/** A linkable issuer and route in one Express app. `/hidden` has a CORS of its own that is too strict. */
async function deployLinkable() {
  const later = () => new Response(null, { status: 429, headers: { 'retry-after': '60' } });
  const authorize = ({ headers }) => !headers.has('x-later') || later();
  const issuer = linkable.newIssuer({ basePath: '/pp', cors: true, authorize });
  const { url } = await listenNode((name) => {
    const origin = linkable.newOrigin({ name });
    return express()
      .use('/pp', nodeHandler(issuer.fetch))
      .use('/route', nodeGuard(origin, { cors: true }), (_, response) => response.send('welcome'))
      .use(async ({ path }, response) => {
        response.set('access-control-allow-origin', '*');
        if (path !== '/rotate')
          response.status(401).set('www-authenticate', (await origin.challenge()).header);
        else {
          issuer.setKeys([linkable.otherKey]);
          origin.setKeys([linkable.otherKey.verifyingKey]);
        }
        response.end();
      });
  });
  return url;
}

test.each(BROWSERS)('%s: a page gets tokens of both types, for other origins', async (browser) => {
  const { site, page, attributes, origin, tokens } = await deploy({ limit: 1 });
  const report = await runPage(browser, site, `${page}?linkable=${await deployLinkable()}`);
  expect(report).toEqual({
    unlinkable: ['CREDENTIAL_NEEDED', WELCOME, 'QUOTA_EXHAUSTED', 'CREDENTIAL_NEEDED'],
    persistRequests: 1,
    linkable: {
      first: '200 welcome',
      rotated: '200 welcome',
      hidden: ['401 ', 'no-challenge', expect.stringContaining('Access-Control-Expose-Headers')],
      retryAfter: '60',
    },
  });
  expect(attributes).toHaveBeenCalledOnce();
  expect(tokens()).toEqual([200]);
  expect(origin.seen.filter(({ headers }) => headers.cookie || headers.referer)).toEqual([]);
});

test('Chromium, through nginx: a reload, two accounts, two tabs, the limit, and a cheat', async () => {
  const { site, page, issuer, tokens } = await deploy({ limit: 6, proxied: true });
  const browser = await chromium.launch({
    executablePath: browserPath('chromium'),
    args: [...CHROMIUM_FLAGS],
  });
  onTestFinished(() => browser.close());
  const context = await browser.newContext();
  const tabs = [await context.newPage(), await context.newPage()];
  const visits = (tab, count) =>
    tab.evaluate((length) => Promise.all(Array.from({ length }, () => visit('/'))), count);

  await tabs[0].goto(site.url + page);
  await tabs[0].evaluate(() => session.signIn());
  expect(await visits(tabs[0], 1)).toEqual([WELCOME]);
  expect(tabs[0].workers()).toHaveLength(1);
  issuer.seen.length = 0;
  await tabs[0].reload();
  expect(await visits(tabs[0], 1)).toEqual([WELCOME]);

  await tabs[1].goto(`${site.url}${page}?account=bob`);
  expect(await visits(tabs[1], 1)).toEqual(['CREDENTIAL_NEEDED']);

  // The four counters that are left go to six visits at once. The origin would refuse a repeated one.
  await tabs[1].goto(site.url + page);
  const outcomes = await Promise.all(tabs.map((tab) => visits(tab, 3)));
  expect(outcomes.flat().sort()).toEqual([
    ...Array(4).fill(WELCOME),
    'QUOTA_EXHAUSTED',
    'QUOTA_EXHAUSTED',
  ]);
  expect(tokens()).toEqual(Array(6).fill(200));

  // The control: the origin refuses a wallet that forgets its counters.
  await tabs[0].evaluate(() => forgetCounters());
  expect(await visits(tabs[1], 1)).toEqual(['429 spent']);
  expect(issuer.seen).toEqual([]);
});

describe('linkable tokens behind nginx', () => {
  async function deployBehind(locationsFor, handlerFor) {
    const port = await freePort();
    const origin = linkable.newOrigin({ name: `127.0.0.1:${port}` });
    const upstream = await listen(() => handlerFor(origin));
    const issuer = await listen(() => linkable.newIssuer({ basePath: '/api/pp' }).fetch);
    // With a closing slash, nginx takes the base path off.
    const locations = `location /api/pp/ { proxy_pass ${issuer.url}/; } ${locationsFor(upstream.url)}`;
    const url = await startNginx(port, locations);
    const issuers = [{ name: 'issuer.example', url: `${url}/api/pp` }];
    return { upstream, get: (path) => fetchWithToken(url + path, {}, { issuers }) };
  }
  const proxy = (url) => `location / { proxy_pass ${url}; }`;
  const protect = (origin) => origin.protect(() => new Response());

  test.each([
    ["protect's short challenge", protect, 200],
    ['a challenge with the key', linkable.guarded, 502],
  ])('%s', async (_, handlerFor, status) => {
    expect((await (await deployBehind(proxy, handlerFor)).get('/')).status).toBe(status);
  });

  test('auth_request redeems twice after an internal redirect, as the docs warn', async () => {
    const { upstream, get } = await deployBehind(
      (url) =>
        `location / { auth_request /check; } location = /check { internal; proxy_pass ${url}; }`,
      protect,
    );
    expect((await get('/index.html')).status).toBe(200);
    upstream.seen.length = 0;
    expect((await get('/')).status).toBe(401);
    expect(upstream.seen.map(({ status }) => status)).toEqual([401, 200, 401]);
  });
});
