/** After the core fails, the next call works, and so do the keys from before. */

import { describe, expect, test } from 'vitest';
import { trapAt } from '../../bench/instruments/cores.js';
import { Op } from '../../js/wasm/abi.js';
import { WASM_BACKENDS } from '../support/backends.js';
import { thrownBy } from '../support/errors.js';
import { changeModules, TARGETS, watched } from '../support/fresh.js';
import { gold } from '../support/vectors.js';
import { withProbes } from '../support/wat.js';
import { ARGUMENTS, GOOD } from './calls.js';

const { seed, message, signature } = gold;

describe.each(TARGETS)('%s %s', (entry, name) => {
  test('a panic is an INTERNAL error, and older keys go on working', () => {
    const { api, cores } = watched(entry, name);
    const key = api.SigningKey.fromSeed(seed);
    trapAt(cores, Op.Sign);
    const error = thrownBy(() => key.sign(message));
    expect(error).toMatchObject({ name: 'ZkDilithiumError', code: 'INTERNAL' });
    expect(error.cause.message).toMatch(/unreachable|out of range/);
    expect(key.sign(message)).toEqual(signature);
    expect(cores.memories).toHaveLength(2);
  });

  test('a failure at any step of any function leaves nothing for the next call', () => {
    const { api, cores } = watched(entry, name);
    for (const { fn, name, call } of ARGUMENTS) {
      const action = () => call(api, GOOD[name]);
      let steps = 0;
      const failAt = (failing) => {
        steps = 0;
        cores.intercept = (run, op, argument) => {
          if (++steps === failing) throw new WebAssembly.RuntimeError('unreachable');
          return run(op, argument);
        };
      };
      action();
      failAt(0);
      const expected = action();
      for (let step = steps; step > 0; step--) {
        failAt(step);
        expect(thrownBy(action).code, fn).toBe('INTERNAL');
        expect(action(), fn).toEqual(expected);
      }
    }
  });
});

test.each(WASM_BACKENDS)('%s: traps deep in the core do not use up its stack', (name) => {
  changeModules(withProbes);
  const { api, cores } = watched('zkdilithium', name);
  const key = api.SigningKey.fromSeed(seed);
  for (let round = 0; round < 64; round++) {
    let calls = 100 + round;
    cores.probe = () => {
      if (--calls === 0) throw new WebAssembly.RuntimeError('unreachable');
    };
    expect(thrownBy(() => key.sign(message)).code).toBe('INTERNAL');
  }
  expect(key.sign(message)).toEqual(signature);
});
