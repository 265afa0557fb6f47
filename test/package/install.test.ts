/** Getting the package onto a machine that has Node and git, and no Rust. */

import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'rolldown';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { which } from '../../scripts/lib/shell.js';
import {
  exec,
  installInto,
  packTarball,
  ROOT,
  remove,
  temporaryFolder,
} from '../support/install.js';
import { gold, toHex } from '../support/vectors.js';

const top = temporaryFolder();
afterAll(() => remove(top));

function folder(name) {
  mkdirSync(join(top, name));
  return join(top, name);
}

const bin = folder('bin');
symlinkSync(process.execPath, join(bin, 'node'));
// The last three are for the shell scripts that git runs.
for (const name of ['npm', 'git', 'sh', 'sed', 'basename', 'uname']) {
  symlinkSync(which(name), join(bin, name));
}
const env = { ...process.env, PATH: bin, npm_config_prefer_offline: 'true' };
const node = (cwd, ...args) => exec('node', args, cwd, env);

const USE = `const { publicKey, secretKey } = keygen(new Uint8Array(32));
const message = new TextEncoder().encode('test');
const signature = sign(message, secretKey);
console.log(Buffer.from(signature).toString('hex'), verify(signature, message, publicKey));`;
const PRINTED = `${toHex(gold.signature)} true`;

function expectSigning(project, entry) {
  writeFileSync(join(project, 'a.mjs'), `import { keygen, sign, verify } from '${entry}';${USE}`);
  writeFileSync(
    join(project, 'a.cjs'),
    `const { keygen, sign, verify } = require('${entry}');${USE}`,
  );
  expect([node(project, 'a.mjs'), node(project, 'a.cjs')]).toEqual([PRINTED, PRINTED]);
}

test('the PATH of these tests has no Rust', () => {
  for (const tool of ['cargo', 'rustc', 'wasm-pack']) {
    expect(() => exec(tool, ['--version'], top, env)).toThrow('ENOENT');
  }
});

describe('from npm pack', () => {
  const project = folder('packed');
  beforeAll(() => installInto(project, packTarball(top), env));

  test.each(['zkdilithium', 'zkdilithium/native'])('%s signs as ESM and as CJS', (entry) => {
    expectSigning(project, entry);
  });

  const installed = (path) =>
    readFileSync(join(project, 'node_modules/zkdilithium', path), 'latin1');
  const addon = `native/zkdilithium.${process.platform}-${process.arch}.node`;

  test.each([
    ['dist/NOTICES.txt', /^wasm-bindgen /m],
    [`${addon}.NOTICES.txt`, /^napi /m],
  ])('%s has the notices of the crates inside', (path, binding) => {
    for (const part of [binding, /^fearless_simd /m, /Copyright .* RustCrypto/]) {
      expect(installed(path)).toMatch(part);
    }
  });

  test("the addon names its sources without the builder's folders", () => {
    expect(installed(addon).match(/\.cargo.registry/g)).toBeNull();
  });

  test('it brings no other package', () => {
    const paths = exec('npm', ['ls', '--all', '--parseable'], project, env).split('\n');
    expect(paths).toEqual([project, join(project, 'node_modules/zkdilithium')]);
  });

  test.each(['mjs', 'cjs'])('a server bundle of a .%s file works alone', async (extension) => {
    expectSigning(project, 'zkdilithium');
    const server = folder(`server-${extension}`);
    await build({
      input: join(project, `a.${extension}`),
      platform: 'node',
      output: { file: join(server, 'bundle.mjs') },
    });
    expect(node(server, 'bundle.mjs')).toBe(PRINTED);
  });
});

describe('from git', () => {
  // A repository of the working tree, so that changes are tested before they are committed.
  const origin = folder('origin');
  beforeAll(() => {
    const filter = (path) => !/^(\.git|target|node_modules|dist)$/.test(basename(path));
    cpSync(ROOT, origin, { recursive: true, filter });
    const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false'];
    const git = (...args) =>
      exec('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], origin);
    git('init');
    git('add', '.');
    git('commit', '--no-verify', '-m', 'Snapshot');
  });

  test('it signs as ESM and as CJS, and says how to get the addon', { timeout: 300_000 }, () => {
    const project = folder('git');
    installInto(project, `git+${pathToFileURL(origin)}`, env);
    expectSigning(project, 'zkdilithium');

    const report = '(e) => console.log(e.name, e.code, e.message)';
    for (const load of ['import', '(async (name) => require(name))']) {
      expect(node(project, '-e', `${load}('zkdilithium/native').catch(${report})`)).toMatch(
        /^ZkDilithiumError NATIVE_UNAVAILABLE .*npm run build:native.*import 'zkdilithium'/,
      );
    }
  });

  test('npm start works in a fresh clone', { timeout: 300_000 }, () => {
    const clone = join(top, 'clone');
    exec('git', ['clone', origin, clone], top);
    expect(['dist', 'node_modules'].filter((name) => existsSync(join(clone, name)))).toEqual([]);
    expect(exec('npm', ['start'], clone, env)).toMatch(
      /on the \S+ back end.*keygen +[\d.]+ ms.*sign +[\d.]+ ms.*verify +[\d.]+ ms.*signatures verify/s,
    );
  });
});
