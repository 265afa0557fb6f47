/** The operations of "Try it", each with its time. They run in the worker. */

import { type KeyPair, keygen, sign, verify } from 'zkdilithium';
import { clockTick } from '../../../bench/harness/interleave.js';

export interface Timed<T> {
  value: T;
  ms: number;
}

const ROUND_MS = 10;
const ROUND_TICKS = 20;
/** The first rounds load the wasm and let the engine optimise it. */
const ROUNDS = 6;
const LONG_MS = 500;

let roundMs: number | undefined;

/** One call is too short for a browser's clock, so it is repeated, unless it proves to be long. */
function timed<T>(operation: () => T): Timed<T> {
  roundMs ??= Math.max(ROUND_MS, ROUND_TICKS * clockTick());
  let best: Timed<T> | undefined;
  for (let round = 1; ; round++) {
    const start = performance.now();
    let calls = 0;
    let value: T;
    do {
      value = operation();
      calls++;
    } while (performance.now() - start < roundMs);
    const ms = (performance.now() - start) / calls;
    if (!best || ms < best.ms) best = { value, ms };
    if (round === ROUNDS || ms > LONG_MS) return best;
  }
}

export function keygenJob(seed: Uint8Array | undefined): Timed<KeyPair> {
  return timed(() => keygen(seed));
}

export async function signJob(message: Blob, secretKey: Uint8Array): Promise<Timed<Uint8Array>> {
  const bytes = await message.arrayBuffer();
  return timed(() => sign(bytes, secretKey));
}

export async function verifyJob(
  signature: Uint8Array,
  message: Blob,
  publicKey: Uint8Array,
): Promise<Timed<boolean>> {
  const bytes = await message.arrayBuffer();
  return timed(() => verify(signature, bytes, publicKey));
}
