/** The versions of Node that the package is tested on. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { prepare, which } from './shell.js';
import { CACHE, condaInstall } from './system.js';

export const NODE_MAJORS = { oldest: 20, current: 26 } as const;

/** The full path of a Node of one major version, which is installed if it is missing. */
export function nodePath(major: number): string {
  if (process.versions.node.startsWith(`${major}.`)) return process.execPath;
  const prefix = join(CACHE, `node-${major}`);
  const node = join(prefix, 'bin', 'node');
  if (existsSync(node)) return node;
  if (which('micromamba')) condaInstall(prefix, [`nodejs=${major}`]);
  else prepare('npm', ['install', '--global', '--prefix', prefix, '--no-audit', `node@${major}`]);
  return node;
}
