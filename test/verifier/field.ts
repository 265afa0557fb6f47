/** Arithmetic in Z_q and in its extension `E`. A product of two elements fits a double exactly. */

export const Q = 7340033;

export const range = (length: number) => Array.from({ length }, (_, i) => i);

export const zeros = (length: number) => new Array<number>(length).fill(0);

export const reduce = (x: number) => x - Math.floor(x / Q) * Q;

export function dot(a: number[], b: number[]) {
  let total = 0;
  for (let i = 0; i < a.length; i++) total = reduce(total + a[i] * b[i]);
  return total;
}

export function power(base: number, exponent: number): number {
  if (exponent === 0) return 1;
  const half = power(base, Math.floor(exponent / 2));
  const square = reduce(half * half);
  return exponent % 2 ? reduce(square * base) : square;
}

/** Zero stays zero. */
export const invert = (x: number) => power(reduce(x), Q - 2);

export const reverseBits = (x: number, bits: number) =>
  range(bits).reduce((reversed, i) => 2 * reversed + ((x >> i) & 1), 0);

/** An element of `Z_q[X]/(X⁷ − 3)`: the coefficients of 1 to X⁶. */
export type E = number[];

export const lift = (x: number): E => [reduce(x), 0, 0, 0, 0, 0, 0];

export const ONE = lift(1);
export const X: E = [0, 1, 0, 0, 0, 0, 0];

export const add = (...terms: E[]): E =>
  range(7).map((i) => reduce(terms.reduce((total, term) => total + term[i], 0)));

export const subtract = (a: E, b: E): E => a.map((x, i) => reduce(x - b[i]));

export const scale = (a: E, factor: number): E => a.map((x) => reduce(x * factor));

export const equal = (a: E, b: E) => a.every((x, i) => x === b[i]);

/** `Σ factors[i]·elements[i]`, for factors in Z_q. */
export function combine(elements: E[], factors: number[]): E {
  const total = lift(0);
  for (let i = 0; i < elements.length; i++) {
    for (let j = 0; j < 7; j++) total[j] = reduce(total[j] + elements[i][j] * factors[i]);
  }
  return total;
}

function multiplyTwo(a: E, b: E): E {
  const product = zeros(7);
  for (let i = 0; i < 7; i++) {
    for (let j = 0; j < 7; j++) product[(i + j) % 7] += a[i] * b[j] * (i + j < 7 ? 1 : 3);
  }
  return product.map(reduce);
}

export const multiply = (...factors: E[]): E => factors.reduce(multiplyTwo);

/** `Σ coefficients[i]·xⁱ`. */
export const evaluate = (coefficients: E[], x: E): E =>
  coefficients.reduceRight((total, coefficient) => add(multiply(total, x), coefficient), lift(0));

/** `Σ x^(i+1)·terms[i]`. */
export const batch = (terms: E[], x: E) => multiply(x, evaluate(terms, x));

/** `evaluate` at a point of Z_q. */
export function evaluateAtBase(coefficients: E[], x: number): E {
  const powers = [1];
  while (powers.length < coefficients.length) powers.push(reduce(powers.at(-1) * x));
  return combine(coefficients, powers);
}

/** The product of `a`'s six other conjugates, over its norm. Conjugation is `X ↦ X^q`. */
export function invertInE(a: E): E {
  const root = power(3, (Q - 1) / 7);
  const conjugates = range(6).map((k) => a.map((x, i) => reduce(x * power(root, i * (k + 1)))));
  const others = multiply(...conjugates);
  return scale(others, invert(multiply(others, a)[0]));
}
