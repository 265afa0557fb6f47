/** `simd128` holds two Poseidon kernels, and the processor decides which one runs. */

import { expect, onTestFinished, test, vi } from 'vitest';
import * as native from 'zkdilithium/native';
import { thrownBy } from '../support/errors.js';
import { freshCopy } from '../support/fresh.js';

/** The back end's name, and whether its core runs on the integer kernel. */
function start(name) {
  const { Instance } = WebAssembly;
  const spy = vi.spyOn(WebAssembly, 'Instance').mockImplementation(function watched(...args) {
    return new Instance(...args);
  });
  onTestFinished(() => spy.mockRestore());
  const api = freshCopy().withBackend(name);
  return [api.backend(), spy.mock.results.at(-1).value.exports.is_integer() === 1];
}

test.each([
  ['simd128', 'simd128', process.arch === 'x64'],
  ['simd128-float', 'simd128', false],
  ['simd128-integer', 'simd128', true],
  ['relaxed-simd', 'relaxed-simd', false],
  ['scalar', 'scalar', false],
])('%s is %s, and on the integer kernel: %s', (name, backend, integer) => {
  expect(start(name)).toEqual([backend, integer]);
});

test('the addon has neither name', () => {
  expect(thrownBy(() => native.withBackend('simd128-integer')).code).toBe('BACKEND_UNAVAILABLE');
});
