/** Times the way from `import` to the first signature, in a runtime that has not seen the package. */

import type { Api } from 'zkdilithium';
import { mean } from '../harness/statistics.js';
import { INPUTS, input, KEY_SEED } from '../harness/workload.js';

const WARM_PASSES = 3;

/** Milliseconds. */
export interface Startup {
  backend: string;
  importMs: number;
  /** Decoding, compiling and checking the wasm. */
  loadMs: number;
  /** Making a key, and signing with it. */
  firstSignatureMs: number;
  totalMs: number;
  /** The mean one-shot signature, once the engine has optimised it. */
  warmMs: number;
}

/** @param index - The first message to sign. */
export async function timeStartup(specifier: string, index: number): Promise<Startup> {
  const message = input(index);
  const start = performance.now();
  const api: Api = await import(specifier);
  const imported = performance.now();
  const backend = api.backend();
  const loaded = performance.now();
  const { publicKey, secretKey } = api.keygen(KEY_SEED);
  const signature = api.sign(message, secretKey);
  const signed = performance.now();
  if (!api.verify(signature, message, publicKey)) throw new Error('the signature does not verify');

  // Only the first pass is cold, and the best of all is taken.
  const best = new Array<number>(INPUTS).fill(Number.POSITIVE_INFINITY);
  for (let pass = 0; pass < WARM_PASSES; pass++) {
    for (const [each, before] of best.entries()) {
      const bytes = input(each);
      const begin = performance.now();
      api.sign(bytes, secretKey);
      best[each] = Math.min(before, performance.now() - begin);
    }
    await new Promise((resolve) => setTimeout(resolve));
  }
  return {
    backend,
    importMs: imported - start,
    loadMs: loaded - imported,
    firstSignatureMs: signed - loaded,
    totalMs: signed - start,
    warmMs: mean(best),
  };
}
