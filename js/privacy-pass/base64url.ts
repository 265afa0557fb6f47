/** The base64url encoding of RFC 4648. */

import type { OwnedBytes } from '../types.js';
import { ascii } from './bytes.js';

const DIGITS = /* @__PURE__ */ ascii(
  'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_',
);
const PAD = 0x3d;

/** The value of each ASCII character, or -1. */
const VALUES = /* @__PURE__ */ Int8Array.from({ length: 128 }, (_, code) => DIGITS.indexOf(code));

/** With padding, which Privacy Pass requires of a sender. */
export function toBase64url(bytes: Uint8Array): string {
  const digit = (bits: number): number => DIGITS[bits & 63] as number;
  let text = '';
  for (let at = 0; at < bytes.length; at += 3) {
    const left = bytes.length - at;
    const group = ((bytes[at] ?? 0) << 16) | ((bytes[at + 1] ?? 0) << 8) | (bytes[at + 2] ?? 0);
    text += String.fromCharCode(
      digit(group >> 18),
      digit(group >> 12),
      left > 1 ? digit(group >> 6) : PAD,
      left > 2 ? digit(group) : PAD,
    );
  }
  return text;
}

function valueAt(text: string, at: number): number {
  return VALUES[text.charCodeAt(at)] ?? -1;
}

/** Takes the canonical encoding, with all of its padding or none. Otherwise `undefined`. */
export function fromBase64url(text: string): OwnedBytes | undefined {
  let end = text.length;
  if (end % 4 === 0 && text.endsWith('=')) end -= text.endsWith('==') ? 2 : 1;
  if (end % 4 === 1) return undefined;
  const bytes = new Uint8Array((3 * end) >> 2);
  // A bad character makes its group negative.
  let seen = 0;
  let at = 0;
  let to = 0;
  for (; at + 4 <= end; at += 4, to += 3) {
    const group =
      (valueAt(text, at) << 18) |
      (valueAt(text, at + 1) << 12) |
      (valueAt(text, at + 2) << 6) |
      valueAt(text, at + 3);
    seen |= group;
    bytes[to] = group >> 16;
    bytes[to + 1] = group >> 8;
    bytes[to + 2] = group;
  }
  let rest = 0;
  for (let shift = 18; at < end; at++, shift -= 6) rest |= valueAt(text, at) << shift;
  for (; to < bytes.length && rest >= 0; to++, rest = (rest << 8) & 0xffffff) {
    bytes[to] = rest >> 16;
  }
  return seen < 0 || rest !== 0 ? undefined : bytes;
}
