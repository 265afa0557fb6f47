/** Installing from git, and starting in a clone, on a machine that has no Rust. */

import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { NODE_VERSIONS, nodePath } from '../../scripts/lib/node-versions.js';
import { exec, installInto, ROOT } from '../support/install.js';
import { env, expectSigning, folder, node, top } from '../support/without-rust.js';
import { tool } from './support/project.js';

const README = readFileSync(join(ROOT, 'README.md'), 'utf8').replace(/\s+/g, ' ');

test('a Node that is too old to build is refused in the words of the README', () => {
  const versions = 'Node 20.19 to 20.x, or 22.12 or later';
  expect(README).toContain(versions);
  const old = nodePath(NODE_VERSIONS.tooOldToBuild);
  expect(() => exec(old, ['scripts/run.mjs'], ROOT)).toThrow(new RegExp(`${versions}.*tarball`));
});

describe('from git', () => {
  // A repository of the working tree, so that changes are tested before they are committed.
  const origin = folder('origin');
  const url = `git+${pathToFileURL(origin)}`;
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
    installInto(project, url, env);
    expectSigning(project, 'zkdilithium');
    // With no addon, the command takes the wasm.
    node(project, 'node_modules/.bin/zkdilithium', 'keygen', 'a');
    expect(existsSync(join(project, 'a.pub'))).toBe(true);

    const report = '(e) => console.log(e.name, e.code, e.message)';
    for (const load of ['import', '(async (name) => require(name))']) {
      expect(node(project, '-e', `${load}('zkdilithium/native').catch(${report})`)).toMatch(
        /^ZkDilithiumError NATIVE_UNAVAILABLE .*npm run build:native.*import 'zkdilithium'/,
      );
    }
  });

  describe('where scripts may not run', { timeout: 300_000 }, () => {
    const scriptless = { ...env, npm_config_ignore_scripts: 'true' };
    const PACK = 'npm pack --ignore-scripts=false';

    function pnpmAdd(project, source) {
      writeFileSync(join(project, 'package.json'), '{ "private": true }\n');
      exec(
        tool('pnpm'),
        ['add', '--loglevel=error', `--store-dir=${join(top, 'store')}`, source],
        project,
        env,
      );
    }

    test('pnpm refuses, with the error that the README names', () => {
      const code = 'ERR_PNPM_GIT_DEP_PREPARE_NOT_ALLOWED';
      expect(README).toContain(code);
      expect(() => pnpmAdd(folder('refused'), url)).toThrow(code);
    });

    test('npm installs no build, and the README and the command lead to the tarball', () => {
      const project = folder('unbuilt');
      installInto(project, url, scriptless);
      expect(() => expectSigning(project, 'zkdilithium')).toThrow(
        /Cannot find module .*zkdilithium.dist/,
      );
      expect(README).toMatch(/Cannot find module .*zkdilithium.dist/);
      expect(() => node(project, 'node_modules/.bin/zkdilithium')).toThrow(PACK);
    });

    test('the tarball, made as they say, works with both', () => {
      expect(README).toContain(PACK);
      const [, ...args] = PACK.split(' ');
      const tarball = join(
        top,
        exec('npm', [...args, url], top, scriptless)
          .split('\n')
          .at(-1),
      );
      const projects = [folder('npm'), folder('pnpm')];
      installInto(projects[0], tarball, scriptless);
      pnpmAdd(projects[1], tarball);
      for (const project of projects) expectSigning(project, 'zkdilithium');
    });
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
