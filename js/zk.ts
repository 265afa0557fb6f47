/**
 * Poseidon, commitments and witnesses, for a prover of your own. The package's proof is in
 * `zkdilithium/credentials`.
 * @packageDocumentation
 */

import { permute } from './engine/field.js';
import { wasm } from './engine/wasm.js';
import { wipeAfter } from './shared/wipe.js';
import { readElements } from './signer/elements.js';

export type { Witness } from './shared/types.js';
export { commit, witness } from './signer/zk.js';

const WIDTH = 35;

/** One Poseidon permutation of 35 field elements. */
export function poseidon(state: ArrayLike<number>): ReturnType<typeof Uint32Array.of> {
  return wipeAfter(new Uint32Array(WIDTH), (elements) => {
    readElements(state, 'state', elements);
    return permute(wasm.best(), elements);
  });
}
