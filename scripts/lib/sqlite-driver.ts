/**
 * better-sqlite3, for the tests. It is no devDependency, because its install script would then make
 * everyone who installs this package from git compile SQLite or download a binary.
 */

import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CACHE } from './system.js';

const VERSION = '12.6.2';

/** Compiles against the headers that came with this Node. Unoptimised, it takes a fraction of the time. */
function compile(prefix: string): void {
  const nodedir = dirname(dirname(process.execPath));
  const env = {
    ...process.env,
    ...(existsSync(join(nodedir, 'include/node/node.h')) && { npm_config_nodedir: nodedir }),
    npm_config_build_from_source: 'true',
    npm_config_ignore_scripts: 'false',
    CFLAGS: '-O0',
    CXXFLAGS: '-O0',
  };
  const args = ['install', '--prefix', prefix, '--no-audit', `better-sqlite3@${VERSION}`];
  console.error('Compiling better-sqlite3, once. That needs a C++ compiler, make and Python.');
  execFileSync('npm', args, { env, stdio: 'pipe', shell: process.platform === 'win32' });
}

/** The folder of the package, built for this Node. The first call on a machine compiles it. */
export function installBetterSqlite3(): string {
  const prefix = join(CACHE, `better-sqlite3-${VERSION}-abi${process.versions.modules}`);
  if (!existsSync(prefix)) {
    mkdirSync(CACHE, { recursive: true });
    // Test files run side by side, so none may see a build that is half done.
    const draft = mkdtempSync(`${prefix}-`);
    try {
      compile(draft);
      if (!existsSync(prefix)) renameSync(draft, prefix);
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }
  return join(prefix, 'node_modules/better-sqlite3');
}
