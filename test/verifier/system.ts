/** Linear forms in the table's wires, and the operations that state equations between them. */

import { combine, dot, type E, lift, range } from './field.js';
import { LANES } from './parameters.js';
import { WIDTH } from './scheme.js';

export interface Wire {
  lane: number;
  kind: 'in' | 'out' | 'z' | 'low' | 'high' | 'power' | 'bit' | 'left' | 'right' | 'product';
  index: number;
}

/** A wire, or `Σ factors[i]·terms[i]`. `constant` is its value where every wire is zero. */
export type Form = { constant: number } & ({ wire: Wire } | { terms: Term[]; factors: number[] });

export type Term = Form | number;

export const wire = (lane: number, kind: Wire['kind'], index: number): Form => ({
  constant: 0,
  wire: { lane, kind, index },
});

export function weigh(terms: Term[], factors: number[]): Form {
  const constants = terms.map((term) => (typeof term === 'number' ? term : term.constant));
  return { constant: dot(constants, factors), terms, factors };
}

/** The value of each form less its constant, given the value of each wire. */
export function evaluateForms(forms: Form[], readWire: (wire: Wire) => E) {
  // The ring's 1,024 equations share one long list of terms, which is worked out once.
  const known = new Map<Term[], E[]>();
  function visit(term: Term): E {
    if (typeof term === 'number') return lift(0);
    if ('wire' in term) return readWire(term.wire);
    if (!known.has(term.terms)) known.set(term.terms, term.terms.map(visit));
    return combine(known.get(term.terms), term.factors);
  }
  return forms.map(visit);
}

export const sum = (...terms: Term[]) => weigh(terms, Array(terms.length).fill(1));

export const minus = (a: Term, b: Term) => weigh([a, b], [1, -1]);

export const times = (factor: number, term: Term) => weigh([term], [factor]);

export class System {
  /** Each of these must be zero. */
  readonly equations: Form[] = [];
  bits = 0;
  pairs = 0;
  permutations = 0;

  state(a: Term, b: Term) {
    this.equations.push(minus(a, b));
  }

  stateEach(a: Term[], b: Term[]) {
    if (a.length !== b.length) throw new Error('an equation between lists of two lengths');
    for (const [i, term] of a.entries()) this.state(term, b[i]);
  }

  bit() {
    const i = this.bits++;
    return wire(i % LANES, 'bit', Math.floor(i / LANES));
  }

  pair() {
    const i = this.pairs++;
    const [left, right, product] = (['left', 'right', 'product'] as const).map((kind) =>
      wire(i % LANES, kind, Math.floor(i / LANES)),
    );
    return { left, right, product };
  }

  permutation() {
    const lane = this.permutations++;
    return {
      input: range(WIDTH).map((i) => wire(lane, 'in', i)),
      output: range(WIDTH).map((i) => wire(lane, 'out', i)),
    };
  }

  number(max: number) {
    const n = 32 - Math.clz32(max);
    const weights = range(n).map((i) => (i === 0 ? max + 1 - 2 ** (n - 1) : 2 ** (n - 1 - i)));
    const bits = range(n).map(() => this.bit());
    return weigh(bits, weights);
  }

  choice(n: number) {
    const bits = range(n).map(() => this.bit());
    this.state(sum(...bits), 1);
    return bits;
  }

  product(a: Term, b: Term) {
    const { left, right, product } = this.pair();
    this.state(left, a);
    this.state(right, b);
    return product;
  }

  permute(state: Term[]) {
    const { input, output } = this.permutation();
    this.stateEach(input, state);
    return output;
  }
}
