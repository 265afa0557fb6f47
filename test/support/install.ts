/** Packs the package and installs it outside the checkout. */

import { spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Runs a program and returns what it prints. If it fails, the error holds all of its output. */
export function exec(command: string, args: string[], cwd: string, env = process.env) {
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    cwd,
    env,
    encoding: 'utf8',
  });
  if (status === 0) return stdout.trim();
  throw new Error(`${command} ${args.join(' ')} failed\n${error ?? ''}${stdout}${stderr}`);
}

/** A new folder outside the checkout. Pass it to {@link remove} afterwards. */
export const temporaryFolder = () => realpathSync(mkdtempSync(join(tmpdir(), 'zkdilithium-')));

export const remove = (folder: string) => rmSync(folder, { recursive: true, force: true });

/** Packs the built package into `folder`, and returns the path of the tarball. */
export function packTarball(folder: string) {
  const printed = exec('npm', ['pack', '--silent', '--pack-destination', folder], ROOT);
  return join(folder, printed.split('\n').at(-1));
}

/** Makes `folder` a project that depends on `source`: by default, a fresh tarball. */
export function installInto(folder: string, source = packTarball(folder), env = process.env) {
  writeFileSync(join(folder, 'package.json'), '{ "private": true }\n');
  exec('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', source], folder, env);
}
