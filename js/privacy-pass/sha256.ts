/**
 * SHA-256 (FIPS 180-4). WebCrypto's is asynchronous, so a constructor could not check key ids with
 * it, and a page on plain HTTP lacks it. No input is long, and none is hashed once per redemption.
 */

import type { OwnedBytes } from '../types.js';
import { concat } from './bytes.js';

const BLOCK = 64;

/** The first 32 bits after the point in the roots of the first `count` primes. */
function rootBits(count: number, root: (prime: number) => number): number[] {
  const primes: number[] = [];
  for (let n = 2; primes.length < count; n++) if (primes.every((p) => n % p > 0)) primes.push(n);
  return primes.map((prime) => (root(prime) * 2 ** 32) | 0);
}

const INITIAL = /* @__PURE__ */ rootBits(8, Math.sqrt);
const ROUND_CONSTANTS = /* @__PURE__ */ rootBits(64, Math.cbrt);

type State = [number, number, number, number, number, number, number, number];

const rotate = (word: number, by: number): number => (word >>> by) | (word << (32 - by));

function compress(state: State, input: DataView, at: number): State {
  const schedule: number[] = [];
  const back = (steps: number): number => schedule[schedule.length - steps] as number;
  for (let i = 0; i < 16; i++) schedule.push(input.getInt32(at + 4 * i));
  while (schedule.length < 64) {
    const far = rotate(back(15), 7) ^ rotate(back(15), 18) ^ (back(15) >>> 3);
    const near = rotate(back(2), 17) ^ rotate(back(2), 19) ^ (back(2) >>> 10);
    schedule.push((back(16) + far + back(7) + near) | 0);
  }
  let [a, b, c, d, e, f, g, h] = state;
  for (let i = 0; i < 64; i++) {
    const added = h + (ROUND_CONSTANTS[i] as number) + (schedule[i] as number);
    const fromE = added + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g));
    const fromA = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    [a, b, c, d, e, f, g, h] = [(fromE + fromA) | 0, a, b, c, (d + fromE) | 0, e, f, g];
  }
  return [a, b, c, d, e, f, g, h].map((word, i) => (word + (state[i] as number)) | 0) as State;
}

export function sha256(message: Uint8Array): OwnedBytes {
  const padded = new Uint8Array(Math.ceil((message.length + 9) / BLOCK) * BLOCK);
  padded.set(message);
  padded[message.length] = 0x80;
  const input = new DataView(padded.buffer);
  input.setBigUint64(padded.length - 8, BigInt(8 * message.length));
  let state = INITIAL as State;
  for (let at = 0; at < padded.length; at += BLOCK) state = compress(state, input, at);
  return concat(...state.map((word) => [word >> 24, word >> 16, word >> 8, word]));
}

/** HMAC-SHA-256, for a key of at most 64 bytes. */
export function hmac(key: Uint8Array, message: ArrayLike<number>): OwnedBytes {
  const block = concat(key, new Uint8Array(BLOCK - key.length));
  const masked = (mask: number): Uint8Array => block.map((byte) => byte ^ mask);
  return sha256(concat(masked(0x5c), sha256(concat(masked(0x36), message))));
}
