import { ZkDilithiumError } from './errors.js';
import type { OwnedBytes } from './types.js';

/** Fresh bytes from the platform's secure generator. */
export function randomBytes(length: number): OwnedBytes {
  try {
    const bytes = globalThis.crypto.getRandomValues(new Uint8Array(length));
    // A stub that returns nothing, or its argument untouched, would give everyone the same key.
    if (bytes.length !== length || (length >= 16 && !bytes.some(Boolean))) {
      throw new Error('it gave no random bytes');
    }
    return bytes;
  } catch (cause) {
    throw new ZkDilithiumError(
      'RANDOM_UNAVAILABLE',
      'crypto.getRandomValues is missing or fails: install a polyfill, or pass random bytes of your own',
      { cause },
    );
  }
}
