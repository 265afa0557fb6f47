/** Long messages, which pass through the core in pieces. */

import { describe, expect, test } from 'vitest';
import { poseidon } from 'zkdilithium/zk';
import { countAttempts, deriveRhoPrime, mod, shake } from '../../bench/instruments/model.js';
import { Op, Part } from '../../js/wasm/abi.js';
import { TARGETS, watched } from '../support/fresh.js';
import { gold, utf8 } from '../support/vectors.js';

const LONG = shake(128, 2 ** 19 + 1, utf8('long'));

function absorb(start, bytes, prefix = []) {
  const elements = [...prefix];
  for (let i = 0; i < bytes.length; i += 2) {
    elements.push(bytes[i] + 1 + 257 * ((bytes[i + 1] ?? -1) + 1));
  }
  let state = start;
  for (let at = 0; at < elements.length; at += 24) {
    const block = elements.slice(at, at + 24);
    state = poseidon(state.map((x, i) => mod(x + (block[i] ?? 0))));
  }
  return state;
}

/** μ under the gold key, by the definition, with no pieces. */
function defineMu(message) {
  const keyState = absorb(new Uint32Array(35), gold.secretKey.subarray(64, 96), [0]);
  const elements = [...absorb(keyState, message).subarray(0, 24)];
  return Uint8Array.from(elements.flatMap((x) => [x, x >> 8, x >> 16]));
}

test('the definition of μ, on the package’s Poseidon, gives the reference’s', () => {
  expect(defineMu(gold.message)).toEqual(gold.mu);
});

describe.each(TARGETS)('%s %s', (entry, name) => {
  test('both hashes read every byte, on each side of the end of a piece', () => {
    const { api, cores } = watched(entry, name);
    const key = api.SigningKey.fromSeed(gold.seed);
    let piece = 0;
    cores.intercept = (run, op, argument) => {
      piece = run(Op.PartEnd, Part.Window) - run(Op.PartStart, Part.Window);
      return run(op, argument);
    };
    key.toBytes();
    expect(2 * piece).toBeLessThan(LONG.length);
    expect(piece).toBeGreaterThan(1);

    for (const length of [piece - 1, piece, piece + 1, 2 * piece + 1]) {
      const message = LONG.subarray(0, length);
      const [mu, signature] = [defineMu(message), key.sign(message)];
      expect(key.verifyingKey.mu(message)).toEqual(mu);
      expect(key.verifyingKey.verifyMu(signature, mu)).toBe(true);
      expect(countAttempts(signature, deriveRhoPrime(gold.secretKey, { message }))).toBeGreaterThan(
        0,
      );
    }
  });

  test('a message larger than the memory leaves its size, and earlier outputs, as they were', () => {
    const { api, cores } = watched(entry, name);
    const pair = api.keygen(gold.seed);
    const earlier = api.sign(gold.message, pair.secretKey);
    const size = cores.memories[0]().length;
    expect(LONG.length).toBeGreaterThan(size);

    const signature = api.sign(LONG, pair.secretKey);
    expect(
      countAttempts(signature, deriveRhoPrime(gold.secretKey, { message: LONG })),
    ).toBeGreaterThan(0);
    expect(api.verify(signature, LONG, pair.publicKey)).toBe(true);
    expect(cores.memories.map((memory) => memory().length)).toEqual([size]);
    expect({ ...pair, signature: earlier }).toEqual({
      publicKey: gold.publicKey,
      secretKey: gold.secretKey,
      signature: gold.signature,
    });
  });

  test('exactly 64 MiB is allowed', () => {
    // With a signature of the wrong length, the message is checked but not hashed.
    const { api } = watched(entry, name);
    expect(api.verify(new Uint8Array(0), new Uint8Array(2 ** 26), gold.publicKey)).toBe(false);
  });
});
