/**
 * Turns each imported `.wasm` file into a `Source` of `js/engine/wasm-source.ts`.
 *
 * The builds are much alike, but gzip cannot see that through base64 or across so many bytes. So
 * only one is carried whole, and the others as patches to it.
 *
 * The prover's builds are fetched one at a time, and are deflated before they become base64. Gzip
 * then only has to undo the base64, and the download is a quarter smaller.
 */

import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { deflateRawSync } from 'node:zlib';
import type { Plugin } from 'rolldown';

const BASE = 'simd128.wasm';
/** The signer's other builds. Any other file is carried whole. */
const PATCHED = ['relaxed-simd', 'scalar'].map((build) => resolve(`js/wasm/${build}.wasm`));
const DEFLATED = resolve('js/wasm/prover');
/** A shorter match costs more as a step than as bytes for gzip. */
const LEAST_MATCH = 16;

/** Takes the longest match at each place. */
function difference(base: Buffer, target: Buffer): { fresh: string; steps: number[] } {
  const keyAt = (bytes: Buffer, at: number): string =>
    bytes.toString('latin1', at, at + LEAST_MATCH);
  const starts = new Map<string, number[]>();
  for (let at = 0; at + LEAST_MATCH <= base.length; at++) {
    const key = keyAt(base, at);
    const list = starts.get(key) ?? [];
    list.push(at);
    starts.set(key, list);
  }

  const fresh: number[] = [];
  const steps: number[] = [];
  let count = 0;
  for (let at = 0; at < target.length; ) {
    let best = { start: 0, length: 0 };
    for (const start of starts.get(keyAt(target, at)) ?? []) {
      let length = 0;
      while (at + length < target.length && target[at + length] === base[start + length]) length++;
      if (length > best.length) best = { start, length };
    }
    if (best.length > 0) {
      steps.push(count, best.start, best.length);
      [at, count] = [at + best.length, 0];
    } else {
      fresh.push(target.readUint8(at++));
      count++;
    }
  }
  return { fresh: Buffer.from(fresh).toString('base64'), steps: [...steps, count, 0, 0] };
}

export const inlineWasm: Plugin = {
  name: 'inline-wasm',
  load(id) {
    if (!id.endsWith('.wasm')) return null;
    const bytes = readFileSync(id);
    if (!PATCHED.includes(resolve(id))) {
      const carried =
        dirname(resolve(id)) === DEFLATED ? deflateRawSync(bytes, { level: 9 }) : bytes;
      return { code: `export default '${carried.toString('base64')}';`, moduleType: 'js' };
    }
    const { fresh, steps } = difference(readFileSync(join(dirname(id), BASE)), bytes);
    // One string, because the bundler would print an array of numbers one to a line.
    const patch = `{ base, fresh: '${fresh}', size: ${bytes.length}, steps: /* @__PURE__ */ JSON.parse('[${steps}]') }`;
    return { code: `import base from './${BASE}'; export default ${patch};`, moduleType: 'js' };
  },
};
