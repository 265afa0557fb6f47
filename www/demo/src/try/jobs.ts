/** The operations of "Try it", each with its time. They run in the worker. */

import { type KeyPair, keygen, SigningKey, sign, VerifyingKey, verify } from 'zkdilithium';
import { clockTick } from '../../../../bench/harness/interleave.js';

export interface Timed<T> {
  value: T;
  ms: number;
}

/** Takes the share of the work that is done, from 0 to 1. */
type Report = (done: number) => void;

const ROUND_MS = 2;
const ROUND_TICKS = 20;
/** Rounds go on for this long. The first load the wasm, and let the engine optimise it. */
const TRIAL_MS = 80;
const LEAST_ROUNDS = 3;
/** A longer message is streamed once, with progress. */
const SHORT_BYTES = 64 * 1024;
/** Each report redraws the page, so there is at most one in this time. */
const REPORT_MS = 100;

let roundMs: number | undefined;

/** One call is too short for a browser's clock, so it is repeated in rounds. The best counts. */
function timed<T>(operation: () => T): Timed<T> {
  roundMs ??= Math.max(ROUND_MS, ROUND_TICKS * clockTick());
  const end = performance.now() + TRIAL_MS;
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
    if (round >= LEAST_ROUNDS && performance.now() > end) return best;
  }
}

async function streamed<T>(
  message: Blob,
  report: Report,
  operation: (options: { onProgress(bytes: number): void }) => Promise<T>,
): Promise<Timed<T>> {
  report(0);
  const start = performance.now();
  let reported = start;
  const value = await operation({
    onProgress(bytes) {
      if (performance.now() - reported < REPORT_MS) return;
      reported = performance.now();
      report(bytes / message.size);
    },
  });
  return { value, ms: performance.now() - start };
}

export function keygenJob(_: Report, seed: Uint8Array | undefined): Timed<KeyPair> {
  return timed(() => keygen(seed));
}

export async function signJob(
  report: Report,
  message: Blob,
  secretKey: Uint8Array,
): Promise<Timed<Uint8Array>> {
  if (message.size > SHORT_BYTES) {
    const key = SigningKey.fromBytes(secretKey);
    return streamed(message, report, (options) => key.signStream(message, options));
  }
  const bytes = await message.arrayBuffer();
  return timed(() => sign(bytes, secretKey));
}

export async function verifyJob(
  report: Report,
  signature: Uint8Array,
  message: Blob,
  publicKey: Uint8Array,
): Promise<Timed<boolean>> {
  if (message.size > SHORT_BYTES) {
    const key = VerifyingKey.fromBytes(publicKey);
    return streamed(message, report, (options) => key.verifyStream(signature, message, options));
  }
  const bytes = await message.arrayBuffer();
  return timed(() => verify(signature, bytes, publicKey));
}
