/** Holders for the benchmarks' revocation lists. */

import { createHash } from 'node:crypto';

const HOLDER_LENGTH = 36;

/** Holders that look random, and are the same in every run. */
export function inventHolders(count: number): Uint8Array[] {
  const bytes = createHash('shake128', { outputLength: count * HOLDER_LENGTH }).digest();
  // An element takes three bytes, low first, and must be below q.
  for (let at = 2; at < bytes.length; at += 3) bytes[at] = (bytes[at] as number) & 0x3f;
  return Array.from({ length: count }, (_, i) =>
    bytes.subarray(i * HOLDER_LENGTH, (i + 1) * HOLDER_LENGTH),
  );
}
