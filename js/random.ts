import { ZkDilithiumError } from './errors.js';
import type { OwnedBytes } from './types.js';

/** Fresh bytes from the platform's secure generator. */
export function randomBytes(length: number): OwnedBytes {
  if (typeof globalThis.crypto?.getRandomValues !== 'function') {
    throw new ZkDilithiumError(
      'RANDOM_UNAVAILABLE',
      'crypto.getRandomValues is missing: install a polyfill, or pass random bytes of your own',
    );
  }
  return globalThis.crypto.getRandomValues(new Uint8Array(length));
}
