/** The base64url encoding of RFC 4648. Text passes through bytes, which are faster to work on. */

import type { OwnedBytes } from '../../shared/types.js';
import { ascii } from './bytes.js';

const DIGITS = /* @__PURE__ */ ascii(
  'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_',
);
const ZERO = 0x41;
const PAD = 0x3d;

/** The value of each byte as a digit, or -1. */
const VALUES = /* @__PURE__ */ Int8Array.from({ length: 256 }, (_, code) => DIGITS.indexOf(code));

/** Made on first use: a jsdom window may lack both, and importing must still work there. */
let encoder: TextEncoder | undefined;
let decoder: TextDecoder | undefined;

function scratchOf(length: number): { codes: Uint8Array; view: DataView } {
  const codes = new Uint8Array(length);
  return { codes, view: new DataView(codes.buffer) };
}

/** Room for the text of a token or a key. */
const SCRATCH = /* @__PURE__ */ scratchOf(4200);

function scratchFor(length: number): typeof SCRATCH {
  return length <= SCRATCH.codes.length ? SCRATCH : scratchOf(length);
}

/** With padding, which Privacy Pass requires of a sender. */
export function toBase64url(bytes: Uint8Array): string {
  const length = 4 * Math.ceil(bytes.length / 3);
  const { codes } = scratchFor(length);
  for (let at = 0, to = 0; to < length; at += 3) {
    const group = ((bytes[at] ?? 0) << 16) | ((bytes[at + 1] ?? 0) << 8) | (bytes[at + 2] ?? 0);
    for (let shift = 18; shift >= 0; shift -= 6) {
      codes[to++] = DIGITS[(group >> shift) & 63] as number;
    }
  }
  codes.fill(PAD, Math.ceil((4 * bytes.length) / 3), length);
  decoder ??= new TextDecoder();
  return decoder.decode(codes.subarray(0, length));
}

/** Decodes whole groups of four digits in place. False if there is a byte that is no digit. */
function decodeGroups(view: DataView, length: number): boolean {
  let all = 0;
  for (let at = 0, to = 0; at < length; at += 4, to += 3) {
    const word = view.getInt32(at);
    const group =
      ((VALUES[word >>> 24] as number) << 18) |
      ((VALUES[(word >> 16) & 0xff] as number) << 12) |
      ((VALUES[(word >> 8) & 0xff] as number) << 6) |
      (VALUES[word & 0xff] as number);
    all |= group;
    view.setInt32(to, group << 8);
  }
  return all >= 0;
}

/** Takes the canonical encoding, with all of its padding or none. Otherwise `undefined`. */
export function fromBase64url(text: string): OwnedBytes | undefined {
  let digits = text.length;
  if (digits % 4 === 0 && text.endsWith('=')) digits -= text.endsWith('==') ? 2 : 1;
  if (digits % 4 === 1) return undefined;
  const padded = 4 * Math.ceil(digits / 4);
  const { codes, view } = scratchFor(padded);
  encoder ??= new TextEncoder();
  // Only ASCII takes one byte for each character.
  const { read, written } = encoder.encodeInto(text, codes);
  if (read !== text.length || written !== read) return undefined;
  codes.fill(ZERO, digits, padded);
  if (!decodeGroups(view, padded)) return undefined;
  const length = (3 * digits) >> 2;
  // The last digit's spare bits land in the next byte.
  return digits < padded && codes[length] !== 0 ? undefined : codes.slice(0, length);
}
