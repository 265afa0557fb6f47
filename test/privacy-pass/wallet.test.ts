/** The wallet in a file, and the text that every wallet holds. The matrix has IndexedDB. */

import { once } from 'node:events';
import {
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { fileWallet } from 'zkdilithium/privacy-pass/node';
import { indexedDbWallet } from 'zkdilithium/privacy-pass/unlinkable';
import { remove, temporaryFolder } from '../support/install.js';
import { start } from './processes.js';
import { padded, seedOf } from './support.js';
import { freezeClocks, key, MEMBER, world } from './unlinkable-support.js';

function newFile(text?) {
  const folder = temporaryFolder();
  onTestFinished(() => remove(folder));
  const file = join(folder, 'wallet.json');
  if (text !== undefined) writeFileSync(file, text);
  return { folder, file };
}

/** Resolves to a function that lets the process go, and gives its exit code or signal. */
async function writer(...args) {
  const script = fileURLToPath(new URL('wallet-process.mjs', import.meta.url));
  const { child, stop } = await start(process.execPath, [script, ...args.map(String)], /ready/);
  onTestFinished(stop);
  return async () => {
    child.stdin.end();
    const [code, signal] = await once(child, 'close');
    return signal ?? code;
  };
}

describe('a file', () => {
  test('keeps the credential and the counters over a restart, for its owner alone', async () => {
    freezeClocks();
    const file = join(newFile().folder, 'new folder', 'wallet.json');
    const { visit, log } = world({ origin: { limit: 2 } });
    for (const path of [file, pathToFileURL(file)]) {
      expect((await visit({ wallet: fileWallet(path) })).status).toBe(200);
    }
    await expect(visit({ wallet: fileWallet(file) })).rejects.toMatchObject({
      code: 'QUOTA_EXHAUSTED',
    });
    expect(log.filter((line) => line.includes('issuer'))).toHaveLength(2);
    expect(statSync(file).mode & 0o777).toBe(0o600);
  });

  test('gives wallets that race one secret, and each counter to one of them', async () => {
    freezeClocks();
    const { file } = newFile();
    const holders = new Set();
    const attributes = (_, holder) => holders.add(holder) && MEMBER;
    const { visit } = world({ issuer: { attributes }, origin: { limit: 6 } });
    const visits = Array.from({ length: 8 }, () =>
      visit({ wallet: fileWallet(file) }).then(
        ({ status }) => status,
        ({ code }) => code,
      ),
    );
    expect((await Promise.all(visits)).sort()).toEqual([
      ...Array(6).fill(200),
      'QUOTA_EXHAUSTED',
      'QUOTA_EXHAUSTED',
    ]);
    expect(holders.size).toBe(1);
  });

  test('loses no update when three processes race', async () => {
    const { folder, file } = newFile('[]');
    const writers = await Promise.all([...'abc'].map((name) => writer(file, name, 40)));
    expect(await Promise.all(writers.map((go) => go()))).toEqual([0, 0, 0]);
    const names = JSON.parse(readFileSync(file, 'utf8'));
    expect(names.toSorted().join('')).toBe([...'abc'].map((name) => name.repeat(40)).join(''));
    expect(readdirSync(folder)).toEqual(['wallet.json']);
  });

  test.each([
    ['in mid-write', 1, ['old']],
    ['before its data is on the disk', 2, ['old']],
    ['before the rename', 3, ['old']],
    ['after the rename', 4, ['old', 'killed']],
  ])('is whole after a process is killed %s', async (_, fatal, names) => {
    const { folder, file } = newFile('["old"]');
    writeFileSync(`${file}.backup`, 'not a draft');
    expect(await (await writer(file, 'killed', 1, fatal))()).toBe('SIGKILL');
    await fileWallet(file).update((text) => JSON.stringify([...JSON.parse(text), 'next']));
    expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual([...names, 'next']);
    expect(readdirSync(folder).sort()).toEqual(['wallet.json', 'wallet.json.backup']);
  });

  test('is followed through a link', async () => {
    const { folder, file } = newFile('a');
    const link = join(folder, 'link');
    symlinkSync(file, link);
    await fileWallet(link).update((text) => `${text}b`);
    expect([readFileSync(file, 'utf8'), lstatSync(link).isSymbolicLink()]).toEqual(['ab', true]);
  });

  test('is made where a link points, if nothing is there yet', async () => {
    const { folder, file } = newFile();
    const link = join(folder, 'link');
    symlinkSync('wallet.json', link);
    await fileWallet(link).update(() => 'a');
    expect([lstatSync(link).isSymbolicLink(), readFileSync(file, 'utf8')]).toEqual([true, 'a']);
  });

  test('that is a folder is an error that says so', async () => {
    await expect(world().visit({ wallet: fileWallet(newFile().folder) })).rejects.toMatchObject({
      code: 'WALLET_FAILED',
      cause: { code: 'EISDIR' },
    });
  });
});

describe('the text', () => {
  const secret = padded(seedOf(7));
  const usage = {
    origin: 'shop.example',
    issuer: 'issuer.example',
    keyId: padded(key.info.id),
    windowStart: Date.UTC(2030, 0, 1) / 1000,
    windowLength: 3600,
    limit: 3,
    used: [0, 2],
  };
  const account = { issuer: 'issuer.example', secret, credentials: [] };
  const VERSION_1 = { version: 1, accounts: [account], usage: [usage] };
  const json = (changes = {}) => JSON.stringify({ ...VERSION_1, ...changes }, null, 2);

  test.each([
    ['as it is written', json()],
    ['as Notepad saves it', `\ufeff${json().replaceAll('\n', '\r\n')}\r\n`],
  ])('of version 1 opens %s', async (_, text) => {
    freezeClocks();
    const { file } = newFile(text);
    expect((await world().visit({ wallet: fileWallet(file) })).status).toBe(200);
    expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({
      version: 1,
      accounts: [{ ...account, credentials: [{ keyId: usage.keyId, bytes: expect.any(String) }] }],
      usage: [{ ...usage, used: [0, 1, 2] }],
    });
  });

  const credentials = [{ keyId: usage.keyId, bytes: 'AAAA' }];
  test.each([
    [/is damaged, or is not a wallet/, json().slice(0, -20)],
    [/is damaged/, 'null'],
    [/is damaged/, '{ "name": "package" }'],
    [/is damaged/, json({ usage: undefined })],
    [/is damaged/, json({ usage: [{ ...usage, used: [2, 0] }] })],
    [/is from a later release/, json({ version: 2 })],
    [/is in UTF-16/, Buffer.from(`\ufeff${json()}`, 'utf16le')],
    [/has a damaged secret/, json({ accounts: [{ ...account, secret: 'AAAA' }] })],
    [/has a credential that cannot be opened/, json({ accounts: [{ ...account, credentials }] })],
  ])('that %s is left as it is, case %#', async (message, text) => {
    const { file } = newFile(text);
    const error = await world()
      .visit({ wallet: fileWallet(file) })
      .catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'WALLET_FAILED', message: expect.stringMatching(message) });
    expect(`${error.message}${error.cause}`).not.toContain(secret.slice(0, 8));
    expect(readFileSync(file)).toEqual(Buffer.from(text));
  });
});

test('a wallet that cannot work here, or does nothing, is an error', async () => {
  for (const wallet of [indexedDbWallet(), { update: async () => {} }]) {
    await expect(world().visit({ wallet })).rejects.toMatchObject({ code: 'WALLET_FAILED' });
  }
  expect(() => fileWallet()).toThrow(/^path must be a string/);
});
