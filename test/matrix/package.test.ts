import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exec, ROOT } from '../support/install.js';
import { PROJECT, tool } from './support/project.js';

const tarball = readdirSync(PROJECT).find((file) => file.endsWith('.tgz'));

test('publint has nothing to say', () => {
  expect(exec(tool('publint'), ['run', '--strict', tarball], PROJECT)).toContain('All good!');
});

test('@arethetypeswrong/cli finds no problem', () => {
  const report = exec(tool('attw'), [tarball, '--no-definitely-typed'], PROJECT);
  expect(report).toContain('No problems found');
});

const STRICT = {
  target: 'es2022',
  strict: true,
  exactOptionalPropertyTypes: true,
  skipLibCheck: false,
  skipDefaultLibCheck: true,
  declaration: true,
  outDir: 'out/types',
};
const RESOLUTIONS = {
  node16: { module: 'node16', moduleResolution: 'node16' },
  bundler: { module: 'preserve', moduleResolution: 'bundler' },
};
const BROWSER = { lib: ['es2022', 'dom'], types: [] };
const SERVER = { lib: ['es2022'], types: ['node'], typeRoots: [join(ROOT, 'node_modules/@types')] };

/** The repository's own compiler, 5.9 with its stricter buffers, and the oldest that the types support. */
const COMPILERS = [
  'node_modules/typescript',
  'test/matrix/node_modules/typescript-5.9',
  'test/matrix/node_modules/typescript-oldest',
];

for (const compiler of COMPILERS.map((folder) => join(ROOT, folder))) {
  const { version } = JSON.parse(readFileSync(join(compiler, 'package.json'), 'utf8'));

  describe(`TypeScript ${version}: a strict consumer compiles as ESM and as CJS`, () => {
    test.for([
      ['node16', 'Node', SERVER],
      ['node16', 'the DOM', BROWSER],
      ['bundler', 'the DOM', BROWSER],
    ])('with %s resolution and the types of %s', ([resolution, , globals]) => {
      const files = ['consumer.mts', 'consumer.cts'];
      for (const file of files) copyFileSync(join(PROJECT, 'consumer.ts'), join(PROJECT, file));
      const compilerOptions = { ...STRICT, ...RESOLUTIONS[resolution], ...globals };
      writeFileSync(join(PROJECT, 'consumer.json'), JSON.stringify({ compilerOptions, files }));
      const args = [join(compiler, 'bin/tsc'), '-p', 'consumer.json'];
      expect(exec(process.execPath, args, PROJECT)).toBe('');
    });
  });
}
