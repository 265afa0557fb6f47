/** Builds the wallet's static files into `dist/wallet`, where `zkdilithium wallet` finds them. */

import { readFileSync, writeFileSync } from 'node:fs';
import { build, type OutputOptions } from 'rolldown';
import { inlineWasm } from './inline-wasm.js';

const [SOURCE, TARGET] = ['www/wallet', 'dist/wallet'];

export async function buildWalletPage(banner: NonNullable<OutputOptions['banner']>): Promise<void> {
  // The wallet starts its Worker from a file, so it does without the package's inline one.
  const transform = { target: 'es2022', define: { PROVER_WORKER_SCRIPT: "''" } };
  const shared = { platform: 'browser', transform } as const;
  // A hash in each name keeps a page from running with the cached scripts of another release.
  const { output } = await build({
    ...shared,
    input: `${SOURCE}/src/wallet.ts`,
    plugins: [
      inlineWasm,
      {
        name: 'wallet-files',
        buildStart() {
          const source = readFileSync(`${SOURCE}/wallet.css`);
          this.emitFile({ type: 'asset', name: 'wallet.css', source });
        },
        resolveId: (id) => (id === 'prover-worker-url' ? `\0${id}` : null),
        load(id) {
          if (id !== '\0prover-worker-url') return null;
          const file = this.emitFile({ type: 'chunk', id: `${SOURCE}/src/prover-worker.ts` });
          return `export default import.meta.ROLLUP_FILE_URL_${file};`;
        },
      },
    ],
    output: {
      dir: TARGET,
      entryFileNames: '[name]-[hash].js',
      assetFileNames: '[name]-[hash][extname]',
      comments: { jsdoc: false },
      banner,
    },
  });
  const page = readFileSync(`${SOURCE}/index.html`, 'utf8').replace(
    /\.\/wallet(\.css|\.js)/g,
    (_, extension) =>
      `./${output.find(({ fileName }) => fileName.startsWith('wallet-') && fileName.endsWith(extension))?.fileName}`,
  );
  writeFileSync(`${TARGET}/index.html`, page);
  await build({
    ...shared,
    input: `${SOURCE}/service-worker/main.ts`,
    output: { file: `${TARGET}/service-worker.js`, format: 'iife', comments: { jsdoc: false } },
  });
}
