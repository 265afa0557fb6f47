import type { OwnedBytes } from './types.js';

/** Runs `task` with a secret that the package made for it, and then clears that secret. */
export function wipeAfter<Secret extends Uint8Array | Uint32Array, T>(
  secret: Secret,
  task: (secret: Secret) => T,
): T {
  try {
    return task(secret);
  } finally {
    secret.fill(0);
  }
}

/**
 * A copy of a secret that can be wiped. V8 keeps what `slice` makes of a short array inside its
 * heap, and leaves the old bytes behind whenever it moves them. A buffer made by hand never moves.
 */
export function wipeableCopy(bytes: Uint8Array): OwnedBytes {
  const copy = new Uint8Array(new ArrayBuffer(bytes.length));
  copy.set(bytes);
  return copy;
}
