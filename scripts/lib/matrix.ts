/** The browsers, runtimes and bundlers that the matrix runs the package in. */

import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { BROWSERS, browserPath } from './browsers.js';
import { NODE_VERSIONS, nodePath } from './node-versions.js';
import { prepare } from './shell.js';
import { needPrograms } from './system.js';

export const MATRIX_FOLDER = 'test/matrix';

function needPackages(): void {
  const lock = `${MATRIX_FOLDER}/package-lock.json`;
  const installed = `${MATRIX_FOLDER}/node_modules/.installed-lock.json`;
  if (existsSync(installed) && readFileSync(installed).equals(readFileSync(lock))) return;
  // jsdom warns that it needs a current Node, and the tests give it one.
  const flags = ['--include=dev', '--no-audit', '--no-fund', '--loglevel=error'];
  prepare('npm', ['ci', ...flags], { cwd: MATRIX_FOLDER });
  copyFileSync(lock, installed);
}

/** Installs whatever of the matrix is missing, or says what to install. */
export function needMatrix(): void {
  needPackages();
  for (const browser of BROWSERS) browserPath(browser);
  for (const version of Object.values(NODE_VERSIONS)) nodePath(version);
  // Debian keeps nginx where only root's PATH looks.
  process.env.PATH += ':/usr/sbin';
  needPrograms({ nginx: 'nginx-light' });
}
