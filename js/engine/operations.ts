/** The steps that the one-shot functions and the key classes share. Arguments arrive checked. */

import { lengths, MU_LENGTH, RND_LENGTH } from '../shared/lengths.js';
import { randomBytes } from '../shared/random.js';
import type { OwnedBytes } from '../shared/types.js';
import { Op } from '../wasm/abi.js';
import type { Workspace } from './engine.js';

/** Writes the caller's bytes, or as many fresh ones, to the window. */
function putOrDraw(w: Workspace, given: Uint8Array | true, length: number, at: number): void {
  const bytes = given === true ? randomBytes(length) : given;
  w.window.set(bytes, at);
  if (given === true) bytes.fill(0);
}

/** Sets the key from a seed, or from a fresh one. */
export function generate(w: Workspace, seed: Uint8Array | undefined): void {
  putOrDraw(w, seed ?? true, lengths.seed, 0);
  w.run(Op.Generate);
}

export function importSecret(w: Workspace, secretKey: Uint8Array): void {
  w.window.set(secretKey);
  w.check(Op.ImportSecret, 'secretKey', 'INVALID_KEY');
}

export function importPublic(w: Workspace, publicKey: Uint8Array): void {
  w.window.set(publicKey);
  w.check(Op.ImportPublic, 'publicKey', 'INVALID_KEY');
}

export function exportSecret(w: Workspace): OwnedBytes {
  w.run(Op.ExportSecret);
  return w.take(lengths.secretKey);
}

export function exportPublic(w: Workspace): OwnedBytes {
  w.run(Op.ExportPublic);
  return w.take(lengths.publicKey);
}

/**
 * Passes a message through the window. Each byte is read once, and both of signing's hashes read
 * that copy: a shared buffer that changed between two reads would reuse a mask and reveal the key.
 */
function feed(w: Workspace, begin: number, message: Uint8Array): void {
  w.run(begin);
  for (let at = 0; at < message.length; at += w.window.length) {
    const piece = message.subarray(at, at + w.window.length);
    w.window.set(piece);
    w.run(Op.Update, piece.length);
  }
}

/** Leaves the μ of `message` at the start of the window. */
export function hashMessage(w: Workspace, message: Uint8Array): void {
  feed(w, Op.BeginMu, message);
  w.run(Op.Mu);
}

export function sign(w: Workspace, message: Uint8Array, entropy: boolean | Uint8Array): OwnedBytes {
  feed(w, Op.BeginSign, message);
  if (entropy) putOrDraw(w, entropy, RND_LENGTH, 0);
  w.run(Op.Sign, entropy ? 1 : 0);
  return w.take(lengths.signature);
}

export function signMu(w: Workspace, mu: Uint8Array, entropy: boolean | Uint8Array): OwnedBytes {
  w.window.set(mu);
  putOrDraw(w, entropy || new Uint8Array(RND_LENGTH), RND_LENGTH, MU_LENGTH);
  w.check(Op.SignMu, 'mu', 'INVALID_MU');
  return w.take(lengths.signature);
}

/** Puts μ and a signature in the window. One of the wrong length becomes one that cannot verify. */
export function putSigned(w: Workspace, signature: Uint8Array, mu: Uint8Array): void {
  w.window.set(mu);
  if (signature.length === lengths.signature) w.window.set(signature, MU_LENGTH);
  else w.window.fill(0xff, MU_LENGTH, MU_LENGTH + lengths.signature);
}

export function verifyMu(w: Workspace, signature: Uint8Array, mu: Uint8Array): boolean {
  putSigned(w, signature, mu);
  w.check(Op.Enqueue, 'mu', 'INVALID_MU');
  return w.run(Op.VerifyQueue) === 1;
}

export function verifyAll(
  w: Workspace,
  items: readonly { signature: Uint8Array; message: Uint8Array }[],
): boolean[] {
  const verdicts = items.map(() => false);
  let queued: number[] = [];
  const flush = (): void => {
    const bits = w.run(Op.VerifyQueue);
    for (const [bit, index] of queued.entries()) verdicts[index] = ((bits >> bit) & 1) === 1;
    queued = [];
  };
  for (const [index, { signature, message }] of items.entries()) {
    if (signature.length !== lengths.signature) continue;
    hashMessage(w, message);
    w.window.set(signature, MU_LENGTH);
    queued.push(index);
    if (w.run(Op.Enqueue) === 1) flush();
  }
  if (queued.length > 0) flush();
  return verdicts;
}
