/** Every function that takes bytes, with good arguments, so that a test can spoil each in turn. */

import * as wasm from 'zkdilithium';
import * as native from 'zkdilithium/native';
import { gold } from '../support/vectors.js';

export const ENTRIES = [
  ['wasm', wasm],
  ['native', native],
];

/** A good value for each argument. */
export const GOOD = {
  ...gold,
  extraEntropy: new Uint8Array(32).fill(7),
  context: Uint8Array.of(1, 2, 3),
};

const signer = (api) => api.SigningKey.fromSeed(gold.seed);
const verifier = (api) => api.VerifyingKey.fromBytes(gold.publicKey);

/** `[function, its byte arguments in order, the call]`. Keys come back as bytes. */
const CALLS = [
  ['keygen', 'seed', (api, seed) => api.keygen(seed)],
  ['sign', 'message secretKey', (api, ...args) => api.sign(...args)],
  [
    'hedged sign',
    'message secretKey extraEntropy',
    (api, message, secretKey, extraEntropy) => api.sign(message, secretKey, { extraEntropy }),
  ],
  ['verify', 'signature message publicKey', (api, ...args) => api.verify(...args)],
  ['getPublicKey', 'secretKey', (api, secretKey) => api.getPublicKey(secretKey)],
  ['SigningKey.fromSeed', 'seed', (api, seed) => api.SigningKey.fromSeed(seed).toBytes()],
  ['SigningKey.fromBytes', 'secretKey', (api, key) => api.SigningKey.fromBytes(key).toBytes()],
  [
    'key.sign',
    'message extraEntropy',
    (api, message, extraEntropy) => signer(api).sign(message, { extraEntropy }),
  ],
  [
    'key.signMu',
    'mu extraEntropy',
    (api, mu, extraEntropy) => signer(api).signMu(mu, { extraEntropy }),
  ],
  ['key.signBatch', 'message', (api, message) => signer(api).signBatch([gold.mu, message])],
  ['key.signMuBatch', 'mu', (api, mu) => signer(api).signMuBatch([gold.mu, mu])],
  ['VerifyingKey.fromBytes', 'publicKey', (api, key) => api.VerifyingKey.fromBytes(key).toBytes()],
  ['key.verify', 'signature message', (api, ...args) => verifier(api).verify(...args)],
  ['key.verifyMu', 'signature mu', (api, ...args) => verifier(api).verifyMu(...args)],
  [
    'key.verifyBatch',
    'signature message',
    (api, signature, message) => verifier(api).verifyBatch([gold, { signature, message }]),
  ],
  ['key.mu', 'message', (api, message) => verifier(api).mu(message)],
  ['key.sign in a context', 'context', (api, context) => signer(api).sign(gold.mu, { context })],
  ['key.mu in a context', 'context', (api, context) => verifier(api).mu(gold.mu, { context })],
];

const PATHS = { 'key.verifyBatch': 'items[1].', extraEntropy: 'options.', context: 'options.' };
const ITEMS = { 'key.signBatch': 'messages[1]', 'key.signMuBatch': 'mus[1]' };

/** Each argument of each function. `call(api, value)` passes `value` there, and good ones elsewhere. */
export const ARGUMENTS = CALLS.flatMap(([fn, list, invoke]) => {
  const names = list.split(' ');
  return names.map((name) => ({
    fn,
    name,
    /** How an error refers to it. */
    path: ITEMS[fn] ?? `${PATHS[fn] ?? PATHS[name] ?? ''}${name}`,
    call: (api, value) => invoke(api, ...names.map((each) => (each === name ? value : GOOD[each]))),
  }));
});
