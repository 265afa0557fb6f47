/**
 * Runs the packed package in every browser, runtime and bundler that it supports, and installs
 * those first. Arguments go to Vitest: `npm run test:matrix -- browsers`.
 */

import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { BROWSERS, browserPath } from './lib/browsers.js';
import { NODE_MAJORS, nodePath } from './lib/node-versions.js';
import { prepare, run } from './lib/shell.js';

const FOLDER = 'test/matrix';

function needTools(): void {
  const lock = `${FOLDER}/package-lock.json`;
  const installed = `${FOLDER}/node_modules/.installed-lock.json`;
  if (existsSync(installed) && readFileSync(installed).equals(readFileSync(lock))) return;
  // jsdom warns that it needs a current Node, and the tests give it one.
  const flags = ['--include=dev', '--no-audit', '--no-fund', '--loglevel=error'];
  prepare('npm', ['ci', ...flags], { cwd: FOLDER });
  copyFileSync(lock, installed);
}

needTools();
for (const browser of BROWSERS) browserPath(browser);
for (const major of Object.values(NODE_MAJORS)) nodePath(major);
run(process.execPath, [
  'node_modules/vitest/vitest.mjs',
  'run',
  `--config=${FOLDER}/vitest.config.ts`,
  ...process.argv.slice(2),
]);
