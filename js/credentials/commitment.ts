/** What an issuer signs: a commitment to the holder and to each value. */

import type { Engine } from '../engine/engine.js';
import { commitTo, hashToField, permute } from '../engine/field.js';
import type { PublicKey } from '../engine/keys.js';
import { ascii } from '../shared/bytes.js';
import { wipeAfter } from '../shared/wipe.js';
import { MAX_ATTRIBUTES } from './limits.js';
import { encodeEntry } from './schema.js';
import type { Value } from './values.js';

/** Field elements in the holder's key, in `holder`, and in the place of one attribute. */
const PLACE = 12;
/** Field elements in a Poseidon state. */
const STATE = 35;

export const encodeLabel = (text: string): Uint8Array => Uint8Array.from(ascii(text));

/** `holder`, which stands for the secret in a request and in the signed commitment. */
export function deriveHolder(engine: Engine, secret: Uint8Array): Uint32Array {
  return wipeAfter(new Uint32Array(STATE), (state) => {
    wipeAfter(hashToField(engine, encodeLabel('zkdilithium holder key'), secret), (k) =>
      state.set(k),
    );
    // The last element keeps this use of the permutation apart from the tag's, which has 2 there.
    state[STATE - 1] = 1;
    // The whole output is as secret as the key, since the permutation can be run backwards.
    return wipeAfter(permute(engine, state), (output) => output.slice(0, PLACE));
  });
}

/** The μ of a credential. An unused place is all zeros. */
export function computeMu(
  key: PublicKey,
  holder: Uint32Array,
  values: readonly Value[],
): Uint8Array {
  return wipeAfter(new Uint32Array(PLACE * (1 + MAX_ATTRIBUTES)), (elements) => {
    elements.set(holder);
    for (const [index, { attribute, number, text }] of values.entries()) {
      const parts = [encodeLabel('zkdilithium attribute'), encodeEntry(attribute), text];
      const hash = hashToField(key.engine, ...parts).subarray(0, PLACE - 1);
      elements.set([number, ...hash], PLACE * (1 + index));
    }
    return commitTo(key, elements);
  });
}
