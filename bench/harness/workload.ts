/** What is timed: the rows, their inputs, and the checksum of their outputs. */

/** The number of different seeds or messages in a row. */
export const INPUTS = 256;

/** The number of items in one call of `signBatch` or `verifyBatch`. */
export const BATCH_ITEMS = 32;

/** The seed of the key that signs. */
export const KEY_SEED: Uint8Array = new Uint8Array(32);

export const OPERATIONS = ['keygen', 'sign', 'verify'] as const;
export type Operation = (typeof OPERATIONS)[number];

/** The operations of Privacy Pass, which only zkDilithium subjects have. */
export const TOKEN_OPERATIONS = ['issue', 'redeem'] as const;
type AnyOperation = Operation | (typeof TOKEN_OPERATIONS)[number];

/** Each row and its operation. Rows of one operation must give the same outputs. */
export const ROWS = {
  keygen: 'keygen',
  sign: 'sign',
  'sign, prepared': 'sign',
  'sign, batch': 'sign',
  verify: 'verify',
  'verify, prepared': 'verify',
  'verify, batch': 'verify',
  issue: 'issue',
  'issue, bare': 'issue',
  redeem: 'redeem',
  'redeem, bare': 'redeem',
} as const satisfies Record<string, AnyOperation>;
export type Row = keyof typeof ROWS;

/** The rows of some operations. */
export function listRows(operations: readonly AnyOperation[]): Row[] {
  return (Object.keys(ROWS) as Row[]).filter((row) => operations.includes(ROWS[row]));
}

/** A seed or a message: `index` as a little-endian number of 32 bytes. */
export function input(index: number): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(32);
  new DataView(bytes.buffer).setUint32(0, index, true);
  return bytes;
}

/** 32-bit FNV-1a, as eight hex digits. */
export function checksum(bytes: Uint8Array): string {
  let hash = 0x811c9dc5;
  for (const byte of bytes) hash = Math.imul(hash ^ byte, 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, '0');
}

/** The checksum of a verdict, which is the byte 1 or 0. */
export function verdictChecksum(valid: boolean): string {
  return checksum(Uint8Array.of(Number(valid)));
}
