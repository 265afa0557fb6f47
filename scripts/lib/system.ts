/** Programs that come from the operating system or from conda-forge. */

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { addToPath, fail, prepare, which, withEnv } from './shell.js';

/** Where downloaded tools stay between runs. */
export const CACHE: string = join(
  process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'),
  'zkdilithium',
);

/** Installs packages of conda-forge into the environment at `prefix`. */
export function condaInstall(prefix: string, packages: readonly string[]): void {
  const verb = existsSync(join(prefix, 'conda-meta')) ? 'install' : 'create';
  prepare('micromamba', [verb, '-y', '-q', '-p', prefix, '-c', 'conda-forge', ...packages]);
}

function canUseApt(): boolean {
  return which('apt-get') !== undefined && process.getuid?.() === 0;
}

/**
 * Makes sure that programs are on the PATH. As root on Debian it installs them; elsewhere it says
 * what to install.
 * @param programs - Each program, with the Debian packages that provide it.
 */
export function needPrograms(programs: Record<string, string>): void {
  const missing = Object.entries(programs).filter(([program]) => !which(program));
  if (missing.length === 0) return;
  const packages = missing.flatMap(([, names]) => names.split(' '));
  if (!canUseApt()) {
    const names = missing.map(([program]) => program).join(', ');
    fail(`This needs ${names}. On Debian or Ubuntu: sudo apt-get install ${packages.join(' ')}`);
  }
  const quiet = withEnv({ DEBIAN_FRONTEND: 'noninteractive' });
  prepare('apt-get', ['update', '-qq'], quiet);
  prepare('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages], quiet);
}

/** Puts `redis-server` on the PATH, from Debian or else from conda-forge. */
export function needRedis(): void {
  if (which('redis-server')) return;
  if (!canUseApt() && which('micromamba')) {
    const prefix = join(CACHE, 'redis');
    if (!existsSync(join(prefix, 'bin'))) condaInstall(prefix, ['redis-server']);
    addToPath(join(prefix, 'bin'));
  } else if (process.platform === 'darwin') {
    fail('This needs redis-server: brew install redis');
  }
  needPrograms({ 'redis-server': 'redis-server' });
}
