/** Running other programs. Scripts start in the repository's root. */

import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Ends the script with a message and no stack trace. */
export function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

/** Runs a program in view, and ends the script if it fails. */
export function run(
  command: string,
  args: readonly string[],
  options: SpawnSyncOptions = {},
): void {
  console.error(`$ ${command} ${args.join(' ')}`);
  const { status, error } = spawnSync(command, args, { stdio: 'inherit', ...options });
  if (status !== 0) fail(`${command} failed${error ? `: ${error.message}` : ''}`);
}

/** {@link run}, for a step of set-up: it writes to stderr only. */
export function prepare(
  command: string,
  args: readonly string[],
  options: SpawnSyncOptions = {},
): void {
  run(command, args, { stdio: [0, 2, 2], ...options });
}

/** What a program prints, or `undefined` if it is missing or fails. */
export function output(command: string, args: readonly string[]): string | undefined {
  const { status, stdout } = spawnSync(command, args, { encoding: 'utf8', maxBuffer: 1 << 28 });
  return status === 0 ? stdout.trim() : undefined;
}

/** The full path of a program on the PATH. */
export function which(name: string): string | undefined {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  const candidates = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, file));
  return candidates.find((path) => existsSync(path));
}

/** Puts a folder first on the PATH of this script and of what it runs. */
export function addToPath(folder: string): void {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`;
}

/** The environment of this script, with more variables, as options for {@link run}. */
export function withEnv(variables: Record<string, string>): SpawnSyncOptions {
  return { env: { ...process.env, ...variables } };
}
