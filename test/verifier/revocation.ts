/** The equations which say that the holder's handle is not in a list. */

import { range } from './field.js';
import { type Form, minus, type System, sum, type Term, times, weigh } from './system.js';

const LIMB = 2 ** 20;

/** A shift keeps the sign, so the last limb of −1 is −1. */
const toLimbs = (x: bigint) =>
  [BigInt.asUintN(20, x), BigInt.asUintN(20, x >> 20n), x >> 40n].map(Number);

function stateOrder(system: System, a: Term[], b: Term[]) {
  let borrow: Term = 1;
  for (const i of range(3)) {
    let difference = minus(minus(b[i], a[i]), borrow);
    if (i < 2) {
      borrow = system.bit();
      difference = sum(difference, times(LIMB, borrow));
    }
    system.state(system.number(LIMB - 1), difference);
  }
}

export function stateUnrevoked(system: System, holder: Form[], handles: bigint[]) {
  const columnCount = Math.floor(Math.sqrt(Math.floor(handles.length / 13))) + 1;
  const rowCount = Math.ceil((handles.length + 1) / columnCount);
  const findEnd = (i: number) => (i === 0 ? -1n : (handles[i - 1] ?? 2n ** 60n));

  const handle = range(3).map((i) => {
    const [last, top, limb] = [system.bit(), system.number(6), system.number(LIMB - 1)];
    const whole = sum(times(LIMB, top), limb);
    system.state(system.product(last, whole), 0);
    system.state(minus(whole, last), holder[i]);
    return limb;
  });

  const rows = system.choice(rowCount);
  const picks = system.choice(columnCount);
  const lower: Term[] = [0, 0, 0];
  const upper: Term[] = [0, 0, 0];
  const cells = range(columnCount + 1).map((j) =>
    range(3).map((i) => {
      const { left: cell, right, product } = system.pair();
      if (j < columnCount) {
        system.state(right, picks[j]);
        lower[i] = sum(lower[i], product);
      }
      if (j > 0) upper[i] = sum(upper[i], system.product(cell, picks[j - 1]));
      return cell;
    }),
  );
  for (const [j, column] of cells.entries()) {
    const ends = range(rowCount).map((r) => toLimbs(findEnd(r * columnCount + j)));
    for (const [i, cell] of column.entries()) {
      const limbs = ends.map((end) => end[i]);
      system.state(weigh(rows, limbs), cell);
    }
  }
  stateOrder(system, lower, handle);
  stateOrder(system, handle, upper);
}
