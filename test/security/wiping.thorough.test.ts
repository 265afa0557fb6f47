/** No secret stays in the memory of a core: all of it for wasm, and the workspace for the addon. */

import { describe, expect, test, vi } from 'vitest';
import { trapAt } from '../../bench/instruments/cores.js';
import { Op } from '../../js/wasm/abi.js';
import { WASM_KERNELS } from '../support/backends.js';
import { thrownBy } from '../support/errors.js';
import { changeModules, TARGETS, watched } from '../support/fresh.js';
import { betweenOperations, countPoints, terminateAt } from '../support/interrupt.js';
import { withProbes } from '../support/wat.js';
import {
  drawing,
  EARLY_REFUSALS,
  message,
  OPERATIONS,
  scanner,
  secretKey,
  seed,
} from './secrets.js';

const scanAll = (memories) => Object.assign({}, ...memories.map((each) => scanner.scan(each)));
const leftIn = (cores) => scanAll(cores.memories.map((memory) => memory()));
const STORED = ['K', 's1 as words', 's2 as words'];

describe.each(TARGETS)('%s %s', (entry, name) => {
  test.each(Object.entries({ ...OPERATIONS, ...EARLY_REFUSALS }))('after %s', (_, operation) => {
    const { api, cores } = watched(entry, name);
    operation(api, api.SigningKey.fromSeed(seed));
    expect(cores.memories).toHaveLength(1);
    expect(leftIn(cores)).toEqual({});
  });

  test('after a panic, though the key was there when it struck', () => {
    const { api, cores } = watched(entry, name);
    let before = {};
    trapAt(cores, Op.Sign);
    const trap = cores.intercept;
    cores.intercept = (run, op, argument) => {
      if (op === Op.Sign) before = leftIn(cores);
      return trap(run, op, argument);
    };
    expect(thrownBy(() => api.sign(message, secretKey)).code).toBe('INTERNAL');
    expect(Object.keys(before)).toEqual(expect.arrayContaining(STORED));
    expect(leftIn(cores)).toEqual({});
  });

  test('after a signature that was cut short, destroy() or any call clears the key', () => {
    const { api, cores } = watched(entry, name);
    for (const next of [(key) => key.destroy(), (key) => key.verifyingKey.toBytes()]) {
      const key = api.SigningKey.fromSeed(seed);
      const signing = (point) => {
        // After an early timeout the core is replaced, and starting it must not count as points.
        cores.intercept = undefined;
        key.verifyingKey.toBytes();
        betweenOperations(cores, () => key.sign(message))(point);
      };
      terminateAt(countPoints(signing), signing);
      cores.intercept = undefined;
      expect(Object.keys(leftIn(cores))).toEqual(expect.arrayContaining(STORED));
      next(key);
      expect(leftIn(cores)).toEqual({});
    }
  });

  test("after destroy(), the key's own buffers and the drawn seed are clear too", () => {
    const { api, cores } = watched(entry, name);
    const slice = vi.spyOn(Uint8Array.prototype, 'slice');
    const { result: key, drawn } = drawing(seed, api.SigningKey.generate);
    const buffers = [...drawn, ...slice.mock.results.map(({ value }) => value)];
    slice.mockRestore();

    expect(drawn).toHaveLength(1);
    expect(Object.keys(scanAll(buffers))).toEqual(expect.arrayContaining(STORED));
    key.sign(message);
    key.destroy();
    expect({ ...scanAll(buffers), ...leftIn(cores) }).toEqual({});
  });
});

/** Every page that `memory` holds at the first visit to each probe, while `action` runs. */
function pagesDuring(cores, action) {
  const PAGE = 1024;
  const memory = Buffer.from(cores.memories[0]().buffer);
  const last = Buffer.alloc(memory.length);
  const [visited, pages] = [new Set(), []];
  cores.probe = (site) => {
    if (visited.has(site)) return;
    visited.add(site);
    for (let at = 0; at < memory.length; at += PAGE) {
      if (memory.compare(last, at, at + PAGE, at, at + PAGE) === 0) continue;
      memory.copy(last, at, at, at + PAGE);
      pages.push(Buffer.from(last.subarray(at, at + PAGE)));
    }
  };
  action();
  return new Uint8Array(Buffer.concat(pages));
}

describe.each(WASM_KERNELS)('inside an operation, on %s', (name) => {
  const MASKS = ["rho'", "SHAKE of rho'", 'y', 'NTT(y)', 'A·y'];
  const IN_USE = [
    ['keygen', ['seed', 'sigma', 'SHAKE of sigma', 'nibbles', 's1', 's2', 'NTT(s1)']],
    ['fromBytes', ['s1 packed', 's2 packed', 's1', 's2']],
    ['key.sign', MASKS],
    ['key.signMu', ['rnd', ...MASKS]],
  ];

  function probed(operation) {
    changeModules(withProbes);
    const { api, cores } = watched('zkdilithium', name);
    const key = api.SigningKey.fromSeed(seed);
    return { cores, action: () => OPERATIONS[operation](api, key) };
  }

  // If this fails after a change to the kernels, teach the scanner the new form.
  test.each(IN_USE)('the control: the scanner finds each secret of %s', (operation, secrets) => {
    const { cores, action } = probed(operation);
    const found = scanner.scan(pagesDuring(cores, action));
    expect([...STORED, ...secrets].filter((secret) => !(secret in found))).toEqual([]);
  });

  test.each(IN_USE)('a trap halfway through %s leaves no secret', (operation) => {
    const { cores, action } = probed(operation);
    let [probes, before] = [0, {}];
    cores.probe = () => probes++;
    action();
    probes >>= 1;
    cores.probe = () => {
      if (--probes !== 0) return;
      before = leftIn(cores);
      throw new WebAssembly.RuntimeError('unreachable');
    };
    expect(thrownBy(action).code).toBe('INTERNAL');
    expect(before).not.toEqual({});
    expect(leftIn(cores)).toEqual({});
  });
});
