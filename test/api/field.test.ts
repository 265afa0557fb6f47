/** The engine's hashes for commitments, against their definitions. */

import { describe, expect, test } from 'vitest';
import * as wasm from 'zkdilithium';
import * as native from 'zkdilithium/native';
import { poseidon, witness } from 'zkdilithium/zk';
import { mod, shake } from '../../bench/instruments/model.js';
import { commitTo, hashToField, permute, shake256 } from '../../js/engine/field.js';
import { packElements, unpackElements } from '../../js/signer/elements.js';
import { ENGINE_KEY } from '../../js/signer/key-brand.js';
import { everyBackend } from '../support/backends.js';
import { gold, utf8 } from '../support/vectors.js';

const Q = 7_340_033;
const BYTES = shake(128, 70_000, utf8('input'));
const candidates = (bytes) => unpackElements(bytes).map((x) => x & 0x7fffff);

describe.each(everyBackend(wasm, native))('%s', (_, api) => {
  const verifier = api.VerifyingKey.fromBytes(gold.publicKey);
  const key = verifier[ENGINE_KEY]();

  test.each([0, 135, 136, 1200, 70_000])('SHAKE256 and HashToField of %i bytes', (length) => {
    const input = BYTES.subarray(0, length);
    const parts = [input.subarray(0, 7), input.subarray(7)];
    const stream = shake(256, 300, input);
    expect([...shake256(key.engine, ...parts)]).toEqual([...stream.subarray(0, 32)]);
    const elements = candidates(stream).filter((x) => x < Q);
    expect(hashToField(key.engine, ...parts)).toEqual(elements.slice(0, 12));
  });

  test.each([0, 24, 25, 192, 8000])('μ of %i elements', (count) => {
    const elements = candidates(BYTES.subarray(0, 3 * count)).map(mod);
    let state = witness(verifier, gold.signature, gold.mu).keyState;
    for (let at = 0; at < count; at += 24) {
      const block = elements.subarray(at, at + 24);
      state = permute(
        key.engine,
        state.map((x, i) => mod(x + (block[i] ?? 0))),
      );
    }
    expect(commitTo(key, elements)).toEqual(packElements(state.slice(0, 24)));
  });

  test('permute is the permutation of zkdilithium/zk', () => {
    const state = Array.from({ length: 35 }, (_, i) => i);
    expect(permute(key.engine, state)).toEqual(poseidon(state));
  });
});
