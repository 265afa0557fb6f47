/** Builds `dist/` from `js/`: ESM, CJS, and ESM for each edge runtime. It needs no Rust. */

import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { type BuildOptions, build } from 'rolldown';
import { edgeWasm } from './lib/edge-wasm.js';
import { EDGE_CONDITIONS, ENTRIES, type Entry, STUBS } from './lib/entries.js';
import { addonFingerprint } from './lib/fingerprint.js';
import { inlineWasm } from './lib/inline-wasm.js';
import { prepare } from './lib/shell.js';
import { buildWalletPage } from './lib/wallet-page.js';
import { WASM_MODULES } from './lib/wasm-modules.js';
import { proverWorkerScript } from './lib/worker-script.js';

const listSources = (entries: Entry[]): string[] => entries.map(({ name }) => `js/${name}.ts`);

/** What the wasm and the native entry share. It makes one chunk, since Node pays for each file. */
const SHARED = /[\\/]js[\\/](signer[\\/](api|common)|engine[\\/]platform)\.ts$/;

function readLicence(folder: string): string {
  const file = readdirSync(folder).find((name) => name.startsWith('LICENSE'));
  return readFileSync(`${folder}/${file}`, 'utf8').replaceAll('\r', '');
}

/** The licence of each library that a chunk includes. */
function collectLicences(moduleIds: readonly string[]): string {
  const library = /.*node_modules\/((?:@[^/]+\/)?[^/]+)/;
  const names = moduleIds.flatMap((id) => library.exec(id.replaceAll('\\', '/'))?.[1] ?? []);
  return [...new Set(names)]
    .map((name) => `/*! Includes ${name}.\n${readLicence(`node_modules/${name}`)}*/`)
    .join('\n');
}

/** The globals that the source declares, and what takes their place. */
const define = {
  ADDON_FINGERPRINT: JSON.stringify(addonFingerprint()),
  PROVER_WORKER_SCRIPT: JSON.stringify(await proverWorkerScript()),
};

function options(folder: string, format: 'esm' | 'cjs'): BuildOptions {
  return {
    input: listSources(ENTRIES),
    platform: format === 'cjs' ? 'node' : 'neutral',
    external: /^node:/,
    resolve: { mainFields: ['module', 'main'] },
    plugins: [inlineWasm],
    transform: { target: 'es2022', define },
    output: {
      dir: `dist/${folder}`,
      format,
      chunkFileNames: 'chunk-[name].js',
      codeSplitting: { groups: [{ name: 'api', test: SHARED }] },
      comments: { jsdoc: false },
      banner: ({ moduleIds }) => collectLicences(moduleIds),
    },
  };
}

rmSync('dist', { recursive: true, force: true });
const esmInputs = Object.fromEntries(ENTRIES.map(({ name }) => [name, `js/${name}.ts`]));
await build({ ...options('esm', 'esm'), input: { ...esmInputs, cli: 'js/cli/main.ts' } });
await build(options('cjs', 'cjs'));
for (const condition of EDGE_CONDITIONS) {
  const input = listSources(ENTRIES.filter(({ portable }) => portable));
  await build({ ...options(condition, 'esm'), input, plugins: [edgeWasm(condition)] });
}
await buildWalletPage(({ moduleIds }) => collectLicences(moduleIds));
const notices = Object.values(WASM_MODULES).map(({ folder }) =>
  readFileSync(`${folder}/NOTICES.txt`),
);
writeFileSync('dist/NOTICES.txt', notices.join('\n'));

for (const [path, stub] of STUBS) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify(stub, null, 2)}\n`);
}

// `npm run lint` checks the types; here they are only written out.
prepare(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'js', '--noCheck']);
const isDeclaration = (path: string): boolean =>
  path.endsWith('.d.ts') || statSync(path).isDirectory();
cpSync('dist/esm', 'dist/cjs', { recursive: true, filter: isDeclaration });

// Written last: `run.mjs` takes this file's age for the age of the build.
writeFileSync('dist/cjs/package.json', '{ "type": "commonjs", "sideEffects": false }\n');
