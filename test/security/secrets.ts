/** One key, each operation that handles its secrets, and a scanner that knows them all. */

import { expect, vi } from 'vitest';
import {
  countAttempts,
  deriveRhoPrime,
  encodeSecretKey,
  expandMask,
  expandMatrix,
  expandSeed,
  packSmall,
  shake,
} from '../../bench/instruments/model.js';
import { thrownBy } from '../support/errors.js';
import { fromHex, loadVectors, toHex } from '../support/vectors.js';
import { Scanner } from './scanner.js';

const [plain, hedged, givenMu] = ['unhedged', 'hedged', 'mu-hedged'].map((id) =>
  loadVectors('sign').tests.find((vector) => vector.id === id),
);

export const seed = fromHex(plain.seed);
export const message = fromHex(plain.message);
const mu = fromHex(givenMu.mu);
const parts = expandSeed(seed);
const times = expandMatrix(parts.rho);
export const secretKey = Uint8Array.from(encodeSecretKey(parts));

export const scanner = new Scanner();
scanner.addBytes('seed', seed);
scanner.addBytes('sigma', parts.sigma);
scanner.addBytes('K', parts.key);
scanner.addBytes('SHAKE of sigma', ...parts.streams);
scanner.addVector('nibbles', parts.nibbles.slice(0, 4));
scanner.addVector('nibbles', parts.nibbles.slice(4));
for (const name of ['s1', 's2']) {
  scanner.addBytes(`${name} packed`, packSmall(parts[name]));
  scanner.addVector(name, parts[name]);
}

for (const vector of [plain, hedged, givenMu]) {
  const rnd = vector.rnd ? fromHex(vector.rnd) : undefined;
  const rhoPrime = deriveRhoPrime(secretKey, vector.mode === 'mu' ? { mu } : { message }, rnd);
  // The vectors vouch for the model, so the scanner looks for the right values.
  expect(toHex(rhoPrime)).toBe(vector.rhoPrime);
  expect(countAttempts(fromHex(vector.signature), rhoPrime)).toBe(vector.attempts);

  scanner.addBytes("rho'", rhoPrime);
  if (rnd) scanner.addBytes('rnd', rnd);
  // Lanes run up to three attempts past the one that is accepted.
  for (let attempt = 0; attempt < vector.attempts + 3; attempt++) {
    const { streams, y } = expandMask(rhoPrime, attempt);
    scanner.addBytes("SHAKE of rho'", ...streams);
    scanner.addVector('y', y);
    scanner.addVector('A·y', times(y));
  }
}

/** Runs `action` while the platform's generator gives `bytes`. `drawn` is what it filled. */
export function drawing(bytes, action) {
  const spy = vi.spyOn(crypto, 'getRandomValues').mockImplementation((out) => {
    out.set(bytes);
    return out;
  });
  try {
    return { result: action(), drawn: spy.mock.calls.map(([out]) => out) };
  } finally {
    spy.mockRestore();
  }
}

/** An import that is refused for `cause`, because `change` damaged the key. */
const refused = (cause, change) => (api) => {
  const bytes = secretKey.slice();
  change(bytes);
  expect(thrownBy(() => api.SigningKey.fromBytes(bytes)).message).toContain(cause);
};

const entropy = (vector) => ({ extraEntropy: fromHex(vector.rnd) });

/** Each takes an API and a `SigningKey` of `seed`. */
export const OPERATIONS = {
  keygen: (api) => api.keygen(seed),
  'keygen with no seed': (api) => drawing(seed, () => api.keygen()),
  fromSeed: (api) => api.SigningKey.fromSeed(seed),
  fromBytes: (api) => api.SigningKey.fromBytes(secretKey),
  getPublicKey: (api) => api.getPublicKey(secretKey),
  toBytes: (_, key) => key.toBytes(),
  sign: (api) => api.sign(message, secretKey),
  'hedged sign': (api) => api.sign(message, secretKey, entropy(hedged)),
  'key.sign': (_, key) => key.sign(message),
  'key.sign with fresh bytes': (_, key) =>
    drawing(fromHex(hedged.rnd), () => key.sign(message, { extraEntropy: true })),
  'key.signMu': (_, key) => key.signMu(mu, entropy(givenMu)),
  'key.signBatch': (_, key) => key.signBatch(Array(5).fill(message), entropy(hedged)),
  'key.signMuBatch with fresh bytes': (_, key) =>
    drawing(fromHex(givenMu.rnd), () => key.signMuBatch([mu, mu], { extraEntropy: true })),
  'a secret out of range': refused('out of range', (bytes) => bytes.fill(0xff, 863, 864)),
  'a t outside the field': refused('modulus', (bytes) => bytes.fill(0xff, -1)),
  'a t that does not match': refused('public part does not', (bytes) => bytes.fill(0, -3)),
  'a tr that does not match': refused('key hash', (bytes) => bytes.set(shake(256, 32), 64)),
};

/** Calls that are refused after the secrets are in place, and before the core reads them. */
export const EARLY_REFUSALS = {
  'a mu outside the field': (_, key) => {
    const action = () => key.signMu(mu.slice().fill(0xff), entropy(givenMu));
    expect(thrownBy(action).code).toBe('INVALID_MU');
  },
  'no randomness': (api) => {
    const action = () => api.sign(message, secretKey, { extraEntropy: true });
    expect(thrownBy(() => drawing([], action)).code).toBe('RANDOM_UNAVAILABLE');
  },
};
