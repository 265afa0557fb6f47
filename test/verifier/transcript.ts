/** The transcript, from which the challenges come. */

import { blake3 } from '@noble/hashes/blake3.js';
import { drawElements, drawNumber, join, Refusal } from './bytes.js';
import { type E, range, zeros } from './field.js';
import { DEPTH } from './parameters.js';

export const hashKeyed = (key: Uint8Array, bytes: Uint8Array) =>
  Buffer.from(blake3(bytes, { key }));

export class Transcript {
  constructor(private state: Uint8Array) {}

  absorb(...parts: Uint8Array[]) {
    this.state = hashKeyed(this.state, join([0], ...parts));
  }

  checkWork(nonce: Uint8Array, bits: number) {
    const state = hashKeyed(this.state, join([1], zeros(3), nonce, zeros(56)));
    if (state.readUInt32LE() % 2 ** bits !== 0) throw new Refusal('invalid-proof', 'work');
    this.state = state;
  }

  #openStream() {
    return blake3.create({ key: this.state }).update(join([2]));
  }

  drawChallenges(count: number): E[] {
    const stream = this.#openStream();
    return range(count).map(() => drawElements(stream, 7));
  }

  drawPositions(count: number) {
    const stream = this.#openStream();
    const positions = new Set<number>();
    while (positions.size < count) positions.add(drawNumber(stream) % 2 ** DEPTH);
    return [...positions].sort((a, b) => a - b);
  }
}
