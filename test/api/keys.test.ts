/** The key objects: their life, what they show, and how the copies of the package share them. */

import { createRequire } from 'node:module';
import { inspect } from 'node:util';
import { serialize } from 'node:v8';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { MIB, measureGrowth } from '../../bench/instruments/memory.js';
import { thrownBy } from '../support/errors.js';
import { TARGETS, watched } from '../support/fresh.js';
import { gold } from '../support/vectors.js';
import { ENTRIES } from './calls.js';

const require = createRequire(import.meta.url);
const { seed, message, publicKey, secretKey, mu, signature } = gold;

describe.each(ENTRIES)('%s', (_, api) => {
  const { SigningKey, VerifyingKey } = api;

  test('keys with no seed differ, and work', () => {
    const keys = [api.keygen(), api.keygen()].map((pair) => pair.secretKey);
    keys.push(SigningKey.generate().toBytes(), SigningKey.generate().toBytes());
    expect(new Set(keys.map(String)).size).toBe(4);
    for (const key of keys) {
      expect(api.verify(api.sign(message, key), message, api.getPublicKey(key))).toBe(true);
    }
  });

  test('a key keeps no link to the bytes that it came from', () => {
    const inputs = [seed.slice(), secretKey.slice(), publicKey.slice()];
    const signers = [SigningKey.fromSeed(inputs[0]), SigningKey.fromBytes(inputs[1])];
    const verifier = VerifyingKey.fromBytes(inputs[2]);
    for (const input of inputs) input.fill(1);
    for (const signer of signers) expect(signer.sign(message)).toEqual(signature);
    expect(verifier.toBytes()).toEqual(publicKey);
  });

  test.each(['destroy', Symbol.dispose])('%s ends the secret of one key, and no more', (method) => {
    const [key, twin] = [SigningKey.fromSeed(seed), SigningKey.fromSeed(seed)];
    key[method]();
    key[method]();
    for (const action of [() => key.sign(message), () => key.signMu(mu), () => key.toBytes()]) {
      expect(thrownBy(action)).toBeInstanceOf(api.ZkDilithiumError);
      expect(thrownBy(action)).toMatchObject({ name: 'ZkDilithiumError', code: 'KEY_DESTROYED' });
    }
    expect(key.verifyingKey.verify(signature, message)).toBe(true);
    expect(twin.sign(message)).toEqual(signature);
  });

  test('printing and JSON show nothing that depends on the secret', () => {
    // The id depends on the public key alone.
    const prototype = Object.getPrototypeOf(VerifyingKey.fromBytes(publicKey));
    const id = vi.spyOn(prototype, 'id', 'get').mockReturnValue('id');
    onTestFinished(() => id.mockRestore());
    const thorough = { showHidden: true, getters: true, depth: 9, maxArrayLength: null };
    const shown = (key) => [
      inspect(key, thorough),
      inspect({ ...key }, thorough),
      JSON.stringify(key),
      String(key),
    ];
    expect(shown(SigningKey.generate())).toEqual(shown(SigningKey.generate()));
    // The control: a key pair is plain bytes, and does show them.
    expect(shown(api.keygen())).not.toEqual(shown(api.keygen()));
  });

  test('a key object refuses to be cloned, and its JWK and bytes can be', () => {
    const key = SigningKey.fromSeed(seed);
    const { port1 } = new MessageChannel();
    for (const each of [key, key.verifyingKey]) {
      for (const clone of [structuredClone, serialize, (value) => port1.postMessage(value)]) {
        expect(() => clone(each)).toThrow(/toJwk\(\) or toBytes\(\)/);
        expect(() => clone({ nested: [each] })).toThrow(/could not be cloned/);
      }
    }
    port1.close();
    expect(SigningKey.fromJwk(structuredClone(key.toJwk())).sign(message)).toEqual(signature);
  });

  test('the entry has the members of a bound API, and no others', () => {
    const bound = api.withBackend('scalar');
    expect(Object.keys(api).sort()).toEqual(Object.keys(bound).sort());
    expect(bound.withBackend(api.backend()).backend()).toBe(api.backend());
    expect(api.lengths).toEqual({ seed: 32, publicKey: 3104, secretKey: 3936, signature: 2340 });
    expect(Object.isFrozen(api.lengths)).toBe(true);
  });
});

test('keys of the ESM and CJS copies, and of every back end, mix', async () => {
  const copies = [
    ...ENTRIES.map(([, api]) => api),
    require('zkdilithium'),
    require('zkdilithium/native'),
  ].flatMap((api) => [api, api.withBackend('scalar')]);
  expect(new Set(copies.map((api) => api.SigningKey)).size).toBe(copies.length);
  const provers = [await import('zkdilithium/zk'), require('zkdilithium/zk')];

  const opening = new Array(12).fill(1);
  const commitments = new Set();
  for (const maker of copies) {
    const key = maker.SigningKey.fromSeed(seed);
    for (const { SigningKey, VerifyingKey } of copies) {
      const kinds = (value) => [value instanceof SigningKey, value instanceof VerifyingKey];
      expect(kinds(key)).toEqual([true, false]);
      expect(kinds(key.verifyingKey)).toEqual([false, true]);
      expect([null, {}, secretKey].flatMap(kinds)).not.toContain(true);
    }
    for (const { commit } of provers) {
      commitments.add(String(commit(key.verifyingKey, opening, opening)));
    }
  }
  expect(commitments.size).toBe(1);
});

test.each(TARGETS)('%s %s: keys need no free, in a loop that never yields', (entry, name) => {
  const { api, cores } = watched(entry, name);
  const kept = [api.SigningKey.fromSeed(seed)];
  const size = cores.memories[0]().length;
  expect(measureGrowth(1000, () => api.SigningKey.fromSeed(seed)).live).toBeLessThan(2 * MIB);
  // The control: keys that are kept do show.
  const keep = () => kept.push(api.SigningKey.fromSeed(seed));
  expect(measureGrowth(500, keep).live).toBeGreaterThan(2 * MIB);
  expect(cores.memories.map((memory) => memory().length)).toEqual([size]);
  expect(kept[0].sign(message)).toEqual(signature);
});

test('instanceof knows the errors of the ESM and CJS copies, and nothing else', async () => {
  const [esm, cjs] = [await import('zkdilithium'), require('zkdilithium')].map(
    (api) => api.ZkDilithiumError,
  );
  class Narrower extends esm {}
  expect(esm).not.toBe(cjs);
  const values = [
    new esm('INTERNAL', ''),
    new cjs('INTERNAL', ''),
    new Narrower('INTERNAL', ''),
    new Error(),
    null,
  ];
  expect(values.map((value) => value instanceof cjs)).toEqual([true, true, true, false, false]);
  expect(values.map((value) => value instanceof Narrower)).toEqual([
    false,
    false,
    true,
    false,
    false,
  ]);
});
