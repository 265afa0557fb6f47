/** The commitment's Merkle tree. */

import { join, Refusal } from './bytes.js';
import type { E } from './field.js';
import { DEPTH } from './parameters.js';
import { hashKeyed } from './transcript.js';

export function hashLeaf(values: number[], blind: E) {
  const leaf = Buffer.alloc(4 * values.length);
  for (const [lane, value] of values.entries()) leaf.writeUInt32LE(value, 4 * lane);
  for (const [i, coordinate] of blind.entries()) {
    for (const j of [0, 1, 2]) leaf[4 * (8 * j + i) + 3] = (coordinate >> (8 * j)) & 255;
  }
  return hashKeyed(join('zkdilithium presentation 2: leaf'), leaf);
}

export const hashNode = (left: Uint8Array, right: Uint8Array) =>
  hashKeyed(join('zkdilithium presentation 2: node'), join(left, right));

/** The root, from the hashes of some leaves by ascending position. It must use every sibling. */
export function climb(leaves: Map<number, Buffer>, siblings: Buffer[]) {
  const unused = [...siblings];
  let level = leaves;
  for (let height = 0; height < DEPTH; height++) {
    const parents = new Map<number, Buffer>();
    for (const parent of new Set([...level.keys()].map((position) => position >> 1))) {
      const [left, right] = [0, 1].map((side) => level.get(2 * parent + side) ?? unused.shift());
      if (!left || !right) throw new Refusal('invalid-proof', 'too few siblings');
      parents.set(parent, hashNode(left, right));
    }
    level = parents;
  }
  if (unused.length > 0) throw new Refusal('invalid-proof', 'too many siblings');
  return level.get(0);
}
