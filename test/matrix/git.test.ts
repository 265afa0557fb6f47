/** Installing from git, and starting in a clone, on a machine that has no Rust. */

import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { exec, installInto, ROOT } from '../support/install.js';
import { env, expectSigning, folder, node, top } from '../support/without-rust.js';

describe('from git', () => {
  // A repository of the working tree, so that changes are tested before they are committed.
  const origin = folder('origin');
  beforeAll(() => {
    const filter = (path) =>
      !/[\\/](\.git|target|node_modules|dist)$/.test(path) && path !== join(ROOT, 'native');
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
