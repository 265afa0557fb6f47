/** The secret values of the scheme, derived from its definition with nothing but `node:crypto`. */

import { createHash } from 'node:crypto';

export const Q = 7340033;
const ZETA = 3483618;
const GAMMA1 = 2 ** 17;
const BETA = 80;
const FOUR = [0, 1, 2, 3];

/** 256 coefficients. */
export type Poly = number[];

export const mod = (x: number): number => ((x % Q) + Q) % Q;

const at = (values: ArrayLike<number>, index: number): number => values[index] as number;
const le16 = (n: number): Uint8Array => Uint8Array.of(n & 255, n >> 8);

export function shake(bits: 128 | 256, length: number, ...parts: Uint8Array[]): Buffer {
  return createHash(`shake${bits}`, { outputLength: length }).update(Buffer.concat(parts)).digest();
}

function unpack(bytes: Uint8Array, width: number): number[] {
  const padded = Buffer.concat([bytes, new Uint8Array(4)]);
  return Array.from({ length: (8 * bytes.length) / width }, (_, n) => {
    const bit = n * width;
    return (padded.readUInt32LE(bit >> 3) >>> (bit & 7)) & (2 ** width - 1);
  });
}

function pack(values: number[], width: number): Buffer {
  const bytes = Buffer.alloc((values.length * width) / 8 + 4);
  for (const [n, value] of values.entries()) {
    const bit = n * width;
    bytes.writeInt32LE(bytes.readInt32LE(bit >> 3) | (value << (bit & 7)), bit >> 3);
  }
  return bytes.subarray(0, -4);
}

export const packSmall = (vector: Poly[]): Buffer =>
  pack(
    vector.flat().map((c) => 2 - c),
    3,
  );

const POWERS = [1];
while (POWERS.length < 512) POWERS.push((at(POWERS, POWERS.length - 1) * ZETA) % Q);
const reversed = (n: number): number =>
  Number.parseInt([...n.toString(2).padStart(8, '0')].reverse().join(''), 2);
const EXPONENTS = Array.from({ length: 256 }, (_, n) => reversed(n));

/** Runs `butterfly` over every pair of each layer, with the exponent of the pair's twiddle. */
function transform(
  f: Poly,
  spans: number[],
  butterfly: (a: number, b: number, exponent: number) => [number, number],
): Poly {
  const out = [...f];
  for (const span of spans) {
    for (let n = 0; n < 256; n++) {
      if (n & span) continue;
      const exponent = at(EXPONENTS, Math.floor((256 + n) / (2 * span)));
      [out[n], out[n + span]] = butterfly(at(out, n), at(out, n + span), exponent);
    }
  }
  return out;
}

export const ntt = (f: Poly): Poly =>
  transform(f, [128, 64, 32, 16, 8, 4, 2, 1], (a, b, exponent) => {
    const product = b * at(POWERS, exponent);
    return [mod(a + product), mod(a - product)];
  });

const inverseNtt = (f: Poly): Poly =>
  transform(f, [1, 2, 4, 8, 16, 32, 64, 128], (a, b, exponent) => [
    mod(a + b),
    mod((a - b) * at(POWERS, 512 - exponent)),
  ]).map((c) => mod((c * (1 - Q)) / 256));

/** The function `v ↦ A·v` of the matrix that `rho` expands to. */
export function expandMatrix(rho: Uint8Array): (vector: Poly[]) => Poly[] {
  const entry = (nonce: number): Poly =>
    unpack(shake(128, 1200, rho, le16(nonce)), 24)
      .map((value) => value % 2 ** 23)
      .filter((value) => value < Q)
      .slice(0, 256);
  const rows = FOUR.map((i) => FOUR.map((j) => entry(256 * i + j)));
  return (vector) => {
    const hats = vector.map(ntt);
    const dot = (row: Poly[], n: number): number =>
      row.reduce((sum, a, j) => sum + at(a, n) * at(hats[j] as Poly, n), 0) % Q;
    return rows.map((row) => inverseNtt(Array.from({ length: 256 }, (_, n) => dot(row, n))));
  };
}

/** What key generation derives from a seed, step by step. */
export interface Expansion {
  rho: Buffer;
  sigma: Buffer;
  key: Buffer;
  /** The output of SHAKE for each of the eight polynomials, and the nibbles that it keeps. */
  streams: Buffer[];
  nibbles: Poly[];
  s1: Poly[];
  s2: Poly[];
}

export function expandSeed(seed: Uint8Array): Expansion {
  const bytes = shake(256, 128, seed);
  const [rho, sigma, key] = [bytes.subarray(0, 32), bytes.subarray(32, 96), bytes.subarray(96)];
  const streams = Array.from({ length: 8 }, (_, n) => shake(256, 272, sigma, le16(n)));
  const nibbles = streams.map((stream) =>
    unpack(stream, 4)
      .filter((d) => d < 15)
      .slice(0, 256),
  );
  const s = nibbles.map((poly) => poly.map((d) => 2 - (d % 5)));
  return { rho, sigma, key, streams, nibbles, s1: s.slice(0, 4), s2: s.slice(4) };
}

/** The valid secret key with these parts. `times` is `expandMatrix(rho)`. */
export function encodeSecretKey(
  { rho, key, s1, s2 }: Pick<Expansion, 'rho' | 'key' | 's1' | 's2'>,
  times = expandMatrix(rho),
): Buffer {
  const noise = s2.flat();
  const sums = times(s1)
    .flat()
    .map((c, n) => mod(c + at(noise, n)));
  const t = pack(sums, 24);
  return Buffer.concat([rho, key, shake(256, 32, rho, t), packSmall(s1), packSmall(s2), t]);
}

/** ρ' for a message, or for a given μ. */
export function deriveRhoPrime(
  secretKey: Uint8Array,
  input: { message: Uint8Array } | { mu: Uint8Array },
  rnd?: Uint8Array,
): Buffer {
  const [key, tr] = [secretKey.subarray(32, 64), secretKey.subarray(64, 96)];
  if ('mu' in input) return shake(256, 64, key, rnd ?? new Uint8Array(32), tr, input.mu);
  return shake(256, 64, key, rnd ?? new Uint8Array(0), shake(256, 64, tr, input.message));
}

const unpackMask = (bytes: Uint8Array): Poly => unpack(bytes, 18).map((value) => GAMMA1 - value);

/** The mask of an attempt, counted from 0, and the output of SHAKE that it is read from. */
export function expandMask(
  rhoPrime: Uint8Array,
  attempt: number,
): { streams: Buffer[]; y: Poly[] } {
  const streams = FOUR.map((i) => shake(256, 680, rhoPrime, le16(4 * attempt + i)));
  return { streams, y: streams.map((stream) => unpackMask(stream.subarray(0, 576))) };
}

/** How many attempts a signature took, or `undefined` if its mask does not come from `rhoPrime`. */
export function countAttempts(signature: Uint8Array, rhoPrime: Uint8Array): number | undefined {
  const z = unpackMask(signature.subarray(36, 54));
  for (let attempt = 0; attempt < 200; attempt++) {
    const y = unpackMask(shake(256, 18, rhoPrime, le16(4 * attempt)));
    if (y.every((c, n) => Math.abs(c - at(z, n)) <= BETA)) return attempt + 1;
  }
  return undefined;
}
