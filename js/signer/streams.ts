/** Signing and verifying a message of any length, as it arrives. */

import type { ExpandedSecretKey, PublicKey } from '../engine/keys.js';
import { openMuReader, openSigningReader, verifyMu } from '../engine/signatures.js';
import { viewBytes } from '../shared/byte-arguments.js';
import { describe } from '../shared/describe.js';
import { lengths } from '../shared/lengths.js';
import type { OwnedBytes, StreamOptions } from '../shared/types.js';
import { chooseRnd, readContext, readOptions } from './options.js';
import { openSource } from './sources.js';

const OPTIONS = ['context', 'signal', 'onProgress'];

/** A larger chunk is hashed in pieces of this many bytes, with progress after each. */
const PIECE = 64 * 1024;
/** A source that is always ready never lets timers or clicks run. This much work earns them a turn. */
const BUSY_MS = 50;

function checkControls({ signal, onProgress }: Record<string, unknown>): StreamOptions {
  if (signal != null && typeof (signal as AbortSignal).addEventListener !== 'function') {
    throw new TypeError(`options.signal must be an AbortSignal, not ${describe(signal)}`);
  }
  if (onProgress !== undefined && typeof onProgress !== 'function') {
    throw new TypeError(`options.onProgress must be a function, not ${describe(onProgress)}`);
  }
  return { signal, onProgress } as StreamOptions;
}

/** Passes every byte of `source` to `update`. If anything fails, it cancels the source. */
async function drain(
  source: unknown,
  options: Record<string, unknown>,
  usage: string,
  update: (piece: Uint8Array) => void,
): Promise<void> {
  const { signal, onProgress } = checkControls(options);
  const chunks = openSource(source, usage);
  const stopIfAborted = (): void => {
    if (signal?.aborted) throw signal.reason;
  };
  // `Promise.race` against one long-lived promise would keep every chunk alive.
  let stopWaiting: (reason: unknown) => void;
  const onAbort = (): void => stopWaiting?.(signal?.reason);
  const next = (): Promise<Awaited<ReturnType<typeof chunks.next>>> =>
    new Promise((resolve, reject) => {
      stopWaiting = reject;
      stopIfAborted();
      Promise.resolve(chunks.next()).then(resolve, reject);
    });

  signal?.addEventListener('abort', onAbort);
  try {
    let [total, busy] = [0, 0];
    for (let step = await next(); !step.done; step = await next()) {
      const chunk = viewBytes(step.value, 'source chunk');
      for (let at = 0, { length } = chunk; at < length; at += PIECE) {
        stopIfAborted();
        // Other code has run since the last piece, and may have taken the chunk's buffer away.
        const piece = viewBytes(chunk, 'source chunk').subarray(at, at + PIECE);
        const start = Date.now();
        update(piece);
        busy += Math.abs(Date.now() - start);
        total += piece.length;
        onProgress?.(total);
        if (busy < BUSY_MS) continue;
        busy = 0;
        await new Promise((resolve) => setTimeout(resolve));
      }
    }
    stopIfAborted();
  } catch (error) {
    // A source that has stalled may never finish cancelling, and its own failure adds nothing.
    new Promise((resolve) => resolve(chunks.cancel(error))).catch(() => {});
    throw error;
  } finally {
    signal?.removeEventListener('abort', onAbort);
  }
}

export async function signStream(
  key: ExpandedSecretKey,
  source: unknown,
  rest: unknown[],
): Promise<OwnedBytes> {
  const usage = 'signStream(source, { context, extraEntropy, signal, onProgress }?)';
  const options = readOptions(rest, [...OPTIONS, 'extraEntropy'], usage);
  const context = readContext(options, usage);
  const rnd = chooseRnd(options, usage);
  try {
    const reader = openSigningReader(key, context, rnd);
    await drain(source, options, usage, (piece) => {
      key.mustBeAlive();
      reader.update(piece);
    });
    return reader.finish();
  } finally {
    rnd.fill(0);
  }
}

export async function verifyStream(
  key: PublicKey,
  signature: unknown,
  source: unknown,
  rest: unknown[],
): Promise<boolean> {
  const usage = 'verifyStream(signature, source, { context, signal, onProgress }?)';
  const options = readOptions(rest, OPTIONS, usage);
  // One byte too many is enough to keep a long signature invalid.
  const copy = viewBytes(signature, 'signature', usage).slice(0, lengths.signature + 1);
  const reader = openMuReader(key, readContext(options, usage));
  await drain(source, options, usage, reader.update);
  return verifyMu(key, copy, reader.finish());
}
