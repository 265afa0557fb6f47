/** Installing the tarball on a machine that has Node, and no Rust. */

import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { build } from 'rolldown';
import { beforeAll, describe, expect, test } from 'vitest';
import { exec, installInto, packTarball, ROOT } from '../support/install.js';
import { gold } from '../support/vectors.js';
import { env, expectSigning, folder, node, PRINTED, top } from '../support/without-rust.js';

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
    const text = installed(addon);
    // The control: there are sources from the registry to name.
    expect(text).toMatch(/\bcrates.napi-[\d.]+.src/);
    expect(text.match(/registry.src.{0,60}|rustlib.src.{0,60}/g)).toBeNull();
    const folders = [ROOT, join(homedir(), '/'), process.env.CARGO_HOME ?? '.cargo'];
    expect(folders.filter((path) => text.includes(path))).toEqual([]);
  });

  test('every link of its README and docs leads to a file that it has', () => {
    const root = join(project, 'node_modules/zkdilithium');
    const pages = ['README.md', ...readdirSync(join(root, 'docs')).map((file) => `docs/${file}`)];
    const targets = pages
      .filter((page) => page.endsWith('.md'))
      .flatMap((page) =>
        [
          ...installed(page)
            .replace(/```.*?```/gs, '')
            .matchAll(/\]\((?!https?:|#)([^)#]+)/g),
        ].map(([, target]) => join(dirname(page), target)),
      );
    expect(targets).toContain(join('docs', 'api.md'));
    expect(targets.filter((target) => !existsSync(join(root, target)))).toEqual([]);
  });

  test('its command runs', () => {
    writeFileSync(join(project, 'seed'), gold.seed);
    writeFileSync(join(project, 'message'), gold.message);
    const args = ['sign', '--key=seed', '--signature=-', 'message'];
    const signature = exec(join(project, 'node_modules/.bin/zkdilithium'), args, project, env);
    expect(signature).toBe(Buffer.from(gold.signature).toString('base64'));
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
