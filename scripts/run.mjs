// Behind every npm script: installs the development dependencies and builds the package if either
// is out of date, then runs the TypeScript file named. It is JavaScript because it starts with
// nothing but Node.

import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/**
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} options
 */
function run(command, args, options) {
  const { status, error } = spawnSync(command, args, options);
  if (error) console.error(`${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * @param {string} folder
 * @returns {{ version?: string, devDependencies?: Record<string, string> }}
 */
function manifest(folder) {
  const path = `${folder}/package.json`;
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {};
}

/**
 * @param {string} path
 * @returns {number} When the file, or anything in the folder, last changed.
 */
function changedAt(path) {
  if (!existsSync(path)) return 0;
  const status = statSync(path);
  const inside = status.isDirectory() ? readdirSync(path) : [];
  return Math.max(status.mtimeMs, ...inside.map((name) => changedAt(`${path}/${name}`)));
}

/** @returns {boolean} */
function isBuilt() {
  const stamp = 'dist/cjs/package.json';
  if (!existsSync(stamp)) return false;
  // The Rust source counts, because the build carries the addon's fingerprint.
  const rust = readdirSync('crate').flatMap((name) => [
    `crate/${name}/src`,
    `crate/${name}/Cargo.toml`,
  ]);
  const builtAt = statSync(stamp).mtimeMs;
  const sources = ['js', 'www/wallet', 'scripts', 'package.json', ...rust];
  return sources.every((path) => changedAt(path) <= builtAt);
}

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (!(major === 20 ? minor >= 19 : major > 22 || (major === 22 && minor >= 12))) {
  console.error(
    `Building zkdilithium needs Node 20.19 to 20.x, or 22.12 or later, not ${process.version}. ` +
      "The tarball that 'npm pack' makes there runs on any Node from 20 on.",
  );
  process.exit(1);
}

/** Set-up writes to stderr, so that stdout holds only what was asked for. */
const setUp = { stdio: [0, 2, 2] };

// An alias is written `npm:name@version`.
const wanted = Object.entries(manifest('.').devDependencies ?? {}).map(([name, range]) => [
  name,
  range.split('@').at(-1),
]);
if (wanted.some(([name, version]) => manifest(`node_modules/${name}`).version !== version)) {
  const flags = ['--ignore-scripts', '--include=dev', '--no-dry-run', '--no-audit', '--no-fund'];
  run('npm', ['ci', ...flags], { ...setUp, shell: process.platform === 'win32' });
}
if (!isBuilt()) run(process.execPath, ['--import=tsx', 'scripts/build.ts'], setUp);
if (process.argv.length > 2) {
  run(process.execPath, ['--import=tsx', ...process.argv.slice(2)], { stdio: 'inherit' });
}
