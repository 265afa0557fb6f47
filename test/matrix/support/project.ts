/** The shared project, and the tools that run in it. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { expect, inject } from 'vitest';
import { type BrowserName, type BrowserOptions, runPage } from '../../../scripts/lib/browsers.js';
import { type Site, serve } from '../../../scripts/lib/server.js';
import { exec, ROOT } from '../../support/install.js';

export const PROJECT: string = inject('project');

/** A program of `test/matrix/package.json`. */
export const tool = (name: string) => join(ROOT, 'test/matrix/node_modules/.bin', name);

/** The JSON that a program prints. */
export const printed = (command: string, args: string[], env = {}, folder = PROJECT) =>
  JSON.parse(exec(command, args, folder, { ...process.env, ...env }));

/** The JSON that a page posts. By default the project's folder is served. */
export async function posted(
  browser: BrowserName,
  page: string,
  { root = PROJECT, headers, ...options }: Partial<Site> & BrowserOptions = {},
) {
  const server = await serve({ root, headers });
  try {
    return await runPage(browser, server, page, { timeoutSeconds: 60, ...options });
  } finally {
    server.close();
  }
}

/** Writes a page into `folder` that loads `<script>.js`, and returns the name of its file. */
export function pageFor(script: string, folder = PROJECT) {
  const html = `<!doctype html><body><script type="module" src="./${script}.js"></script>`;
  writeFileSync(join(folder, `${script}.html`), html);
  return `${script}.html`;
}

/** Bundles with esbuild in the project, and allows no warning. */
export async function bundle(options: BuildOptions) {
  const defaults = { absWorkingDir: PROJECT, bundle: true, metafile: true, logLevel: 'silent' };
  const result = await build({ ...defaults, ...options });
  expect(result.warnings).toEqual([]);
  return result;
}
