/**
 * The package carries each build of the prover as a string in a module, which it imports when it is
 * needed. That suits any bundler, but `import()` reports no progress. So the page ships the string
 * as a text file, and fetches that in place of the import.
 */

import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plugin } from 'vite';

const IMPORT = /import\("(\.\/chunk-(prover-\w+)\.js)"\)/g;
const FETCHER = JSON.stringify(resolve('www/demo/src/credentials/download.ts'));

export function fetchedProver(): Plugin {
  return {
    name: 'fetched-prover',
    async transform(code, id) {
      let rewritten = code;
      for (const [call, path = '', name] of code.matchAll(IMPORT)) {
        const source: string = (await import(new URL(path, pathToFileURL(id)).href)).default;
        const file = this.emitFile({ type: 'asset', name: `${name}.txt`, source });
        const fetched = `fetchProver(import.meta.ROLLUP_FILE_URL_${file}, ${source.length})`;
        rewritten = rewritten.replace(call, fetched);
      }
      return rewritten === code ? null : `import { fetchProver } from ${FETCHER};\n${rewritten}`;
    },
  };
}
