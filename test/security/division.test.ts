/** The time that a division takes depends on its operands, so the wasm divides no secret. */

import { expect, test } from 'vitest';
import { WASM_BACKENDS } from '../support/backends.js';
import { assemble, disassemble, shipped } from '../support/wat.js';

/** Each division, remainder and square root, after the instruction that gives its last operand. */
function divisions(bytes) {
  const lines = disassemble(bytes)
    .split('\n')
    .map((line) => line.trim());
  return lines.flatMap((line, index) =>
    /^[if]\d+(x\d+)?\.(div|rem|sqrt)/.test(line) ? [`${lines[index - 1]}; ${line}`] : [],
  );
}

/** The `shake` crate takes the length of its input, which is public, modulo the rate. */
const LENGTH_OF_INPUT = 'i32.const 136; i32.rem_u';

test.each(WASM_BACKENDS)('%s divides nothing but the length of a hash input', (name) => {
  expect([[], [LENGTH_OF_INPUT]]).toContainEqual(divisions(shipped(name)));
});

const INTEGER = ['div_s', 'div_u', 'rem_s', 'rem_u'];
test.each([
  ...['i32', 'i64'].flatMap((type) => INTEGER.map((op) => [`${type}.${op}`, type])),
  ['f32.div', 'f32'],
  ['f64.div', 'f64'],
  ['f32x4.div', 'v128'],
  ['f64x2.div', 'v128'],
])('the control: %s is found', (instruction, type) => {
  const body = `local.get 0 local.get 0 ${instruction} drop`;
  expect(divisions(assemble(`(module (func (param ${type}) ${body}))`))).toEqual([
    expect.stringContaining(instruction),
  ]);
});
