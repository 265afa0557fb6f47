/** Signing and verifying. Arguments arrive checked. No context and no `rnd` are empty bytes. */

import { lengths } from '../shared/lengths.js';
import type { OwnedBytes } from '../shared/types.js';
import { Op } from '../wasm/abi.js';
import { type PublicKey, type SecretKey, withKey } from './keys.js';
import type { Workspace } from './workspace.js';

/** No context, or no `rnd`. */
export const NONE: Uint8Array = /* @__PURE__ */ new Uint8Array(0);

export interface Signed {
  signature: Uint8Array;
  message: Uint8Array;
}

export function begin(w: Workspace, op: number, context: Uint8Array): void {
  if (context.length > 0) w.put(context);
  w.run(op, context.length);
}

function signHashed(w: Workspace, rnd: Uint8Array): OwnedBytes {
  w.put(rnd);
  return w.take(Op.Sign, rnd.length);
}

export function computeMu(key: PublicKey, message: Uint8Array, context: Uint8Array): OwnedBytes {
  return withKey(key, (w) => {
    begin(w, Op.BeginMu, context);
    w.feed(message);
    return w.take(Op.Mu);
  });
}

export function sign(
  key: SecretKey,
  message: Uint8Array,
  context: Uint8Array,
  rnd: Uint8Array,
): OwnedBytes {
  return withKey(key, (w) => {
    begin(w, Op.BeginSign, context);
    w.feed(message);
    return signHashed(w, rnd);
  });
}

export function signMu(key: SecretKey, mu: Uint8Array, rnd: Uint8Array): OwnedBytes {
  return withKey(key, (w) => {
    w.put(mu, rnd);
    return w.take(Op.SignMu, rnd.length);
  });
}

/** Writes μ and a signature. One of the wrong length becomes one that cannot verify. */
export function putSigned(w: Workspace, mu: Uint8Array, signature: Uint8Array): void {
  const fits = signature.length === lengths.signature;
  w.put(mu, fits ? signature : new Uint8Array(lengths.signature).fill(0xff));
}

export function verifyMu(key: PublicKey, signature: Uint8Array, mu: Uint8Array): boolean {
  return withKey(key, (w) => {
    putSigned(w, mu, signature);
    return w.run(Op.Verify, 1) === 1;
  });
}

/** One verdict for each item. A signature of the wrong length fails without being hashed. */
export function verifyAll(
  key: PublicKey,
  items: readonly Signed[],
  context: Uint8Array,
): boolean[] {
  return withKey(key, (w) => {
    const verdicts = items.map(() => false);
    for (let next = 0; next < items.length; ) {
      const places: number[] = [];
      const inputs: Uint8Array[] = [];
      for (; next < items.length && places.length < w.mus.length; next++) {
        const { signature, message } = items[next] as Signed;
        if (signature.length !== lengths.signature) continue;
        const mu = w.mus[places.length] as Uint8Array;
        begin(w, Op.BeginMu, context);
        w.feed(message);
        w.takeInto(mu, Op.Mu);
        places.push(next);
        inputs.push(mu, signature);
      }
      if (places.length === 0) break;
      w.put(...inputs);
      const bits = w.run(Op.Verify, places.length);
      for (const [bit, place] of places.entries()) verdicts[place] = ((bits >> bit) & 1) === 1;
    }
    return verdicts;
  });
}
/** A message that arrives in pieces. It owns its state, so other calls may come between two. */
export interface Reader {
  update(piece: Uint8Array): void;
  /** μ, or the signature. */
  finish(): OwnedBytes;
}

function openReader(
  key: PublicKey,
  op: number,
  context: Uint8Array,
  finish: (workspace: Workspace) => OwnedBytes,
): Reader {
  const state = withKey(key, (w) => {
    begin(w, op, context);
    return w.hasher.slice();
  });
  return {
    update: (piece) =>
      key.engine.use((w) => {
        w.hasher.set(state);
        w.feed(piece);
        state.set(w.hasher);
      }),
    finish: () =>
      withKey(key, (w) => {
        w.hasher.set(state);
        return finish(w);
      }),
  };
}

/** {@link computeMu}, in pieces. */
export function openMuReader(key: PublicKey, context: Uint8Array): Reader {
  return openReader(key, Op.BeginMu, context, (w) => w.take(Op.Mu));
}

/** {@link sign}, in pieces. */
export function openSigningReader(key: SecretKey, context: Uint8Array, rnd: Uint8Array): Reader {
  return openReader(key, Op.BeginSign, context, (w) => signHashed(w, rnd));
}
