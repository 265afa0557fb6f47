// A test for Jest, bundled without the package, which Jest finds and loads by itself.

import { writeFileSync } from 'node:fs';
import * as entries from './by-name.js';
import { probeWithoutHttp } from './probe-all.js';

test('the package works', async () => {
  const lacks = [
    'TextEncoder',
    'TextDecoder',
    'structuredClone',
    'Request',
    'ReadableStream',
  ].filter((name) => !(name in globalThis));
  writeFileSync(
    process.env.REPORT,
    JSON.stringify({ lacks, ...(await probeWithoutHttp(entries)) }),
  );
});
