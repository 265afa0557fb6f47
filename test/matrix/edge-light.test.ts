/** Vercel's edge runtime and Next.js middleware, which take compiled modules only. */

import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NODE_VERSIONS, nodePath } from '../../scripts/lib/node-versions.js';
import { expectAll } from './support/expected.js';
import { bundle, PROJECT, printed } from './support/project.js';

const SANDBOX = createRequire(import.meta.url).resolve('@edge-runtime/vm');

async function runInSandbox(conditions: string[]) {
  const files = new Set<string>();
  const compiledModules = {
    name: 'compiled-modules',
    setup(build) {
      build.onLoad({ filter: /\.wasm$/ }, ({ path, suffix }) => {
        // Without the suffix, Next.js would try to instantiate the file by itself.
        expect(suffix).toBe('?module');
        files.add(path);
        return { contents: `export default modules[${JSON.stringify(path)}];` };
      });
    },
  };
  const outfile = join(PROJECT, 'out/edge-light.js');
  await bundle({
    entryPoints: ['in-edge-light.js'],
    outfile,
    conditions,
    plugins: [compiledModules],
  });
  // The oldest Node cannot compile relaxed SIMD, and would fail on a file that has any.
  const node = nodePath(NODE_VERSIONS.oldest);
  return printed(node, ['print-edge-light.js', SANDBOX, outfile, ...files]);
}

test('with the edge-light condition, everything works', async () => {
  const report = await runInSandbox(['edge-light', 'worker', 'browser']);
  expectAll(report);
  expect(report.backend).toBe('simd128');
});

test('without it, the error names the condition', async () => {
  expect(await runInSandbox(['worker', 'browser'])).toEqual({
    code: 'WASM_UNAVAILABLE',
    message: expect.stringContaining("'edge-light'"),
  });
});
