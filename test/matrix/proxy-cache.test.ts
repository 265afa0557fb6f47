/** A protected folder behind an nginx that caches all it may. */

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import express from 'express';
import { describe, expect, onTestFinished, test } from 'vitest';
import { nodeGuard, nodeHandler } from 'zkdilithium/privacy-pass/node';
import { TOKENS } from '../privacy-pass/guarded-sites.js';
import { freePort } from '../privacy-pass/processes.js';
import { listenNode } from '../privacy-pass/support.js';
import { remove, temporaryFolder } from '../support/install.js';
import { startNginx } from './support/nginx.js';

function serveFolder() {
  const root = temporaryFolder();
  onTestFinished(() => remove(root));
  mkdirSync(join(root, 'guide'));
  writeFileSync(join(root, 'guide/index.html'), 'the guide');
  const setHeaders = (response) => response.setHeader('x-accel-expires', '600');
  return express.static(root, { maxAge: '1h', setHeaders });
}

const headers = { 'cache-control': 'public, s-maxage=600', 'x-accel-expires': '600' };
const answer = () => new Response('the guide', { headers });

describe.each(Object.keys(TOKENS))('%s', (token) => {
  test.each([
    ['nodeGuard', '/members/guide', (origin) => [nodeGuard(origin), serveFolder()]],
    ['protect', '/members/guide/', (origin) => [nodeHandler(origin.protect(answer))]],
  ])("a stranger gets nothing after a member's visit through %s", async (_, path, guarded) => {
    const port = await freePort();
    const { newOrigin, visit } = await TOKENS[token](`127.0.0.1:${port}`);
    const upstream = await listenNode(() =>
      express()
        .use('/open', serveFolder())
        .use('/members', ...guarded(newOrigin())),
    );
    const url = await startNginx(
      port,
      `location / {
        proxy_pass ${upstream.url}; proxy_cache pages; proxy_cache_valid any 10m;
        add_header x-cache $upstream_cache_status always;
      }`,
      'proxy_cache_path cache keys_zone=pages:1m;',
    );
    const get = async (page) => {
      const response = await fetch(url + page, { redirect: 'manual' });
      await response.text();
      return `${response.status} ${response.headers.get('x-cache')}`;
    };
    // The cache does keep what is not protected.
    expect([await get('/open/guide/'), await get('/open/guide/')]).toEqual(['200 MISS', '200 HIT']);
    expect(await (await visit(path)).text()).toBe('the guide');
    for (const page of [path, '/members/guide/']) expect(await get(page)).toBe('401 MISS');
  });
});
