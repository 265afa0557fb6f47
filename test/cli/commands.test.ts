/** The `zkdilithium` command, run as a user runs it. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SigningKey, VerifyingKey } from 'zkdilithium';
import manifest from '../../package.json' with { type: 'json' };
import { gold, toHex, utf8 } from '../support/vectors.js';
import { BIN, base64, cli, cwd, files, key, read, SIGNATURE, write } from './support.js';

describe('keygen', () => {
  test('writes a pair of JWKs, the secret one for the user alone', () => {
    expect(cli('keygen b')).toMatchObject({ status: 0, stdout: '' });
    const [secret, shared] = ['b.key', 'b.pub'].map((name) => JSON.parse(read(name)));
    expect(shared).not.toHaveProperty('priv');
    const signature = SigningKey.fromJwk(secret).sign(gold.message);
    expect(VerifyingKey.fromJwk(shared).verify(signature, gold.message)).toBe(true);
    expect(fs.statSync(join(cwd, 'b.key')).mode & 0o777).toBe(0o600);
  });

  test.each(['b.key', 'b.pub'])('changes nothing if %s exists', (name) => {
    write(name, 'mine');
    const before = files();
    const stderr = `zkdilithium: ${name}: file already exists\n`;
    expect(cli('keygen b')).toMatchObject({ status: 2, stderr });
    expect(files()).toEqual(before);
  });

  test('does not write through a link', () => {
    fs.symlinkSync('elsewhere', join(cwd, 'b.key'));
    expect(cli('keygen b').status).toBe(2);
    expect(fs.existsSync(join(cwd, 'elsewhere'))).toBe(false);
  });
});

describe('sign', () => {
  test.each([
    [
      'a JWK from Notepad',
      `\ufeff${JSON.stringify(key.toJwk(), null, 2).replaceAll('\n', '\r\n')}`,
    ],
    ['a quoted seed', `"${toHex(gold.seed)}"\r\n`],
    ['a raw secret key', gold.secretKey],
  ])("gives the reference's signature from %s", (_, saved) => {
    write('a.key', saved);
    write('file.sig', toHex(key.sign(utf8('an older file'))));
    expect(cli('sign --key a.key file')).toMatchObject({
      status: 0,
      stdout: '',
      stderr: 'Wrote file.sig.\n',
    });
    expect(read('file.sig')).toBe(SIGNATURE);
  });

  test.each([
    ['sign -k a.key', gold.message],
    ['sign -k - -s - file', base64(gold.secretKey)],
  ])('%s reads standard input, and prints the signature', (line, input) => {
    expect(cli(line, { input })).toMatchObject({ status: 0, stdout: SIGNATURE, stderr: '' });
  });

  test('agrees with the library on a file of many pieces, in a context', () => {
    const content = Buffer.alloc(700_001, 'many pieces');
    write('large', content);
    expect(cli('sign -k a.key --context reçu large').status).toBe(0);
    expect(read('large.sig')).toBe(`${base64(key.sign(content, { context: utf8('reçu') }))}\n`);
    expect(cli('verify -k a.pub --context reçu large').status).toBe(0);
    expect(cli('verify -k a.pub large')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('with no --context'),
    });
  });

  test('fails if nothing reads the signature that it prints', async () => {
    const child = spawn(process.execPath, [BIN, 'sign', '-k', 'a.key'], { cwd });
    child.stdout.destroy();
    child.stdin.end('message');
    expect(await once(child, 'exit')).toEqual([2, null]);
  });

  test('shows progress on a terminal, and erases it', () => {
    const terminal = '--import=data:text/javascript,process.stderr.isTTY=true';
    const { stderr } = cli('sign -k a.key file', {
      env: { ...process.env, NODE_OPTIONS: terminal },
    });
    expect(stderr.split('\r\x1b[K')).toEqual([
      '',
      'Signing 0.0 MB of 0.0 MB (100%)',
      'Wrote file.sig.\n',
    ]);
  });
});

describe('verify', () => {
  test.each([
    ['a JWK and base64', JSON.stringify(key.verifyingKey.toJwk()), SIGNATURE],
    ['raw bytes', gold.publicKey, gold.signature],
    [
      'what PowerShell and a hex dump leave',
      Buffer.from(`\ufeff${base64(gold.publicKey)}\r\n`, 'utf16le'),
      toHex(gold.signature).toUpperCase().replace(/.{60}/g, '$&\r\n'),
    ],
  ])('exits with 0, given %s', (_, publicKey, signature) => {
    write('a.pub', publicKey);
    write('file.sig', signature);
    const stderr = 'file: the signature is valid.\n';
    expect(cli('verify --key a.pub file')).toMatchObject({ status: 0, stdout: '', stderr });
  });

  test('reads the content or the signature from standard input', () => {
    expect(cli('verify -k a.pub -s file.sig', { input: gold.message }).status).toBe(0);
    expect(cli('verify -k a.pub -s - file', { input: SIGNATURE }).status).toBe(0);
  });

  test.each([
    ['file', 'tesT'],
    ['a.pub', SigningKey.generate().verifyingKey.toBytes()],
    ['file.sig', new Uint8Array(2340).fill(255)],
  ])('exits with 1 after a change to %s', (name, content) => {
    write(name, content);
    const stderr = expect.stringContaining('file: the signature is NOT valid');
    expect(cli('verify -k a.pub file')).toMatchObject({ status: 1, stderr });
  });
});

test.each([
  [[], 'the command must be keygen, sign, verify, gate or wallet.'],
  ['keygen', 'keygen needs a NAME'],
  ['keygen b --context x', 'keygen takes no --context'],
  ['sign file', 'sign needs --key'],
  ['sign -k a.key file a.pub', 'give one FILE, not 2'],
  ['sign -k a.key -c x -c y file', 'give one --context, not 2'],
  [['sign', '-k', 'a.key', '-c', 'é'.repeat(128), 'file'], '255 bytes of UTF-8, but has 256'],
  ['sign -k a.key -c \ufffd file', '--context is not valid UTF-8'],
  ['sign -k a.key .', '.: it is a folder'],
  ['sign -k a.key -s ./a.key file', './a.key: the signature would overwrite a.key'],
  ['sign -k a.key -s a.pub file', 'a.pub: it is not a signature, so it is not replaced'],
  ['sign -k a.key -s . file', '.: it is a folder'],
  ['sign -k a.key -s file.sig file.sig', 'file.sig: the signature would overwrite file.sig'],
  ['sign -k a.key -s file file', 'file: the signature would overwrite file'],
  ['sign -k a.key -s none/x file', 'none/x: no such file or directory'],
  ['sign -k a.pub file', /a\.pub: .*priv/],
  ['sign -k -', 'only one of FILE, --key and --signature'],
  ['verify -k a.pub -v file', "Unknown option '-v'"],
  ['verify -k a.pub -h', '--help and --version take no --key'],
  ['verify -k a.pub', 'to verify standard input, give --signature'],
  ['verify -k a.pub \x1bnone', ' ?none: no such file or directory'],
  ['verify -k a.pub a.key', 'a.key.sig: no such file or directory'],
  ['verify -k file.sig file', /file\.sig: The public key .* That is the length of a signature/],
  ['verify -k a.pub -s file file', 'file: The signature must have 2340 bytes'],
  ['verify -k a.pub -s /dev/zero file', '/dev/zero: The signature is too large'],
])('%j exits with 2, says why in one line, and changes no file', (line, cause) => {
  const before = files();
  const { status, stdout, stderr } = cli(line);
  expect(stderr).toMatch(/^zkdilithium: .*\n$/);
  expect(stderr).toMatch(cause);
  expect([status, stdout, files()]).toEqual([2, '', before]);
});

test('--help and --version print', () => {
  expect(cli('sign --help')).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Usage:/) });
  expect(cli('--version')).toMatchObject({ status: 0, stdout: `${manifest.version}\n` });
});
