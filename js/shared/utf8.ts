/**
 * Strict UTF-8, through the URI functions. `TextEncoder` would replace a lone surrogate and
 * `TextDecoder` drop a leading byte order mark, so that two texts became one. Jest's jsdom has neither.
 */

/** The bytes of a text, or `undefined` if it holds a lone surrogate. */
export function toUtf8(text: string): Uint8Array | undefined {
  try {
    return Uint8Array.from(unescape(encodeURIComponent(text)), (byte) => byte.charCodeAt(0));
  } catch {
    return undefined;
  }
}

/** The text of some thousand bytes at most, or `undefined` if they are not UTF-8. */
export function fromUtf8(bytes: Uint8Array): string | undefined {
  try {
    return decodeURIComponent(escape(String.fromCharCode(...bytes)));
  } catch {
    return undefined;
  }
}
