/** The pieces that encodings are made of. */

import type { OwnedBytes } from './types.js';

export function concat(...parts: ArrayLike<number>[]): OwnedBytes {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export function ascii(text: string): number[] {
  return Array.from(text, (character) => character.charCodeAt(0));
}

/** One character for each byte. */
export function decodeLatin1(bytes: Uint8Array): string {
  let text = '';
  // A call takes only so many arguments.
  for (let at = 0; at < bytes.length; at += 8192) {
    text += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + 8192));
  }
  return text;
}

export function be16(value: number): number[] {
  return [value >> 8, value & 0xff];
}

export function be32(value: number): number[] {
  return [value >>> 24, (value >>> 16) & 0xff, (value >>> 8) & 0xff, value & 0xff];
}

/** The big-endian number in the first two bytes. Missing bytes count as zero. */
export function readBe16(bytes: Uint8Array): number {
  return ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
}

/** Whether `whole` holds `part` from `at` on. The time taken depends on the bytes. */
export function matchesAt(whole: Uint8Array, part: Uint8Array, at = 0): boolean {
  for (let i = 0; i < part.length; i++) if (whole[at + i] !== part[i]) return false;
  return true;
}

export function equal(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && matchesAt(a, b);
}
