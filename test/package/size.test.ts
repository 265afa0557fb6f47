import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { bundle } from '../../bench/site.js';

test('the main entry, with all its wasm, is at most 90 KB minified and gzipped', async () => {
  const code = await bundle(new URL('../../dist/esm/index.js', import.meta.url).href);
  expect(gzipSync(code, { level: 9 }).length).toBeLessThanOrEqual(90_000);
});
