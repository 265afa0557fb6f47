/**
 * The inputs for a proof of possession of a signature. The package makes no proof itself.
 * @packageDocumentation
 */

import { wasm } from './engine/wasm.js';
import { elementReader, elementsOf, putElements } from './signer/elements.js';
import { Op } from './wasm/abi.js';

export { commit, type Witness, witness } from './signer/commitment.js';

const WIDTH = 35;

/** One Poseidon permutation of 35 field elements. */
export function poseidon(state: ArrayLike<number>): Uint32Array {
  const elements = elementsOf(state, 'state', WIDTH);
  return wasm.best().use((w) => {
    putElements(w, elements);
    w.run(Op.Poseidon);
    return Uint32Array.from(elementReader(w)(WIDTH));
  });
}
