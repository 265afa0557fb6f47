/** The shape of the shipped wasm, where it is known to decide the speed. */

import { expect, test } from 'vitest';
import { assemble, disassemble, shipped } from './support/wat.js';

/** The most vector constants that any one function has. */
function mostConstants(bytes) {
  const functions = disassemble(bytes).split('(func ');
  return Math.max(...functions.map((text) => new Set(text.match(/v128\.const[^)\n]*/g)).size));
}

/** The MDS tables have more than twice as many, and other functions at most 22. */
const LIMIT = 32;

test.each(['simd128', 'relaxed-simd'])('%s keeps its tables in memory', (name) => {
  expect(mostConstants(shipped(name))).toBeLessThanOrEqual(LIMIT);
});

test('the control: a table in the code is found', () => {
  const table = Array.from({ length: LIMIT + 1 }, (_, i) => `v128.const i64x2 ${i} 0 drop`);
  expect(mostConstants(assemble(`(module (func) (func ${table.join(' ')}))`))).toBe(LIMIT + 1);
});
