/** One lane of the table: its size, and its gates and wires as functions of its cells. */

import { split } from './bytes.js';
import { add, combine, type E, lift, multiply, ONE, range, subtract, X } from './field.js';
import { LANES, MASKS, QUERIES } from './parameters.js';
import { MDS, ROUND_CONSTANTS, ROUNDS, WIDTH } from './scheme.js';
import type { System, Wire } from './system.js';

const BASE_FOUR = range(8).map((i) => [4 ** i, 2 * 4 ** i]);

/** `(a, b)` for the digits of `z`, then of `low`, then of `high`. */
const DIGITS = [...BASE_FOUR, [65536, 130911], ...BASE_FOUR, [-1, 65536], [1, 2], [4, 8], [16, 24]];

/** The exponents whose powers have a cell. */
const EXPONENTS = [1, 2, 3, 4, 5, 6, 7, 14, 21, 28, 35];

export function measureLane({ bits, pairs }: System) {
  const sizes = [
    WIDTH,
    ROUNDS * WIDTH,
    16 * DIGITS.length,
    EXPONENTS.length,
    Math.ceil(bits / LANES),
    2 * Math.ceil(pairs / LANES),
    MASKS,
  ];
  const m = sizes.reduce((total, size) => total + size);
  const choice = QUERIES.find(([, limit]) => limit >= m);
  if (!choice) throw new Error('the policy needs too many cells');
  return { sizes, m, t: choice[0] };
}

function evaluatePermutation(input: E[], ys: E[], gates: E[]) {
  let state = input;
  for (const [round, outputs] of split(ys, WIDTH).entries()) {
    for (const [i, y] of outputs.entries()) {
      const x = add(state[i], lift(ROUND_CONSTANTS[round][i]));
      gates.push(multiply(add(x, multiply(X, y)), subtract(multiply(x, y), ONE)));
    }
    state = MDS.map((row) => combine(outputs, row));
  }
  return state;
}

/** `Π (x − root)`. */
const vanish = (x: E, roots: number[]) => multiply(...roots.map((root) => subtract(x, lift(root))));

function evaluateCoefficient(digits: E[], gates: E[]) {
  const [z, low, high] = split(digits, 9).map((group) => add(...group));
  gates.push(...DIGITS.map(([a, b], i) => vanish(digits[i], [0, a, b, a + b])));
  gates.push(multiply(vanish(digits[17], [0, 65536]), high));
  return { z, low, high };
}

/** Returns `x⁰` to `x⁴⁰`. */
function evaluatePowers(cells: E[], gates: E[]) {
  const p = (i: number) => (i === 0 ? ONE : cells[EXPONENTS.indexOf(i)]);
  for (const i of EXPONENTS.slice(1)) {
    const step = i <= 7 ? 1 : 7;
    gates.push(subtract(p(i), multiply(p(i - step), p(step))));
  }
  return range(41).map((m) => multiply(p(m - (m % 7)), p(m % 7)));
}

export function evaluateLane(cells: E[], sizes: number[]) {
  const rest = [...cells];
  const [input, ys, digits, powers, bit, pairCells, masks] = sizes.map((n) => rest.splice(0, n));
  const gates: E[] = [];
  const out = evaluatePermutation(input, ys, gates);
  const sums = split(digits, DIGITS.length).map((group) => evaluateCoefficient(group, gates));
  const power = evaluatePowers(powers, gates);
  gates.push(...bit.map((b) => vanish(b, [0, 1])));
  const pairs = split(pairCells, 2);
  const wires: Record<Wire['kind'], E[]> = {
    in: input,
    out,
    z: sums.map(({ z }) => z),
    low: sums.map(({ low }) => low),
    high: sums.map(({ high }) => high),
    power,
    bit,
    left: pairs.map(([left]) => left),
    right: pairs.map(([, right]) => right),
    product: pairs.map((pair) => multiply(...pair)),
  };
  return { gates, wires, masks };
}
