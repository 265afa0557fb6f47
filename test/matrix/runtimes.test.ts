import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { NODE_VERSIONS, nodePath } from '../../scripts/lib/node-versions.js';
import { exec } from '../support/install.js';
import {
  expectAll,
  expectRealm,
  expectRefusals,
  expectSignatures,
  expectWithoutHttp,
} from './support/expected.js';
import { bundle, PROJECT, printed, tool } from './support/project.js';

const require = createRequire(import.meta.url);
const versionOf = (name: string): string => require(`${name}/package.json`).version;

for (const node of Object.values(NODE_VERSIONS).map(nodePath)) {
  describe(`Node ${exec(node, ['--version'], PROJECT)}`, () => {
    test('import', () => expectAll(printed(node, ['print.js'])));

    test('require', () => expectAll(printed(node, ['print.cjs'])));

    test('with --jitless, the error says that WebAssembly is missing', () => {
      const report = printed(node, ['--jitless', 'print-refusals.js']);
      expectRefusals(report, 'needs WebAssembly, and it is missing here');
    });
  });
}

describe(`Bun ${versionOf('bun')}`, () => {
  const bun = (file: string, env = {}) => printed(tool('bun'), ['--no-install', file], env);

  test('import', () => expectAll(bun('print.js'), { fused: false }));

  test('require', () => expectAll(bun('print.cjs'), { fused: false }));

  test('an unlinkable visit', () => expect(bun('print-visit.js')).toBe('hello NZ'));

  test('without SIMD it gets the scalar build', () => {
    expectAll(bun('print.js', { BUN_JSC_useWasmSIMD: '0' }), { simd: false });
  });
});

test(`Deno ${versionOf('deno')}, with no permissions`, () => {
  const deno = (file: string) =>
    printed(tool('deno'), ['run', '--cached-only', '--no-prompt', file], {
      DENO_DIR: join(PROJECT, 'out/deno'),
    });
  expectAll(deno('print.js'));
  expect(deno('print-visit.js')).toBe('hello NZ');
});

test(`workerd ${versionOf('workerd')}, with no Node compatibility`, async () => {
  const outdir = join(PROJECT, 'out/workerd');
  // Wrangler bundles with these conditions, and uploads each `.wasm` file as a module.
  await bundle({
    entryPoints: ['in-workerd.js'],
    outdir,
    format: 'esm',
    conditions: ['workerd', 'worker', 'browser'],
    loader: { '.wasm': 'copy' },
  });
  const wasm = readdirSync(outdir).filter((file) => file.endsWith('.wasm'));
  const modules = [
    '(name = "in-workerd.js", esModule = embed "in-workerd.js")',
    ...wasm.map((file) => `(name = "${file}", wasm = embed "${file}")`),
  ];
  writeFileSync(
    join(outdir, 'config.capnp'),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [
      (name = "main", worker = (compatibilityDate = "2025-01-01", modules = [${modules}])),
      (name = "internet", network = (allow = [])),
    ]);`,
  );
  const { visit, ...report } = printed(tool('workerd'), ['test', 'config.capnp'], {}, outdir);
  expectAll(report);
  expect(visit).toBe('hello NZ');
});

test(`jsdom ${versionOf('jsdom')}, inside a window and with its arrays`, async () => {
  const outfile = join(PROJECT, 'out/jsdom.js');
  await bundle({ entryPoints: ['in-jsdom.cjs'], outfile });
  const args = ['print-jsdom.js', require.resolve('jsdom'), outfile];
  const { inside, outside } = printed(nodePath(NODE_VERSIONS.current), args);
  expectSignatures(inside);
  expectRealm(outside);
});

test.for([
  ['jsdom', ['TextEncoder', 'TextDecoder', 'structuredClone', 'Request', 'ReadableStream']],
  ['node', []],
])(`Jest ${versionOf('jest')} in its %s environment`, async ([environment, lacks]) => {
  const rootDir = join(PROJECT, `out/jest-${environment}`);
  const outfile = join(rootDir, 'probe.test.cjs');
  await bundle({ entryPoints: ['in-jest.js'], outfile, platform: 'node', packages: 'external' });
  const config = {
    rootDir,
    cacheDirectory: join(rootDir, 'cache'),
    testMatch: ['**/*.test.cjs'],
    testEnvironment: require.resolve(`jest-environment-${environment}`),
    testTimeout: 120_000,
  };
  const REPORT = join(rootDir, 'report.json');
  const args = ['--no-watchman', `--config=${JSON.stringify(config)}`];
  exec(tool('jest'), args, PROJECT, { ...process.env, REPORT });
  const report = JSON.parse(readFileSync(REPORT, 'utf8'));
  expect(report.lacks).toEqual(lacks);
  expectWithoutHttp(report);
});
