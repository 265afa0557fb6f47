/** A machine that has Node and git, and no Rust, and a first program to run on it. */

import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect } from 'vitest';
import { which } from '../../scripts/lib/shell.js';
import { exec, remove, temporaryFolder } from './install.js';
import { gold, toHex } from './vectors.js';

export const top = temporaryFolder();
afterAll(() => remove(top));

export function folder(name) {
  mkdirSync(join(top, name));
  return join(top, name);
}

export const bin = folder('bin');
symlinkSync(process.execPath, join(bin, 'node'));
// The last three are for the shell scripts that git runs.
for (const name of ['npm', 'git', 'sh', 'sed', 'basename', 'uname']) {
  symlinkSync(which(name), join(bin, name));
}
export const env = { ...process.env, PATH: bin, npm_config_prefer_offline: 'true' };
// A test that found Rust here would prove nothing.
expect(() => exec('cargo', ['--version'], top, env)).toThrow('ENOENT');
export const node = (cwd, ...args) => exec('node', args, cwd, env);

const USE = `const { publicKey, secretKey } = keygen(new Uint8Array(32));
const message = new TextEncoder().encode('test');
const signature = sign(message, secretKey);
console.log(Buffer.from(signature).toString('hex'), verify(signature, message, publicKey));`;
export const PRINTED = `${toHex(gold.signature)} true`;

/** Writes the program into `project` as `a.mjs` and `a.cjs`, and runs both. */
export function expectSigning(project, entry) {
  writeFileSync(join(project, 'a.mjs'), `import { keygen, sign, verify } from '${entry}';${USE}`);
  writeFileSync(
    join(project, 'a.cjs'),
    `const { keygen, sign, verify } = require('${entry}');${USE}`,
  );
  expect([node(project, 'a.mjs'), node(project, 'a.cjs')]).toEqual([PRINTED, PRINTED]);
}
