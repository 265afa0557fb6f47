/** The prover's Worker under a Content-Security-Policy. The other files prove on the calling thread. */

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BROWSERS, browserVersion } from '../../scripts/lib/browsers.js';
import { pageOf } from '../privacy-pass/examples.js';
import { expectedCredentials } from './support/expected.js';
import { bundle, PROJECT, pageFor, posted } from './support/project.js';

const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
const refused = {
  code: 'WORKER_UNAVAILABLE',
  message: expect.stringContaining('add blob: to worker-src, or start a Worker of your own'),
};

for (const browser of BROWSERS) {
  describe(browserVersion(browser), () => {
    test.for([
      ["with blob: in worker-src, the built-in Worker runs, and so does the page's own", true],
      ["without it, the error names the fix, and the page's own Worker runs", false],
    ])('%s', async ([, allowsBlobs]) => {
      const policy = allowsBlobs ? `${POLICY}; worker-src 'self' blob:` : POLICY;
      const headers = { 'Content-Security-Policy': policy };
      expect(await posted(browser, pageFor('prover-workers'), { headers })).toEqual({
        builtIn: allowsBlobs ? expectedCredentials() : refused,
        own: expectedCredentials(),
        missing: refused,
        proofsOnPage: 0,
        builds: ['simd128'],
      });
    });
  });
}

test("the guide's examples for a page", async () => {
  const [source, root] = ['guide', 'out/guide'].map((folder) => join(PROJECT, folder));
  mkdirSync(source);
  for (const [, name, code] of pageOf('credentials.md').matchAll(/```js\n\/\/ (\S+)\n(.*?)```/gs)) {
    writeFileSync(join(source, name), code);
  }
  writeFileSync(
    join(source, 'main.js'),
    `import { post } from '../post.js';
    import { prover } from './own-worker.mjs';
    import { verdict } from './page.mjs';
    post(async () => ({ verdict, own: await prover.load() }));`,
  );
  const options = { format: 'esm', splitting: true, outdir: root };
  await bundle({ ...options, entryPoints: ['guide/main.js'] });
  const outExtension = { '.js': '.mjs' };
  await bundle({ ...options, entryPoints: ['guide/prover-worker.mjs'], outExtension });
  expect(await posted('chromium', pageFor('main', root), { root })).toEqual({
    verdict: { ok: true, attributes: {} },
    own: 'simd128',
  });
});
