/** Leaves each imported `.wasm` file for the platform to compile, where the package may not. */

import { cpSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import type { Plugin } from 'rolldown';
import type { EdgeCondition } from './entries.js';

const LEFT_OUT = '\0left-out';

/** The build for relaxed SIMD, and the probe that decides on it. */
const NEEDS_RELAXED_SIMD = /^(relaxed-simd|probes-fused)\.wasm$/;

export function edgeWasm(condition: EdgeCondition): Plugin {
  return {
    name: 'edge-wasm',
    resolveId(id, importer = '') {
      if (!id.endsWith('.wasm')) return null;
      const source = resolve(dirname(importer), id);
      const file = relative('js/wasm', source)
        .replace(/^[./\\]+/, '')
        .replace(/[/\\]/g, '-');
      // The platform compiles every imported module as it starts, and fails on one that it cannot.
      // workerd has relaxed SIMD, but `edge-light` code also runs inside Node 20, which has not.
      if (condition === 'edge-light' && NEEDS_RELAXED_SIMD.test(file)) return LEFT_OUT;
      // Both builds use one copy. The suffix makes Next.js and Vercel give a compiled module.
      cpSync(source, `dist/workerd/${file}`);
      const path = condition === 'workerd' ? `./${file}` : `../workerd/${file}?module`;
      return { id: path, external: 'absolute' };
    },
    load: (id) => (id === LEFT_OUT ? `export default { leftOutOf: '${condition}' };` : null),
  };
}
