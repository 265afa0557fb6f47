/**
 * Strict UTF-8. A plain `TextEncoder` would replace a lone surrogate and `TextDecoder` drop a leading
 * byte order mark, so that two texts became one. The library calls the way to bytes `decode`.
 */

import { utf8 } from '@scure/base';

/** The bytes of a text, or `undefined` if it holds a lone surrogate. */
export function toUtf8(text: string): Uint8Array | undefined {
  try {
    return utf8.decode(text);
  } catch {
    return undefined;
  }
}

/** The text of some bytes, or `undefined` if they are not UTF-8. */
export function fromUtf8(bytes: Uint8Array): string | undefined {
  try {
    return utf8.encode(bytes);
  } catch {
    return undefined;
  }
}
