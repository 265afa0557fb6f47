/** The wallet in a file, and the text that every wallet holds. The matrix has IndexedDB. */

import { once } from 'node:events';
import {
  chownSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import fs from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { fileWallet } from 'zkdilithium/privacy-pass/node';
import { clearWallet, indexedDbWallet, memoryWallet } from 'zkdilithium/privacy-pass/unlinkable';
import { remove, temporaryFolder } from '../support/install.js';
import { start } from './processes.js';
import { padded, seedOf } from './support.js';
import { ADULT, freezeClocks, key, MEMBER, STAND_IN, textIn, world } from './unlinkable-support.js';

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

/** Replaces a function of `node:fs/promises` for this test. */
function replaceOperation(name, replacement) {
  const spy = vi.spyOn(fs, name).mockImplementation(replacement);
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
}

describe('a file', () => {
  test('keeps the credential and the counters over a restart, for its owner alone', async () => {
    freezeClocks();
    const file = join(newFile().folder, 'new folder', 'wallet.json');
    const { visit, signIn } = world({ origin: { limit: 2 } });
    await signIn(fileWallet(file));
    for (const path of [file, pathToFileURL(file)]) {
      expect((await visit({ wallet: fileWallet(path) })).status).toBe(200);
    }
    await expect(visit({ wallet: fileWallet(file) })).rejects.toMatchObject({
      code: 'QUOTA_EXHAUSTED',
    });
    expect(statSync(file).mode & 0o777).toBe(0o600);
  });

  test('gives wallets that race one secret, and each counter to one of them', async () => {
    freezeClocks();
    const { file } = newFile();
    const holders = new Set();
    const attributes = (_, holder) => holders.add(holder) && MEMBER;
    const { visit, signIn } = world({ issuer: { attributes }, origin: { limit: 6 } });
    await Promise.all([1, 2, 3].map(() => signIn(fileWallet(file))));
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

  test('stays with its owner when another user, such as root, writes it', async () => {
    const { file } = newFile('a');
    const other = { uid: 12_345, gid: 23_456 };
    if (process.getuid() === 0) {
      chownSync(file, other.uid, other.gid);
      await fileWallet(file).update(() => 'b');
      expect(statSync(file)).toMatchObject({ ...other, mode: 0o100600 });
    } else {
      // Nobody else can give a file away, and so must not take it either.
      replaceOperation('stat', async () => other);
      await expect(fileWallet(file).update(() => 'b')).rejects.toMatchObject({ code: 'EPERM' });
      expect(readFileSync(file, 'utf8')).toBe('a');
    }
  });

  test.each([
    ['EPERM', 'b'],
    ['EACCES', 'b'],
    ['EBUSY', 'b'],
    ['EIO', 'a'],
  ])('whose rename fails twice with %s then holds %s', async (code, text) => {
    const { folder, file } = newFile('a');
    const { rename } = fs;
    let refusals = 2;
    replaceOperation('rename', (...paths) =>
      refusals-- > 0 ? Promise.reject(Object.assign(new Error(code), { code })) : rename(...paths),
    );
    const failure = await fileWallet(file)
      .update(() => 'b')
      .catch((error) => error.code);
    expect(failure).toBe(text === 'a' ? code : undefined);
    expect([readFileSync(file, 'utf8'), readdirSync(folder)]).toEqual([text, ['wallet.json']]);
  });

  test('that is given the empty text is not taken for one that was cut', async () => {
    const wallet = fileWallet(newFile('a').file);
    await wallet.update(() => '');
    expect(await world().signIn(wallet)).toEqual(MEMBER);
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
    const { visit, signIn } = world();
    await signIn(fileWallet(file));
    expect((await visit({ wallet: fileWallet(file) })).status).toBe(200);
    expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({
      version: 1,
      accounts: [{ ...account, credentials: [{ keyId: usage.keyId, bytes: expect.any(String) }] }],
      usage: [{ ...usage, used: [0, 1, 2] }],
    });
  });

  const credentials = [{ keyId: usage.keyId, bytes: 'AAAA' }];
  test.each([
    [/is damaged, or is not a wallet: its text is not JSON$/, json().slice(0, -20)],
    [/wallet.json is empty. Restore it, or delete it to start again/, ''],
    [/is damaged/, '\ufeff\r\n'],
    [/is damaged/, '\0'.repeat(4096)],
    [/is damaged/, json({ usage: [{ ...usage, spare: [{ counter: 1, heldUntil: 0 }] }] })],
    [/is damaged/, 'null'],
    [/is damaged/, '{ "name": "package" }'],
    [/is damaged.*: a field is missing or wrong$/, json({ usage: undefined })],
    [/is damaged/, json({ usage: [{ ...usage, used: [2, 0] }] })],
    [/is from a later release/, json({ version: 2 })],
    [/is in UTF-16/, Buffer.from(`\ufeff${json()}`, 'utf16le')],
    [/has a damaged secret/, json({ accounts: [{ ...account, secret: 'AAAA' }] })],
    [/has a credential that cannot be opened/, json({ accounts: [{ ...account, credentials }] })],
  ])('that %s is left as it is, case %#', async (message, text) => {
    const { file } = newFile(text);
    const { visit, signIn } = world();
    const wallet = fileWallet(file);
    // Only a visit opens a credential, and only a sign-in uses the secret.
    const use = text.includes('"bytes"') ? visit({ wallet }) : signIn(wallet);
    const error = await use.catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'WALLET_FAILED', message: expect.stringMatching(message) });
    expect(`${error.message}${error.cause}`).not.toContain(secret.slice(0, 8));
    expect(readFileSync(file)).toEqual(Buffer.from(text));
  });
});

describe('clearing', () => {
  const NEEDED = { code: 'CREDENTIAL_NEEDED' };

  test.each([
    ['memory', () => memoryWallet()],
    ['a file', () => fileWallet(newFile().file)],
  ])('leaves nothing in %s, and the next account gets a new secret', async (_, makeWallet) => {
    const [wallet, attributes] = [makeWallet(), vi.fn(() => MEMBER)];
    const { visit, signIn } = world({ issuer: { attributes }, client: { wallet } });
    await signIn();
    await visit();
    await clearWallet(wallet);
    expect(JSON.parse(await textIn(wallet))).toEqual({ version: 1, accounts: [], usage: [] });
    await expect(visit()).rejects.toMatchObject(NEEDED);
    await signIn();
    expect(new Set(attributes.mock.calls.map(([, holder]) => holder)).size).toBe(2);
    expect((await visit()).status).toBe(200);
  });

  test('in another tab ends the passes that this one keeps', async () => {
    freezeClocks();
    const route = { ...ADULT, passLifetime: 600 };
    const allow = { 'shop.example': { ...route, limit: 3, window: 3600, maxRevoked: 0 } };
    const { visit, signIn, options, log } = world({ route, client: { allow } });
    await visit();
    await clearWallet({ update: options.wallet.update });
    await expect(visit()).rejects.toMatchObject(NEEDED);
    await signIn();
    await visit();
    expect(log.filter((line) => line === 'POST shop 200')).toHaveLength(2);
  });

  test('while a proof is made keeps its token from leaving', async () => {
    const { visit, options, log } = world();
    const present = (...args) => clearWallet(options.wallet).then(() => STAND_IN.present(...args));
    await expect(visit({ prover: { present } })).rejects.toMatchObject(NEEDED);
    expect(log).toEqual(['GET shop 401']);
  });

  test('makes no file, and replaces none that is not a wallet', async () => {
    const [missing, foreign] = [newFile().file, newFile('notes').file];
    await clearWallet(fileWallet(missing));
    await expect(clearWallet(fileWallet(foreign))).rejects.toMatchObject({ code: 'WALLET_FAILED' });
    expect([existsSync(missing), readFileSync(foreign, 'utf8')]).toEqual([false, 'notes']);
    await expect(clearWallet()).rejects.toThrow(/^wallet.update must be a function/);
  });
});

test.each([undefined, ''])('a wallet in IndexedDB with the name %j says what to write', (name) => {
  expect(() => indexedDbWallet(name)).toThrow(/accountId.*indexedDbWallet\('zkdilithium'\)$/);
});

test('a wallet that cannot work here, or does nothing, is an error', async () => {
  for (const wallet of [indexedDbWallet('alice'), { update: async () => {} }]) {
    await expect(world().visit({ wallet })).rejects.toMatchObject({ code: 'WALLET_FAILED' });
  }
  expect(() => fileWallet()).toThrow(/^path must be a string/);
});
