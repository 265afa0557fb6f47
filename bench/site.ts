/** Bundles a probe, and serves it as a page. */

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import { type BrowserName, runPage } from '../scripts/lib/browsers.js';
import { ISOLATION_HEADERS } from '../scripts/lib/isolation.js';
import { serve } from '../scripts/lib/server.js';
import type { Posted } from './probes/post.js';

const PAGE = '<!doctype html><meta charset="utf-8"><script type="module" src="probe.js"></script>';

/** One minified ES module, with everything that the file at `url` imports. */
export async function bundle(url: string): Promise<string> {
  const { output } = await build({
    input: fileURLToPath(url),
    platform: 'browser',
    write: false,
    output: { format: 'esm', minify: true, codeSplitting: false },
  });
  return output[0].code;
}

export function bundleProbe(name: string): Promise<string> {
  return bundle(new URL(`probes/${name}.ts`, import.meta.url).href);
}

/** A probe as `probe.js`, with a file of its own for each thing that it imports lazily. */
export async function splitProbe(name: string): Promise<Record<string, string>> {
  const { output } = await build({
    input: { probe: fileURLToPath(new URL(`probes/${name}.ts`, import.meta.url)) },
    platform: 'browser',
    write: false,
    output: { format: 'esm', minify: true },
  });
  return Object.fromEntries(
    output.flatMap((file) => (file.type === 'chunk' ? [[file.fileName, file.code]] : [])),
  );
}

/**
 * Runs a probe in a new browser, and gives its result.
 * @param files - The text of each file, with the probe as `probe.js`.
 * @param input - What the probe is called with.
 */
export async function runProbe<T>(
  browser: BrowserName,
  files: Record<string, string>,
  input: unknown,
  timeoutSeconds: number,
): Promise<T> {
  const root = mkdtempSync(join(tmpdir(), 'zkdilithium-probe-'));
  for (const [name, text] of Object.entries({ 'index.html': PAGE, ...files })) {
    writeFileSync(join(root, name), text);
  }
  const server = await serve({ root, headers: ISOLATION_HEADERS });
  try {
    const page = `?${encodeURIComponent(JSON.stringify(input))}`;
    const posted = (await runPage(browser, server, page, { timeoutSeconds })) as Posted<T>;
    if ('error' in posted) throw new Error(`${browser}: ${posted.error}`);
    return posted.result;
  } finally {
    server.close();
    rmSync(root, { recursive: true });
  }
}
