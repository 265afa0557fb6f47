/** The versions of Node that the package is tested on. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { prepare, which } from './shell.js';
import { CACHE, condaInstall } from './system.js';

export const NODE_VERSIONS = { oldest: '20', tooOldToBuild: '22.9', current: '26' } as const;

/** The full path of a Node whose version starts as given, which is installed if it is missing. */
export function nodePath(version: string): string {
  if (process.versions.node.startsWith(`${version}.`)) return process.execPath;
  const prefix = join(CACHE, `node-${version}`);
  const node = join(prefix, 'bin', 'node');
  if (existsSync(node)) return node;
  if (which('micromamba')) condaInstall(prefix, [`nodejs=${version}`]);
  else prepare('npm', ['install', '--global', '--prefix', prefix, '--no-audit', `node@${version}`]);
  return node;
}
