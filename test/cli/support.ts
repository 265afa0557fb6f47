/** A folder with a key pair and a signed file for each test, and the command to run in it. */

import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach } from 'vitest';
import { SigningKey } from 'zkdilithium';
import manifest from '../../package.json' with { type: 'json' };
import { ROOT, remove, temporaryFolder } from '../support/install.js';
import { gold } from '../support/vectors.js';

export const BIN = join(ROOT, manifest.bin.zkdilithium);
export const key = SigningKey.fromSeed(gold.seed);
export const base64 = (bytes) => Buffer.from(bytes).toString('base64');
export const SIGNATURE = `${base64(gold.signature)}\n`;

export let cwd: string;
export const write = (name, content) => fs.writeFileSync(join(cwd, name), content);
export const read = (name) => fs.readFileSync(join(cwd, name), 'utf8');
export const files = () =>
  Object.fromEntries(fs.readdirSync(cwd).map((name) => [name, read(name)]));

/** @param line - The arguments: as a list, or with spaces between them. */
export function cli(line, options = {}) {
  const args = Array.isArray(line) ? line : line.split(' ');
  return spawnSync(process.execPath, [BIN, ...args], { cwd, encoding: 'utf8', ...options });
}

beforeEach(() => {
  cwd = temporaryFolder();
  write('a.key', JSON.stringify(key.toJwk()));
  write('a.pub', JSON.stringify(key.verifyingKey.toJwk()));
  write('file', gold.message);
  write('file.sig', SIGNATURE);
});
afterEach(() => remove(cwd));
