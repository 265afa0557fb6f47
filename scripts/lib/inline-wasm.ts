/**
 * Turns each imported `.wasm` file into a `Source` of `js/engine/wasm-source.ts`.
 *
 * The signer's builds are much alike, but gzip cannot see that across so many bytes. So only one is
 * carried whole, and the others as patches to it. They are in hex: base64 is shorter, but it spells
 * the same bytes in three ways, which hides repeats from gzip and makes the download a quarter larger.
 *
 * The prover's builds are fetched one at a time, and are deflated before they become base64. Gzip
 * then only has to undo the base64, and the download is a quarter smaller.
 */

import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { deflateRawSync } from 'node:zlib';
import type { Plugin } from 'rolldown';

const BASE = 'relaxed-simd.wasm';
/** The signer's other builds. Any other file is carried whole. */
const PATCHED = ['simd128', 'scalar'].map((build) => resolve(`js/wasm/${build}.wasm`));
const DEFLATED = resolve('js/wasm/prover');
/** A shorter match costs more as a step than as bytes for gzip. */
const LEAST_MATCH = 12;
/** But a match that goes on in step with the last one has an offset of 0, which costs little. */
const LEAST_MATCH_IN_STEP = 5;
/** How much longer a match elsewhere must be, to pay for its offset. */
const OFFSET_COST = 8;
/** Runs of zeros match in thousands of places. */
const MOST_CANDIDATES = 200;

/** Takes the best match at each place. */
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
  let [count, end] = [0, 0];
  for (let at = 0; at < target.length; ) {
    const matchFrom = (start: number): { start: number; length: number } => {
      let length = 0;
      while (at + length < target.length && target[at + length] === base[start + length]) length++;
      return { start, length };
    };
    let best = { start: 0, length: 0 };
    for (const match of (starts.get(keyAt(target, at)) ?? [])
      .slice(0, MOST_CANDIDATES)
      .map(matchFrom)) {
      const isNearer = Math.abs(match.start - end) < Math.abs(best.start - end);
      if (match.length > best.length || (match.length === best.length && isNearer)) best = match;
    }
    const inStep = matchFrom(end + count);
    if (inStep.length >= Math.max(LEAST_MATCH_IN_STEP, best.length - OFFSET_COST)) best = inStep;
    if (best.length > 0) {
      steps.push(count, best.start - (end + count), best.length);
      [at, count, end] = [at + best.length, 0, best.start + best.length];
    } else {
      fresh.push(target.readUint8(at++));
      count++;
    }
  }
  return { fresh: Buffer.from(fresh).toString('hex'), steps: [...steps, count, 0, 0] };
}

export const inlineWasm: Plugin = {
  name: 'inline-wasm',
  load(id) {
    if (!id.endsWith('.wasm')) return null;
    const bytes = readFileSync(id);
    if (!PATCHED.includes(resolve(id))) {
      const text =
        dirname(resolve(id)) === DEFLATED
          ? deflateRawSync(bytes, { level: 9 }).toString('base64')
          : bytes.toString('hex');
      return { code: `export default '${text}';`, moduleType: 'js' };
    }
    const { fresh, steps } = difference(readFileSync(join(dirname(id), BASE)), bytes);
    // One string, because the bundler would print an array of numbers one to a line.
    const patch = `{ base, fresh: '${fresh}', size: ${bytes.length}, steps: /* @__PURE__ */ JSON.parse('[${steps}]') }`;
    return { code: `import base from './${BASE}'; export default ${patch};`, moduleType: 'js' };
  },
};
