/** Resolvers that ignore `exports`, as those of Browserify, Jest 27 and older Metro do. */

import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import resolve from 'resolve';
import { expect, test } from 'vitest';
import webpack from 'webpack';
import { ENTRIES } from '../../scripts/lib/entries.js';
import { expectAll } from './support/expected.js';
import { PROJECT, printed } from './support/project.js';

const require = createRequire(join(PROJECT, 'user.js'));

test.each(ENTRIES.map(({ subpath }) => `zkdilithium${subpath.slice(1)}`))(
  'the resolve package finds for %s the file that Node does',
  (name) => {
    expect(realpathSync(resolve.sync(name, { basedir: PROJECT }))).toBe(require.resolve(name));
  },
);

test.each([
  ['module', 'esm'],
  ['main', 'cjs'],
])(
  'webpack, going by the field %s alone, bundles the %s build and no other',
  async (field, build) => {
    const path = join(PROJECT, `out/${field}`);
    const stats = await promisify(webpack)({
      context: PROJECT,
      mode: 'none',
      entry: './print.js',
      target: 'node',
      resolve: { exportsFields: [], mainFields: [field] },
      // Such resolvers also know nothing of ESM's demand for whole file names.
      module: { rules: [{ test: /\.js$/, resolve: { fullySpecified: false } }] },
      output: { path, filename: 'server.cjs' },
    });
    const { errors, modules } = stats.toJson({ all: false, errors: true, modules: true });
    expect(errors).toEqual([]);
    const builds = modules.flatMap(({ name }) => /dist\/(\w+)/.exec(name)?.[1] ?? []);
    expect([...new Set(builds)]).toEqual([build]);
    expectAll(printed(process.execPath, ['server.cjs'], {}, path));
  },
);
