/** What a file costs to download. */

import { brotliCompressSync, gzipSync } from 'node:zlib';

export interface Size {
  name: string;
  bytes: number;
  brotliBytes: number;
  gzippedBytes: number;
}

/** The budget of the main entry, minified and with all its wasm. */
export const MAIN_BROTLI_BYTES = 75_000;

/** The size of some files together, each compressed alone and at the highest level, as a host would. */
export function measureSize(name: string, ...files: Buffer[]): Size {
  const addUp = (compress: (file: Buffer) => Buffer): number =>
    files.reduce((total, file) => total + compress(file).length, 0);
  return {
    name,
    bytes: addUp((file) => file),
    brotliBytes: addUp((file) => brotliCompressSync(file)),
    gzippedBytes: addUp((file) => gzipSync(file, { level: 9 })),
  };
}
