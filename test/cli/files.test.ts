/** The command loses no file, and signs only what it was really given. */

import { spawn, spawnSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SigningKey } from 'zkdilithium';
import { gold, toHex, utf8 } from '../support/vectors.js';
import { BIN, base64, cli, cwd, files, key, read, SIGNATURE, write } from './support.js';

const other = SigningKey.fromSeed(gold.seed.with(0, 1));
const OLDER = other.sign(utf8('an older file'));

/** Runs a line of the shell, in which `zk` is the command. */
function shell(line) {
  const script = `zk() { "$0" "$BIN" "$@"; }; ${line}`;
  const env = { ...process.env, BIN };
  return spawnSync('bash', ['-c', script, process.execPath], { cwd, env, encoding: 'utf8' });
}

/** @param how - See `disturb.mjs`. */
function runDisturbed(line, how) {
  const NODE_OPTIONS = `--import=${new URL('disturb.mjs', import.meta.url)}`;
  return cli(line, { env: { ...process.env, NODE_OPTIONS, DISTURB: how } });
}

describe('sign replaces', () => {
  test.each([
    ['a secret key', JSON.stringify(other.toJwk())],
    ['a seed', toHex(gold.seed)],
    ['a raw secret key', other.toBytes()],
    ["other data of a signature's length", new Uint8Array(2340).fill(200)],
    ['a signature with a note', `${base64(OLDER)}\nsigned on Monday\n`],
    ['a large file', Buffer.alloc(200_000, 'text')],
  ])('not %s', (_, content) => {
    write('b.key', content);
    const before = files();
    const stderr = expect.stringMatching(/^zkdilithium: b.key: it is not a signature/);
    expect(cli('sign -k a.key -s b.key file')).toMatchObject({ status: 2, stderr });
    expect(files()).toEqual(before);
  });

  test('not a key that FILE.sig is a link to, nor a link to nothing', () => {
    fs.rmSync(join(cwd, 'file.sig'));
    fs.symlinkSync('b.key', join(cwd, 'file.sig'));
    expect(cli('sign -k a.key file').stderr).toContain('file.sig: it is a link to nothing');
    write('b.key', toHex(gold.seed));
    expect(cli('sign -k a.key file').stderr).toContain('file.sig: it is not a signature');
    expect(read('b.key')).toBe(toHex(gold.seed));
  });

  test('not a file that appears while the content is read', async () => {
    const child = spawn(process.execPath, [BIN, ...'sign -k a.key -c x -s late'.split(' ')], {
      cwd,
    });
    // No pipe holds this much, so the command is reading once the write is done.
    await new Promise((resolve) => child.stdin.write(Buffer.alloc(2 ** 22), resolve));
    write('late', 'mine');
    child.stdin.end();
    expect(await once(child, 'exit')).toEqual([2, null]);
    expect(read('late')).toBe('mine');
  });

  test.each([
    ['a raw signature', OLDER],
    ['a signature from PowerShell', Buffer.from(`\ufeff${base64(OLDER)}\r\n`, 'utf16le')],
    ['an empty file', ''],
  ])('%s', (_, content) => {
    const expected = files();
    write('file.sig', content);
    expect(cli('sign -k a.key file').status).toBe(0);
    expect(files()).toEqual(expected);
  });

  test('the signature behind a link, and keeps the link and the permissions', () => {
    write('file.sig', OLDER);
    fs.chmodSync(join(cwd, 'file.sig'), 0o660);
    fs.symlinkSync('file.sig', join(cwd, 'link'));
    expect(cli('sign -k a.key -s link file').status).toBe(0);
    expect([read('file.sig'), fs.readlinkSync(join(cwd, 'link'))]).toEqual([SIGNATURE, 'file.sig']);
    expect(fs.statSync(join(cwd, 'file.sig')).mode & 0o777).toBe(0o660);
  });

  test('nothing when it writes to a pipe or to standard output by name', () => {
    expect(shell('zk sign -k a.key -s >(cat) file').stdout).toBe(SIGNATURE);
    write('log', 'earlier\n');
    expect(shell('zk sign -k a.key -s /dev/stdout file >> log').status).toBe(0);
    expect(read('log')).toBe(`earlier\n${SIGNATURE}`);
  });
});

describe('a write is whole or absent', () => {
  const listKeys = () =>
    Object.keys(files())
      .filter((name) => /^(b\.|\.zk)/.test(name))
      .sort();
  function expectPair() {
    expect(listKeys()).toEqual(['b.key', 'b.pub']);
    const { verifyingKey } = SigningKey.fromJwk(JSON.parse(read('b.key')));
    expect(JSON.parse(read('b.pub'))).toEqual(verifyingKey.toJwk());
    expect(fs.statSync(join(cwd, 'b.key')).mode & 0o777).toBe(0o600);
  }

  // keygen writes and syncs each of two drafts, and then links each: six steps.
  test.each(['SIGINT:1', 'SIGINT:4', 'SIGINT:6', 'SIGTERM:3', 'SIGHUP:5'])(
    'keygen under %s finishes',
    (how) => {
      expect(runDisturbed('keygen b', how).status).toBe(0);
      expectPair();
    },
  );

  test.each([1, 4, 6])('keygen leaves nothing if the disk is full at step %i', (step) => {
    expect(runDisturbed('keygen b', `ENOSPC:${step}`).status).toBe(2);
    expect(listKeys()).toEqual([]);
  });

  test('keygen that is killed while it writes leaves the names free', () => {
    expect(runDisturbed('keygen b', 'SIGKILL:3').signal).toBe('SIGKILL');
    expect(listKeys().filter((name) => name.startsWith('b.'))).toEqual([]);
  });

  test('keygen works without hard links, and still overwrites nothing', () => {
    expect(runDisturbed('keygen b', 'EPERM:link').status).toBe(0);
    expectPair();
    const before = files();
    expect(runDisturbed('keygen b', 'EPERM:link').stderr).toContain('b.key: file already exists');
    expect(files()).toEqual(before);
  });

  test.each(['ENOSPC:1', 'ENOSPC:3', 'SIGKILL:1', 'SIGKILL:3'])(
    'sign keeps the older signature under %s',
    (how) => {
      write('file.sig', base64(OLDER));
      expect(runDisturbed('sign -k a.key file', how).status).not.toBe(0);
      expect(read('file.sig')).toBe(base64(OLDER));
    },
  );
});

describe('standard input', () => {
  test.each([
    ['cat a.key | zk sign -k /dev/stdin', '/dev/stdin and standard input are one stream'],
    ['cat a.key | zk sign -k - /dev/fd/0 -s -', 'are one stream'],
    ['zk sign -k /dev/stdin < a.key', 'are one stream'],
    ['cat a.pub | zk verify -k /dev/stdin -s file.sig', 'are one stream'],
    ['cat file.sig | zk verify -k a.pub -s /dev/stdin', 'are one stream'],
    ['zk sign -k /dev/fd/3 -s - /dev/fd/3 3< <(cat a.key)', 'are one stream'],
    ['zk sign -k a.key <&-', 'standard input: it is closed'],
    ['zk sign -k a.key -s - /dev/stdin <&-', '/dev/stdin: it is closed'],
    ['zk sign -k a.key < .', 'standard input: it is a folder'],
  ])('%s exits with 2', (line, cause) => {
    const stderr = expect.stringContaining(cause);
    expect(shell(line)).toMatchObject({ status: 2, stdout: '', stderr });
  });

  test('a datagram socket, which Node takes for an empty file, exits with 2', async () => {
    const peer = createSocket('udp4').bind(0, '127.0.0.1');
    await once(peer, 'listening');
    const outcome = shell(`zk sign -k a.key < /dev/udp/127.0.0.1/${peer.address().port}`);
    peer.close();
    const stderr = expect.stringContaining('standard input: it is not a file, a pipe or');
    expect(outcome).toMatchObject({ status: 2, stdout: '', stderr });
  });

  test.each([
    'cat a.key | zk sign -k /dev/stdin -s - file',
    'cat file | zk sign -k <(cat a.key)',
    'zk sign -k a.key < file',
  ])('%s signs the content', (line) => {
    expect(shell(line)).toMatchObject({ status: 0, stdout: SIGNATURE });
  });

  test.each([': | zk sign -k a.key', 'zk sign -k a.key -s - /dev/null'])(
    '%s signs nothing, as asked',
    (line) => {
      expect(shell(line).stdout).toBe(`${base64(key.sign(new Uint8Array(0)))}\n`);
    },
  );
});
