/** A token's holder has secrets too: its blind, its opening and its signature. No core keeps them. */

import { describe, expect, test } from 'vitest';
import { createTokenRequest } from 'zkdilithium/privacy-pass/linkable';
import { commit, witness } from 'zkdilithium/zk';
import { shake } from '../../bench/instruments/model.js';
import { hashToField, permute, shake256 } from '../../js/engine/field.js';
import { ENGINE_KEY } from '../../js/signer/key-brand.js';
import { WASM_BACKENDS } from '../support/backends.js';
import { TARGETS, watched } from '../support/fresh.js';
import { fromHex, loadVectors, utf8 } from '../support/vectors.js';
import { Scanner } from './scanner.js';
import { drawing } from './secrets.js';

const [vector] = loadVectors('tokens').tests;
const { m, r } = vector;
const [seed, challenge, nonce, blind, signature, mu] = [
  'seed',
  'challenge',
  'nonce',
  'blind',
  'response',
  'mu',
].map((name) => fromHex(vector[name]));
const label = utf8('zkdilithium token r');
const state = [...m, ...r, ...m.slice(1)];

const keyOf = (api) => api.SigningKey.fromSeed(seed).verifyingKey;
const engineOf = (key) => key[ENGINE_KEY]().engine;

/** Each call, with the secrets that it handles. */
const CALLS = [
  ['commit', ['m', 'r'], (key) => commit(key, m, r)],
  ['witness', ['signature', 'z'], (key) => witness(key, signature, mu)],
  [
    'a token request',
    ['blind', 'm', 'r'],
    (key) => createTokenRequest(challenge, key, { nonce, blind }),
  ],
  ['hashToField', ['blind', 'r'], (key) => hashToField(engineOf(key), label, blind)],
  ['shake256', ['blind', 'SHAKE of blind'], (key) => shake256(engineOf(key), label, blind)],
  ['permute', ['m', 'permuted'], (key) => permute(engineOf(key), state)],
];

const scanner = new Scanner();
scanner.addBytes('blind', blind);
scanner.addBytes('SHAKE of blind', shake(256, 136, label, blind));
scanner.addBytes('signature', signature.subarray(0, 2336));
scanner.addElements('m', m);
scanner.addElements('r', r);
{
  const key = keyOf(await import('zkdilithium'));
  scanner.addVector('z', witness(key, signature, mu).z);
  scanner.addElements('permuted', permute(engineOf(key), state));
}

describe.each(TARGETS)('%s %s', (entry, name) => {
  test.each(CALLS)('after %s', async (_, __, call) => {
    const { api, cores } = watched(entry, name);
    await call(keyOf(api));
    expect(cores.memories).toHaveLength(1);
    expect(scanner.scan(cores.memories[0]())).toEqual({});
  });
});

test.each(CALLS)('the control: the scanner finds the secrets inside %s', async (_, names, call) => {
  const { api, cores } = watched('zkdilithium', WASM_BACKENDS[0]);
  const key = keyOf(api);
  const pages = [];
  cores.intercept = (run, op, argument) => {
    pages.push(cores.memories[0]().slice());
    const result = run(op, argument);
    pages.push(cores.memories[0]().slice());
    return result;
  };
  await call(key);
  const found = pages.flatMap((page) => Object.keys(scanner.scan(page)));
  expect(found).toEqual(expect.arrayContaining(names));
});

test('a token request wipes the blind that it drew', async () => {
  const key = keyOf(await import('zkdilithium'));
  const { result, drawn } = drawing(blind, () => createTokenRequest(challenge, key, { nonce }));
  expect((await result).request.subarray(3)).toEqual(mu);
  expect(drawn).toEqual([new Uint8Array(32)]);
});
