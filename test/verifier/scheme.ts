/** What the equations need of the signature scheme: Poseidon, and a public key's parts. */

import { shake128, shake256 } from '@noble/hashes/sha3.js';
import { drawElements, join, Reader, split } from './bytes.js';
import { dot, invert, power, Q, range, reduce, reverseBits, zeros } from './field.js';

export const WIDTH = 35;
export const RATE = 24;
export const ROUNDS = 21;

/** Poseidon's Grain generator: a shift register of 80 bits, whose output shrinks itself. */
function generateRoundConstants() {
  const fields = [
    [1, 2],
    [2, 4],
    [RATE, 12],
    [WIDTH, 12],
    [ROUNDS, 10],
    [0, 10],
    [2 ** 30 - 1, 30],
  ];
  const bits = fields.flatMap(([value, size]) =>
    range(size).map((i) => (value >> (size - 1 - i)) & 1),
  );
  const step = () => {
    bits.push([0, 13, 23, 38, 51, 62].reduce((bit, tap) => bit ^ bits[tap], 0));
    bits.shift();
    return bits[79];
  };
  const drawBit = (): number => {
    const [keep, bit] = [step(), step()];
    return keep ? bit : drawBit();
  };
  for (let i = 0; i < 160; i++) step();
  const constants: number[] = [];
  while (constants.length < ROUNDS * WIDTH) {
    const candidate = range(23).reduce((value) => 2 * value + drawBit(), 0);
    if (candidate < Q) constants.push(candidate);
  }
  return split(constants, WIDTH);
}

export const ROUND_CONSTANTS = generateRoundConstants();

export const MDS = range(WIDTH).map((i) => range(WIDTH).map((j) => invert(i + j + 1)));

const permute = (input: number[]) =>
  ROUND_CONSTANTS.reduce((state, constants) => {
    const outputs = state.map((x, i) => invert(x + constants[i]));
    return MDS.map((row) => dot(row, outputs));
  }, input);

function computeKeyState(publicKey: Uint8Array) {
  const tr = [...shake256(publicKey, { dkLen: 32 })];
  const block = [0, ...split(tr, 2).map(([x, y]) => x + 1 + 257 * (y + 1))];
  return permute([...block, ...zeros(WIDTH - block.length)]);
}

const ZETA_POWERS = range(512).map((i) => power(3483618, i));

/** Row `n` gives coefficient `n` of a polynomial from its NTT. */
const INVERSE_NTT = (() => {
  const exponents = range(256).map((i) => 2 * reverseBits(i, 8) + 1);
  const share = invert(256);
  return range(256).map((n) =>
    exponents.map((exponent) => reduce(share * ZETA_POWERS[(exponent * (512 - n)) % 512])),
  );
})();

function expandEntry(rho: Uint8Array, i: number, j: number) {
  const transformed = drawElements(shake128.create().update(join(rho, [j, i])), 256);
  return INVERSE_NTT.map((row) => dot(row, transformed));
}

/** What each coefficient of `g` is multiplied by in coefficient `n` of `f·g`, as X²⁵⁶ is −1. */
const listFactors = (f: number[], n: number) =>
  f.map((_, j) => (j <= n ? f[n - j] : -f[256 + n - j]));

export interface Key {
  /** Row `256·i + n` gives `(A·z + c·t)[i][n]` from the coefficients of `z ‖ c`. */
  rows: number[][];
  keyState: number[];
}

const expanded = new Map<string, Key>();

/** This is slow, so each key's result is kept. */
export function expandKey(publicKey: Buffer) {
  const name = publicKey.toString('hex');
  if (!expanded.has(name)) {
    const reader = new Reader(publicKey);
    const rho = reader.take(32);
    const rows = split(reader.takeElements(1024, 24).elements, 256).flatMap((t, i) => {
      const polynomials = [...range(4).map((j) => expandEntry(rho, i, j)), t];
      return range(256).map((n) => [].concat(...polynomials.map((f) => listFactors(f, n))));
    });
    expanded.set(name, { rows, keyState: computeKeyState(publicKey) });
  }
  return expanded.get(name);
}
