/** Programs that come from the operating system or from conda-forge. */

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fail, prepare, which, withEnv } from './shell.js';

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

/**
 * Makes sure that programs are on the PATH. As root on Debian it installs them; elsewhere it says
 * what to install.
 * @param programs - Each program, with the Debian packages that provide it.
 */
export function needPrograms(programs: Record<string, string>): void {
  const missing = Object.entries(programs).filter(([program]) => !which(program));
  if (missing.length === 0) return;
  const packages = missing.flatMap(([, names]) => names.split(' '));
  if (!which('apt-get') || process.getuid?.() !== 0) {
    const names = missing.map(([program]) => program).join(', ');
    fail(`This needs ${names}. On Debian or Ubuntu: sudo apt-get install ${packages.join(' ')}`);
  }
  const quiet = withEnv({ DEBIAN_FRONTEND: 'noninteractive' });
  prepare('apt-get', ['update', '-qq'], quiet);
  prepare('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages], quiet);
}
