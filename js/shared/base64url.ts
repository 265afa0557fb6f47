/** The base64url encoding of RFC 4648. */

import type { OwnedBytes } from './types.js';

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_';

/** The value of each ASCII character as a digit, or -1. */
const VALUES = /* @__PURE__ */ Int8Array.from({ length: 128 }, (_, code) =>
  DIGITS.indexOf(String.fromCharCode(code)),
);

/** One character for each byte. */
export function latin1(bytes: Uint8Array): string {
  let text = '';
  // A call takes only so many arguments.
  for (let at = 0; at < bytes.length; at += 8192) {
    text += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + 8192));
  }
  return text;
}

/** With padding, which Privacy Pass requires of a sender. */
export function toBase64url(bytes: Uint8Array): string {
  // In V8, `replaceAll` leaves a string of many pieces, which its first reader pays to join.
  return btoa(latin1(bytes)).split('+').join('-').split('/').join('_');
}

/** The 24 bits of the four digits from `at` on. Negative if one of them is no digit. */
function groupAt(text: string, at: number): number {
  const a = text.charCodeAt(at);
  const b = text.charCodeAt(at + 1);
  const c = text.charCodeAt(at + 2);
  const d = text.charCodeAt(at + 3);
  if ((a | b | c | d) >= VALUES.length) return -1;
  const high = ((VALUES[a] as number) << 18) | ((VALUES[b] as number) << 12);
  return high | ((VALUES[c] as number) << 6) | (VALUES[d] as number);
}

/**
 * Takes the canonical encoding, with all of its padding or none. Otherwise `undefined`. `atob` would
 * not do: it passes over spaces and spare bits, and takes twice as long on every redemption.
 */
export function fromBase64url(text: string): OwnedBytes | undefined {
  let digits = text.length;
  if (digits % 4 === 0 && text.endsWith('=')) digits -= text.endsWith('==') ? 2 : 1;
  if (digits % 4 === 1) return undefined;
  const bytes = new Uint8Array((3 * digits) >> 2);
  let to = 0;
  let all = 0;
  for (let at = 0; at + 4 <= digits; at += 4) {
    const group = groupAt(text, at);
    all |= group;
    bytes[to++] = group >> 16;
    bytes[to++] = group >> 8;
    bytes[to++] = group;
  }
  // Up to three digits are left. Their bits past the last whole byte must be zero.
  let rest = groupAt(text.slice(digits & ~3, digits).padEnd(4, 'A'), 0);
  all |= rest;
  for (; to < bytes.length; rest = (rest << 8) & 0xffffff) bytes[to++] = rest >> 16;
  return all < 0 || rest !== 0 ? undefined : bytes;
}
