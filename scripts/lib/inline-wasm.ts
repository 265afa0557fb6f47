/**
 * Turns each imported `.wasm` file into a string of hex. Base64 is shorter, but it spells the same
 * bytes in three ways. That hides repeats from Brotli and gzip, and makes the download a quarter larger.
 */

import { readFileSync } from 'node:fs';
import type { Plugin } from 'rolldown';

export const inlineWasm: Plugin = {
  name: 'inline-wasm',
  load(id) {
    if (!id.endsWith('.wasm')) return null;
    return { code: `export default '${readFileSync(id, 'hex')}';`, moduleType: 'js' };
  },
};
