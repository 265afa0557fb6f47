/** Programs that come from the operating system or from conda-forge. */

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { addToPath, fail, prepare, which } from './shell.js';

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

/** Whether the user has allowed scripts to run `apt-get`, as CI does. */
export function mayUseApt(): boolean {
  return process.env.ZKDILITHIUM_APT === '1' && which('apt-get') !== undefined;
}

/**
 * Makes sure that programs are on the PATH. It says what to install, unless {@link mayUseApt}.
 * @param programs - Each program, with the Debian packages that provide it.
 */
export function needPrograms(programs: Record<string, string>): void {
  const missing = Object.entries(programs).filter(([program]) => !which(program));
  if (missing.length === 0) return;
  const packages = missing.flatMap(([, names]) => names.split(' '));
  if (!mayUseApt()) {
    const names = missing.map(([program]) => program).join(', ');
    fail(`This needs ${names}. On Debian or Ubuntu: sudo apt-get install ${packages.join(' ')}`);
  }
  const launcher = process.getuid?.() === 0 ? 'env' : 'sudo';
  const apt = (...args: string[]): void =>
    prepare(launcher, ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args]);
  apt('update');
  apt('install', '-y', '--no-install-recommends', ...packages);
}

/** Puts `redis-server` on the PATH. With micromamba that needs no root. */
export function needRedis(): void {
  const prefix = join(CACHE, 'redis');
  if (which('redis-server')) return;
  if (which('micromamba')) {
    if (!existsSync(join(prefix, 'bin'))) condaInstall(prefix, ['redis-server']);
    addToPath(join(prefix, 'bin'));
  } else if (process.platform === 'darwin') {
    fail('This needs redis-server: brew install redis');
  }
  needPrograms({ 'redis-server': 'redis-server' });
}
