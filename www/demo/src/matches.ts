/** What parties could do to link a visitor: pool their records, and look for bytes in common. */

/** Every run of this many bytes is found. Chance alone never gives one so long. */
export const LEAST_RUN = 16;

/** Such a run covers a whole block of the earlier record, so only the blocks need an index. */
const BLOCK = LEAST_RUN / 2;

interface Place<Owner> {
  owner: Owner;
  bytes: Uint8Array;
  at: number;
}

/** The length of the run of equal bytes that goes through two places. */
function runThrough(bytes: Uint8Array, at: number, other: Place<unknown>): number {
  const isEqual = (step: number): boolean =>
    bytes[at + step] !== undefined && bytes[at + step] === other.bytes[other.at + step];
  let [before, after] = [0, 0];
  while (isEqual(after)) after++;
  while (isEqual(-1 - before)) before++;
  return before + after;
}

export class Pool<Owner> {
  /** The blocks, by their first four bytes. */
  readonly #blocks = new Map<number, Place<Owner>[]>();

  /** Adds a record. Gives the earlier ones that share a run with it. */
  add(owner: Owner, bytes: Uint8Array): Set<Owner> {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const matches = new Set<Owner>();
    for (let at = 0; at + BLOCK <= bytes.length; at++) {
      for (const other of this.#blocks.get(view.getInt32(at)) ?? []) {
        if (matches.has(other.owner)) continue;
        if (runThrough(bytes, at, other) >= LEAST_RUN) matches.add(other.owner);
      }
    }
    for (let at = 0; at + BLOCK <= bytes.length; at += BLOCK) {
      const key = view.getInt32(at);
      this.#blocks.set(key, [...(this.#blocks.get(key) ?? []), { owner, bytes, at }]);
    }
    return matches;
  }
}
