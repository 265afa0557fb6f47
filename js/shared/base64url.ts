/** The base64url encoding of RFC 4648. */

import { base64url } from '@scure/base';
import type { OwnedBytes } from './types.js';

/** With padding, which Privacy Pass requires of a sender. */
export function toBase64url(bytes: Uint8Array): string {
  return base64url.encode(bytes);
}

/** Takes the canonical encoding, with all of its padding or none. Otherwise `undefined`. */
export function fromBase64url(text: string): OwnedBytes | undefined {
  const padded = text.endsWith('=') ? text : text + '='.repeat(-text.length & 3);
  try {
    return base64url.decode(padded) as OwnedBytes;
  } catch {
    return undefined;
  }
}
