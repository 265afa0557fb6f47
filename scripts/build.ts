/** Builds `dist/` from `js/`: ESM, CJS, and ESM for Workers. It needs no Rust. */

import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { type BuildOptions, build } from 'rolldown';
import { addonFingerprint } from './lib/fingerprint.js';
import { inlineWasm } from './lib/inline-wasm.js';
import { prepare } from './lib/shell.js';

const PORTABLE = ['js/index.ts', 'js/zk.ts', 'js/privacy-pass.ts'];

/** What the wasm and the native entry share. It makes one chunk, since Node pays for each file. */
const SHARED = /[\\/]js[\\/](signer[\\/](api|common)|engine[\\/]engine)\.ts$/;

const NOBLE_NOTICE = `/*! Includes @noble/hashes.\n${readFileSync('node_modules/@noble/hashes/LICENSE')}*/`;

function options(folder: string, format: 'esm' | 'cjs'): BuildOptions {
  return {
    input: [...PORTABLE, 'js/native.ts'],
    platform: format === 'cjs' ? 'node' : 'neutral',
    external: /^node:/,
    plugins: [inlineWasm],
    transform: { target: 'es2022', define: { ADDON_FINGERPRINT: `'${addonFingerprint()}'` } },
    output: {
      dir: `dist/${folder}`,
      format,
      chunkFileNames: 'chunk-[name].js',
      codeSplitting: { groups: [{ name: 'api', test: SHARED }] },
      comments: { jsdoc: false },
      banner: ({ moduleIds }) =>
        moduleIds.some((id) => id.includes('@noble')) ? NOBLE_NOTICE : '',
    },
  };
}

rmSync('dist', { recursive: true, force: true });
await build(options('esm', 'esm'));
await build(options('cjs', 'cjs'));
// Workers may not compile bytes, so there the wasm stays in files that are imported as modules.
await build({
  ...options('workerd', 'esm'),
  input: PORTABLE,
  plugins: [
    {
      name: 'wasm-files',
      resolveId: (id) =>
        id.endsWith('.wasm') ? { id: `./${basename(id)}`, external: 'absolute' } : null,
    },
  ],
});
for (const file of readdirSync('js/wasm', { recursive: true, encoding: 'utf8' })) {
  if (file.endsWith('.wasm')) cpSync(`js/wasm/${file}`, `dist/workerd/${basename(file)}`);
}
cpSync('js/wasm/NOTICES.txt', 'dist/NOTICES.txt');

// `npm run lint` checks the types; here they are only written out.
prepare(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'js', '--noCheck']);
const isDeclaration = (path: string): boolean =>
  path.endsWith('.d.ts') || statSync(path).isDirectory();
cpSync('dist/esm', 'dist/cjs', { recursive: true, filter: isDeclaration });

// Written last: `run.mjs` takes this file's age for the age of the build.
writeFileSync('dist/cjs/package.json', '{ "type": "commonjs", "sideEffects": false }\n');
