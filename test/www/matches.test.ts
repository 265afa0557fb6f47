import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { LEAST_RUN, Pool } from '../../www/demo/src/matches.js';

const noise = (seed, length) =>
  createHash('shake256', { outputLength: length }).update(seed).digest();

/** What is found when `length` bytes of one record, from `from`, lie at `to` in another. */
function search(length, from, to) {
  const first = noise('first', 64);
  // Apart from the run, each byte differs from the one that it lines up with.
  const second = Uint8Array.from({ length: 64 }, (_, at) => ~first[at - to + from]);
  second.set(first.subarray(from, from + length), to);
  const pool = new Pool();
  pool.add('first', first);
  return pool.add('second', second);
}

test('a run is found wherever it lies, and a shorter one is not', () => {
  for (let from = 0; from <= 64 - LEAST_RUN; from++) {
    for (const to of [0, 13, 64 - LEAST_RUN]) {
      expect(search(LEAST_RUN, from, to)).toEqual(new Set(['first']));
      expect(search(LEAST_RUN - 1, from, to)).toEqual(new Set());
    }
  }
});

test('every earlier record that matches is named, and no other', () => {
  const pool = new Pool();
  const tag = noise('tag', 36);
  const record = (seed, ...parts) => Buffer.concat([noise(seed, 5001), ...parts]);
  pool.add('a', record('a', tag));
  expect(pool.add('b', record('b'))).toEqual(new Set());
  pool.add('c', record('c', tag));
  expect(pool.add('d', record('d', tag))).toEqual(new Set(['a', 'c']));
});
