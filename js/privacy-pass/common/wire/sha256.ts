/**
 * SHA-256 from `@noble/hashes`, which the build bundles. WebCrypto's is asynchronous, so a
 * constructor could not check key ids with it, and a page on plain HTTP lacks it.
 */

import { hmac as nobleHmac } from '@noble/hashes/hmac.js';
import { sha256 as nobleSha256 } from '@noble/hashes/sha2.js';
import type { OwnedBytes } from '../../../shared/types.js';

export function sha256(input: Uint8Array): OwnedBytes {
  return nobleSha256(input);
}

export function hmac(key: Uint8Array, input: ArrayLike<number>): Uint8Array {
  return nobleHmac(nobleSha256, key, Uint8Array.from(input));
}
