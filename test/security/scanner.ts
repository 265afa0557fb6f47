/** Finds secrets in memory, in any form in which the core could store them. */

import { mod, ntt } from '../../bench/instruments/model.js';

/** Ways to read memory as numbers. Each is reduced, because the kernels reduce lazily. */
const NUMBER_TYPES = [Int8Array, Int16Array, Int32Array, Float32Array, Float64Array];

const residues = (values) => Int32Array.from(values, mod);

function residuesOfMemory(numbers) {
  const out = new Int32Array(numbers.length);
  for (let i = 0; i < numbers.length; i++) {
    const x = numbers[i];
    if (x !== 0) out[i] = Number.isSafeInteger(x) ? mod(x) : -1;
  }
  return out;
}

const interleave = (vector) => vector[0].flatMap((_, n) => vector.map((poly) => poly[n]));

/** Runs of values to look for, filed under their first non-zero value and the next. */
class Needles {
  #filed = new Map();

  /** Cuts `values` into runs of `length`, so that a fragment is found too. */
  add(name, values, length) {
    for (let at = 0; at + length <= values.length; at += length) {
      const whole = values.subarray(at, at + length);
      const lead = whole.findIndex(Boolean);
      const key = (whole[lead] << 8) ^ whole[lead + 1];
      if (!this.#filed.has(key)) this.#filed.set(key, []);
      this.#filed.get(key).push({ name, whole, lead });
    }
  }

  /** Calls `report(name, index)` for each run that `values` holds. */
  search(values, report) {
    for (let i = 0; i < values.length; i++) {
      if (values[i] === 0) continue;
      const candidates = this.#filed.get((values[i] << 8) ^ values[i + 1]);
      if (!candidates) continue;
      for (const { name, whole, lead } of candidates) {
        let same = 0;
        while (same < whole.length && whole[same] === values[i - lead + same]) same++;
        if (same === whole.length) report(name, i - lead);
      }
    }
  }
}

export class Scanner {
  #bytes = new Needles();
  #numbers = new Needles();

  /** Byte strings. Any 8-byte word counts, since Keccak states lie interleaved word by word. */
  addBytes(name, ...strings) {
    for (const bytes of strings) this.#bytes.add(name, bytes, 8);
  }

  /** A short list of field elements. */
  addElements(name, elements) {
    this.#addSigned(name, [...elements], 2);
  }

  /** Four polynomials: one after another or interleaved, negated or not, in either domain. */
  addVector(name, vector) {
    const small = vector.flat().every((c) => Math.abs(c) < 128);
    // Each run is long enough not to be met by chance.
    this.#addLayouts(name, vector, small ? 32 : 4);
    this.#addLayouts(`NTT(${name})`, vector.map(ntt), 4);
    if (!small) return;
    const words = vector[0].map((_, n) => vector.reduce((sum, s, i) => sum + s[n] * 256 ** i, 0));
    this.#addSigned(`${name} as words`, words, 8);
  }

  #addLayouts(name, vector, length) {
    this.#addSigned(name, vector.flat(), length);
    this.#addSigned(name, interleave(vector), length);
  }

  #addSigned(name, values, length) {
    this.#numbers.add(name, residues(values), length);
    this.#numbers.add(name, residues(values.map((x) => -x)), length);
  }

  /** Each secret that `memory` holds, with one place where it lies. */
  scan(memory) {
    const found = {};
    const reporter = (type) => (name, index) => {
      found[name] ??= `${type.name} at ${index * type.BYTES_PER_ELEMENT}`;
    };
    this.#bytes.search(memory, reporter(Uint8Array));
    for (const type of NUMBER_TYPES) {
      const length = Math.floor(memory.length / type.BYTES_PER_ELEMENT);
      const numbers = new type(memory.buffer, memory.byteOffset, length);
      this.#numbers.search(residuesOfMemory(numbers), reporter(type));
    }
    return found;
  }
}
