/** Bytes as text. `js/shared/saved-keys.ts` reads them back. */

import { base64, base64urlnopad, hex } from '@scure/base';

const CODERS = { hex, base64, base64url: base64urlnopad };

export type Format = keyof typeof CODERS;
export const FORMATS = Object.keys(CODERS) as Format[];

export function encode(bytes: Uint8Array, format: Format): string {
  return CODERS[format].encode(bytes);
}

/** A copy of `bytes` that differs in one bit. */
export function flipBit(bytes: Uint8Array, bit: number): Uint8Array {
  return bytes.map((byte, at) => (at === bit >> 3 ? byte ^ (1 << (bit & 7)) : byte));
}
