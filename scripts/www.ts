/** Builds the page into `www/demo/dist`. With `serve`, then serves it on loopback. */

import { parseArgs } from 'node:util';
import { build, type InlineConfig, preview } from 'vite';
import { ISOLATION_HEADERS } from './lib/isolation.js';
import { renderedDocs } from './lib/page-docs.js';
import { fetchedProver } from './lib/page-prover.js';
import { fail } from './lib/shell.js';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { port: { type: 'string', default: '4173' } },
});
const [mode] = positionals;
if (mode !== 'build' && mode !== 'serve') fail('Usage: www.ts build|serve [--port N]');
if (!/^\d+$/.test(values.port) || Number(values.port) > 65535) {
  fail(`--port must be a number from 0 to 65535, not '${values.port}'`);
}

const config: InlineConfig = {
  configFile: false,
  root: 'www/demo',
  // Relative addresses work under any sub-path.
  base: './',
  // The page's Content-Security-Policy allows no data: address.
  build: { assetsInlineLimit: 0, modulePreload: false },
  plugins: [fetchedProver(), renderedDocs()],
  worker: { format: 'es' },
  preview: { host: '127.0.0.1', port: Number(values.port), headers: ISOLATION_HEADERS },
};

await build(config);
if (mode === 'serve') (await preview(config)).printUrls();
