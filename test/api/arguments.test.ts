/**
 * Each kind of value, in each argument of each function, on wasm and on the addon. The control is that
 * changing a bit of each argument changes the outcome.
 */

import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { thrownBy } from '../support/errors.js';
import { toHex } from '../support/vectors.js';
import { ARGUMENTS, ENTRIES, GOOD } from './calls.js';

/** A view of `bytes` at an odd offset of `buffer`, with other bytes around it. */
function inside(buffer, bytes) {
  new Uint8Array(buffer).fill(0xa5).set(bytes, 3);
  return new Uint8Array(buffer, 3, bytes.length);
}

function filled(buffer, bytes) {
  new Uint8Array(buffer).set(bytes);
  return buffer;
}

const resizable = (length) => new ArrayBuffer(length, { maxByteLength: 2 * length });

class Misleading extends Uint8Array {
  length = 1;
  byteLength = 1;
  byteOffset = 1;
  buffer = new ArrayBuffer(8);
  subarray = () => new Uint8Array(1);
}

const SAME_BYTES = {
  'an ArrayBuffer': (b) => b.slice().buffer,
  'a subarray': (b) => inside(new ArrayBuffer(b.length + 9), b),
  'a pooled Buffer': (b) => Buffer.concat([Buffer.from('odd'), b]).subarray(3),
  'a Uint8Array of another realm': (b) => runInNewContext('Uint8Array').from(b),
  'an ArrayBuffer of another realm': (b) => runInNewContext('Uint8Array').from(b).buffer,
  'a SharedArrayBuffer': (b) => filled(new SharedArrayBuffer(b.length), b),
  'a view of a SharedArrayBuffer': (b) => inside(new SharedArrayBuffer(b.length + 9), b),
  'a resizable ArrayBuffer': (b) => filled(resizable(b.length), b),
  'a view that tracks its length': (b) => new Uint8Array(filled(resizable(b.length), b)),
  'a subclass that hides its properties': (b) => new Misleading(b),
};

const NOT_BYTES = {
  null: () => null,
  'a number': (b) => b.length,
  'a bigint': () => 1n,
  'a symbol': () => Symbol('bytes'),
  'a function': (b) => () => b,
  'an array': (b) => [...b],
  'an array-like': (b) => ({ ...b, length: b.length }),
  'a Buffer that went through JSON': (b) => Buffer.from(b).toJSON(),
  'a promise': (b) => Promise.resolve(b),
  'a DataView': (b) => new DataView(b.buffer),
  'an Int8Array': (b) => Int8Array.from(b),
  'a Uint8ClampedArray': (b) => Uint8ClampedArray.from(b),
  'a Uint16Array': (b) => Uint16Array.from(b),
  'a proxy': (b) => new Proxy(b, {}),
  'an object with no prototype': () => Object.create(null),
  'an imitation': () => Object.create(Uint8Array.prototype),
};

function detached(bytes) {
  const view = bytes.slice();
  structuredClone(view.buffer, { transfer: [view.buffer] });
  return view;
}

const LOST_BYTES = {
  'a detached view': detached,
  'a detached buffer': (b) => detached(b).buffer,
  'a view of a buffer that has shrunk': (b) => {
    const view = inside(resizable(b.length + 9), b);
    view.buffer.resize(b.length);
    return view;
  },
};

const TOO_LONG = new Uint8Array(64 * 2 ** 20 + 1);

describe.each(ENTRIES)('%s', (_, api) => {
  describe.each(ARGUMENTS)('$name of $fn', ({ fn, name, path, call }) => {
    const good = GOOD[name];

    function expectRefusal(value, type, words, kind) {
      const error = thrownBy(() => call(api, value));
      expect(error, kind).toBeInstanceOf(type);
      expect(error.message.split(' ')[0], kind).toBe(path);
      expect(error.message, kind).toContain(words);
      return error.message;
    }

    test('every holder of the same bytes gives the same result', () => {
      const expected = call(api, good);
      expect([expected].flat()).not.toContain(false);
      for (const [kind, hold] of Object.entries(SAME_BYTES)) {
        expect(call(api, hold(good)), kind).toEqual(expected);
      }
    });

    test('its content matters, and is left as it was', () => {
      const value = good.slice();
      const expected = call(api, value);
      expect(value).toEqual(good);
      value[value.length - 3] ^= 1;
      if (name === 'secretKey') expectRefusal(value, api.ZkDilithiumError, 'damaged');
      else expect(call(api, value)).not.toEqual(expected);
    });

    test('a string is a TypeError that names TextEncoder and does not repeat it', () => {
      expectRefusal('', TypeError, 'TextEncoder');
      for (const text of ['pay bob', 'x'.repeat(good.length), toHex(good)]) {
        expect(expectRefusal(text, TypeError, 'TextEncoder')).not.toContain(text);
      }
    });

    test('any other type is a TypeError', () => {
      for (const [kind, make] of Object.entries(NOT_BYTES)) {
        expectRefusal(make(good), TypeError, 'must be', kind);
      }
      const optional = path.startsWith('options.') || fn === 'keygen';
      if (!optional) expectRefusal(undefined, TypeError, 'not undefined');
    });

    test('bytes that are gone are a TypeError, not an empty input', () => {
      for (const [kind, lose] of Object.entries(LOST_BYTES)) {
        expectRefusal(lose(good), TypeError, 'detached or shrunk', kind);
      }
    });

    test('a wrong length is a RangeError, but a signature is just false', () => {
      const limit = { message: '64 MiB', context: '255 bytes' }[name];
      if (limit) {
        expectRefusal(TOO_LONG, RangeError, `at most ${limit}`);
        return;
      }
      const longer = Uint8Array.of(...good, 0);
      for (const value of [new Uint8Array(0), good.subarray(0, -1), longer, TOO_LONG]) {
        if (name === 'signature') expect([call(api, value)].flat().at(-1)).toBe(false);
        else expectRefusal(value, RangeError, `${good.length} bytes, not ${value.length}`);
      }
    });

    test('an output is a plain Uint8Array that owns its buffer', () => {
      const result = call(api, Buffer.from(good));
      const outputs = fn === 'keygen' ? Object.values(result) : [result].flat();
      for (const output of outputs) {
        if (fn.includes('verify')) expect(output).toBe(true);
        else {
          expect(output.constructor).toBe(Uint8Array);
          expect(output.buffer.byteLength).toBe(output.length);
          output.fill(0);
          expect(call(api, good)).not.toEqual(result);
        }
      }
    });
  });
});
