import { expect, test } from 'vitest';
import { bundle } from '../../bench/site.js';
import { MAIN_BROTLI_BYTES, measureSize } from '../../bench/size.js';

test('the main entry, minified and with all its wasm, is within its budget under Brotli', async () => {
  const code = await bundle(new URL('../../dist/esm/index.js', import.meta.url).href);
  expect(measureSize('main', Buffer.from(code)).brotliBytes).toBeLessThanOrEqual(MAIN_BROTLI_BYTES);
});
