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
  return btoa(latin1(bytes)).replaceAll('+', '-').replaceAll('/', '_');
}

/**
 * Takes the canonical encoding, with all of its padding or none. Otherwise `undefined`. `atob` would
 * not do: it passes over spaces and spare bits, and takes twice as long on every redemption.
 */
export function fromBase64url(text: string): OwnedBytes | undefined {
  let digits = text.length;
  if (digits % 4 === 0 && text.endsWith('=')) digits -= text.endsWith('==') ? 2 : 1;
  if (digits % 4 === 1) return undefined;
  const digit = (at: number): number => (at < digits ? (VALUES[text.charCodeAt(at)] ?? -1) : 0);
  const bytes = new Uint8Array((3 * digits) >> 2);
  let group = 0;
  for (let at = 0, to = 0; at < digits; at += 4, to += 3) {
    group = (digit(at) << 18) | (digit(at + 1) << 12) | (digit(at + 2) << 6) | digit(at + 3);
    if (group < 0) return undefined;
    // In a short last group, the writes past the end are dropped.
    bytes[to] = group >> 16;
    bytes[to + 1] = group >> 8;
    bytes[to + 2] = group;
  }
  const spareBits = [0, 0, 0xffff, 0xff][digits % 4] as number;
  return group & spareBits ? undefined : bytes;
}
