/** The equations which say that `c` is `SampleInBall(c̃)`. */

import { power, Q, range, reduce, zeros } from './field.js';
import { type Form, minus, type System, sum, times, weigh, wire } from './system.js';

function divide(system: System, sample: Form, divisor: number, remainder: Form) {
  const quotient = system.number(Math.floor(Q / divisor) - 1);
  system.state(sum(times(divisor, quotient), remainder), sample);
}

/** Follows the 40 swaps. Returns `±(position + 1)` for each, with the sign that it places. */
function stateSwaps(system: System, samples: Form[][]) {
  const signs: Form[] = [];
  let positions: Form[] = [];
  for (const [n, sample] of samples.entries()) {
    const bits = range(8).map(() => system.bit());
    signs.push(...bits.map((bit) => minus(1, times(2, bit))));
    divide(system, sample[8], 256, weigh(bits, [1, 2, 4, 8, 16, 32, 64, 128]));
    for (const j of range(8)) {
      const p = 216 + 8 * n + j;
      const remainder = system.number(p);
      divide(system, sample[j], p + 1, remainder);
      const r = system.pair().left;
      system.state(r, remainder);
      positions = positions.map((position) => {
        const { left: gap, product } = system.pair();
        system.state(sum(gap, r), position);
        const moved = minus(p, product);
        system.state(system.product(gap, minus(moved, position)), 0);
        return moved;
      });
      positions.push(r);
    }
  }
  return positions.map((position, i) => system.product(signs[i], sum(position, 1)));
}

export function stateSampler(system: System) {
  const start = system.permutation();
  system.state(start.input[0], 2);
  system.stateEach(start.input.slice(13), zeros(22));
  const samples = [start.output];
  while (samples.length < 5) samples.push(system.permute(samples.at(-1)));

  const signed = stateSwaps(system, samples);
  const listPowers = (m: number) => range(40).map((lane) => wire(lane, 'power', m));
  system.stateEach(listPowers(1), signed);

  // For each coefficient, a bit that makes it 1, and then one that makes it −1.
  const bits = range(256).map(() => [system.bit(), system.bit()]);
  const points = range(256).flatMap((n) => [n + 1, reduce(-n - 1)]);
  system.state(sum(...bits.flat()), 40);
  for (let m = 1; m <= 40; m++) {
    const factors = points.map((point) => power(point, m));
    system.state(weigh(bits.flat(), factors), sum(...listPowers(m)));
  }
  return { cTilde: start.input.slice(1, 13), c: bits.map(([up, down]) => minus(up, down)) };
}
