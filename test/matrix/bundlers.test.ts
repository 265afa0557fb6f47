import { join } from 'node:path';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { describe, expect, onTestFinished, test } from 'vitest';
import webpack from 'webpack';
import { runPage } from '../../scripts/lib/browsers.js';
import { serve } from '../../scripts/lib/server.js';
import { remove, temporaryFolder } from '../support/install.js';
import { expectAll, expectedCredentials, expectPage } from './support/expected.js';
import { bundle, PROJECT, pageFor, posted, printed } from './support/project.js';

/** A folder for a bundle, far from any `node_modules`. */
function deployment() {
  const folder = temporaryFolder();
  onTestFinished(() => remove(folder));
  return folder;
}

function expectBundled(report) {
  expectPage(report);
  expect(report.page.proverWorker).toEqual(expectedCredentials());
}

async function expectSite(root: string) {
  expectBundled(await posted('chromium', pageFor('bundled', root), { root }));
}

const expectServer = (folder: string, file: string) =>
  expectAll(printed(process.execPath, [file], {}, folder));

describe(`Vite ${vite.version}`, () => {
  function config() {
    const customLogger = vite.createLogger('warn');
    onTestFinished(() => expect(customLogger.hasWarned).toBe(false));
    return { root: PROJECT, configFile: false, logLevel: 'warn', customLogger };
  }

  test('dev', async () => {
    const page = pageFor('bundled');
    const results = await serve({ root: PROJECT });
    onTestFinished(results.close);
    const server = await vite.createServer({
      ...config(),
      optimizeDeps: { entries: page },
      server: { host: '127.0.0.1', port: 0, proxy: { '/result': results.url } },
    });
    onTestFinished(() => server.close());
    await server.listen();
    expectBundled(await runPage('chromium', results, `${server.resolvedUrls.local[0]}${page}`));
  });

  test('build', async () => {
    const [root, page] = [deployment(), pageFor('bundled')];
    const build = {
      outDir: root,
      emptyOutDir: true,
      // Its advice counts bytes before compression, and the wasm is hex.
      chunkSizeWarningLimit: 1000,
      rollupOptions: { input: join(PROJECT, page) },
    };
    await vite.build({ ...config(), build });
    expectBundled(await posted('chromium', page, { root }));
  });
});

describe(`webpack ${webpack.version}`, () => {
  async function compile(config) {
    const stats = await promisify(webpack)({
      context: PROJECT,
      mode: 'production',
      // Its advice on the size and layout of bundles is not a fault.
      performance: false,
      ...config,
    });
    expect(stats.toJson('errors-warnings')).toMatchObject({ errors: [], warnings: [] });
  }

  test('a page', async () => {
    const path = deployment();
    await compile({ entry: { bundled: './bundled.js' }, output: { path, publicPath: '/' } });
    await expectSite(path);
  });

  test('a server bundle, deployed alone', async () => {
    const path = deployment();
    await compile({
      entry: './print.js',
      target: 'node',
      output: { path, filename: 'server.cjs' },
    });
    expectServer(path, 'server.cjs');
  });
});

describe(`esbuild ${esbuild.version}`, () => {
  test('a page', async () => {
    const outdir = deployment();
    const entryPoints = ['bundled.js', 'bundled-worker.js'];
    await bundle({ entryPoints, outdir, format: 'esm', minify: true });
    await expectSite(outdir);
  });

  test.for([
    ['esm', 'print.js', 'server.mjs'],
    ['cjs', 'print.cjs', 'server.cjs'],
  ])('a server bundle in %s, deployed alone', async ([format, entry, file]) => {
    const folder = deployment();
    await bundle({ entryPoints: [entry], outfile: join(folder, file), platform: 'node', format });
    expectServer(folder, file);
  });

  test.for([
    ['import', (name) => `export * from '${name}';`],
    ['require', (name) => `module.exports = require('${name}');`],
  ])('by %s, the main entry brings no Privacy Pass code and no addon', async ([, source]) => {
    async function textOf(name: string) {
      const stdin = { contents: source(name), resolveDir: PROJECT };
      const options = { stdin, platform: 'node', format: 'esm', write: false };
      return (await bundle(options)).outputFiles[0].text;
    }
    const [tokens, addon] = [/PrivateToken|private-token|zkdilithium token/, /\.node\b/];
    expect(tokens.test(await textOf('zkdilithium/privacy-pass/linkable'))).toBe(true);
    expect(addon.test(await textOf('zkdilithium/native'))).toBe(true);
    const main = await textOf('zkdilithium');
    expect(tokens.exec(main)?.[0] ?? addon.exec(main)?.[0]).toBeUndefined();
  });
});
