/** Bytes as text. `js/shared/saved-keys.ts` reads them back. */

export const FORMATS = ['hex', 'base64', 'base64url'] as const;
export type Format = (typeof FORMATS)[number];

export function encode(bytes: Uint8Array, format: Format): string {
  if (format === 'hex') return Array.from(bytes, (b) => b.toString(16).padStart(2, '0')).join('');
  const base64 = btoa(String.fromCharCode(...bytes));
  if (format === 'base64') return base64;
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** A copy of `bytes` that differs in one bit. */
export function flipBit(bytes: Uint8Array, bit: number): Uint8Array {
  return bytes.map((byte, at) => (at === bit >> 3 ? byte ^ (1 << (bit & 7)) : byte));
}
