/** What the addon's proof leaves in a whole process: its heap, and the stacks of all its threads. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import * as native from 'zkdilithium/credentials/native';
import { ROOT } from '../support/install.js';
import { scan, VECTOR } from './secrets.js';
import { credentialOf } from './support.js';

/** It presents the credential that it is sent, and destroys it when it is sent more. */
const HOLDER = `
  const { readSync } = require('node:fs');
  const { Credential } = require('zkdilithium/credentials/native');
  const bytes = new Uint8Array(8192);
  const credential = Credential.fromBytes(bytes.subarray(0, readSync(0, bytes)));
  bytes.fill(0);
  credential.present({ audience: 'a', nonce: new Uint8Array(16) }).then(() => {
    console.log('presented');
    readSync(0, bytes);
    credential.destroy();
    console.log('destroyed');
    readSync(0, bytes);
  });`;

/** All of a child's writable memory. */
function readMemory(pid) {
  const file = openSync(`/proc/${pid}/mem`, 'r');
  const maps = readFileSync(`/proc/${pid}/maps`, 'utf8');
  const regions = [...maps.matchAll(/^(\w+)-(\w+) rw-p/gm)].map(([, from, to]) => {
    const [start, end] = [BigInt(`0x${from}`), BigInt(`0x${to}`)];
    const bytes = Buffer.alloc(Number(end - start));
    expect(readSync(file, bytes, 0, bytes.length, start)).toBe(bytes.length);
    return bytes;
  });
  closeSync(file);
  return Buffer.concat(regions);
}

test.runIf(process.platform === 'linux')('no secret, key or signature', async () => {
  const child = spawn(process.execPath, ['--input-type=commonjs', '-e', HOLDER], {
    cwd: ROOT,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill());
  async function secretsAfter(input) {
    child.stdin.write(input);
    await once(child.stdout, 'data');
    // A value is a JavaScript string, which cannot be wiped.
    const { text, ...others } = scan(readMemory(child.pid));
    return Object.keys(others).sort();
  }
  // The control: the credential itself is found.
  expect(await secretsAfter((await credentialOf(native, VECTOR)).toBytes())).toEqual([
    'secret',
    'signature',
  ]);
  expect(await secretsAfter('\n')).toEqual([]);
});
