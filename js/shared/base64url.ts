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

/** One character for each byte. */
export function latin1(bytes: Uint8Array): string {
  let text = '';
  // A call takes only so many arguments.
  for (let at = 0; at < bytes.length; at += 8192) {
    text += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + 8192));
  }
  return text;
}
