/** The wipe of the wasm stack has a fixed size. No secret operation may go deeper than it does. */

import { describe, expect, test } from 'vitest';
import { WASM_KERNELS } from '../support/backends.js';
import { changeModules, watched } from '../support/fresh.js';
import { assemble, disassemble, stackTop } from '../support/wat.js';
import { OPERATIONS, seed } from './secrets.js';

const PAINT = 0xa5;
/** More zeros in a row than any frame holds. */
const WIPE_AT_LEAST = 32 * 1024;

/** Bytes that an operation wrote below the region that it wiped. */
function unwiped(name, operation) {
  const { api, cores } = watched('zkdilithium', name);
  const key = api.SigningKey.fromSeed(seed);
  const stack = Buffer.from(
    cores.memories[0]().buffer,
    0,
    stackTop(name.replace(/^simd128-.*/, 'simd128')),
  ).fill(PAINT);
  operation(api, key);
  const wiped = stack.indexOf(Buffer.alloc(WIPE_AT_LEAST));
  expect(wiped, 'where the wipe starts').toBeGreaterThan(0);
  return stack.subarray(0, wiped).filter((byte) => byte !== PAINT).length;
}

describe.each(WASM_KERNELS)('%s', (name) => {
  test.each(Object.entries(OPERATIONS))('%s stays within the wipe', (_, operation) => {
    expect(unwiped(name, operation)).toBe(0);
  });

  test('the control: a build with deeper kernels does not', () => {
    // Each function that uses floats takes 48 KiB more of the stack before it starts.
    const deepen = (text) => {
      const pointer = /\(global (\S+) \(mut i32\)/.exec(text)[1];
      const move = (sign) =>
        `global.get ${pointer} i32.const 49152 i32.${sign} global.set ${pointer}`;
      const kernels = text
        .split('\n  (func ')
        .slice(1)
        .filter((body) => /f64(x2)?\.mul/.test(body))
        .map((body) => body.split(' ')[0]);
      return text.replace(/^ +call (\$\w+)$/gm, (line, callee) =>
        kernels.includes(callee) ? `${move('sub')} ${line} ${move('add')}` : line,
      );
    };
    changeModules((bytes) => assemble(deepen(disassemble(bytes))));
    expect(unwiped(name, OPERATIONS['key.sign'])).toBeGreaterThan(0);
  });
});
