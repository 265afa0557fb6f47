/**
 * A timeout or a full stack stops a call anywhere, with no `catch` or `finally` run. No later answer
 * may depend on what that call left behind.
 *
 * Each call is cut at many points, and followed by each other call, on every back end.
 * `wiping.thorough.test.ts` has the control: the key is in memory until the next call wipes it.
 */

import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { commit, witness } from 'zkdilithium/zk';
import { WASM_KERNELS } from '../support/backends.js';
import { thrownBy } from '../support/errors.js';
import { changeModules, freshCopy, TARGETS, watched } from '../support/fresh.js';
import { betweenOperations, countPoints, overflowing, terminateAt } from '../support/interrupt.js';
import { gold, utf8 } from '../support/vectors.js';
import { withProbes } from '../support/wat.js';

const { seed, message, publicKey, secretKey, mu, signature } = gold;
const FORGED = { signature: new Uint8Array(2340), message: Uint8Array.of(1) };
const HALF = Array(12).fill(5);
const IN_CONTEXT = { context: utf8('context'), extraEntropy: seed };

/** A call of each kind. */
function callsOf(api) {
  const key = api.SigningKey.fromSeed(seed);
  const verifier = key.verifyingKey;
  return Object.entries({
    keygen: () => api.keygen(seed),
    sign: () => api.sign(message, secretKey),
    verify: () => api.verify(signature, message, publicKey),
    'verify a forgery': () => api.verify(FORGED.signature, FORGED.message, publicKey),
    getPublicKey: () => api.getPublicKey(secretKey),
    'SigningKey.fromBytes': () => api.SigningKey.fromBytes(secretKey).toBytes(),
    'VerifyingKey.fromBytes': () => api.VerifyingKey.fromBytes(publicKey).toBytes(),
    'key.sign': () => key.sign(message, IN_CONTEXT),
    'key.signMu': () => key.signMu(mu),
    'key.signBatch': () => key.signBatch([message, message, message]),
    'key.signMuBatch': () => key.signMuBatch([mu]),
    'key.verifyMu of a forgery': () => verifier.verifyMu(FORGED.signature, mu),
    'key.verifyBatch': () => verifier.verifyBatch([FORGED, gold, gold, gold, gold, FORGED]),
    'key.mu': () => verifier.mu(message),
    commit: () => commit(verifier, HALF, HALF),
    witness: () => witness(verifier, signature, mu).w[0],
  });
}

/** `checkNext(n)` makes the call of kind `n`, and compares its answer with an undisturbed one. */
function setUp(entry, name) {
  const { api, cores } = watched(entry, name);
  const calls = callsOf(api);
  const answers = calls.map(([, call]) => call());
  function checkNext(n, after) {
    cores.intercept = undefined;
    cores.probe = undefined;
    const [kind, call] = calls[n % calls.length];
    expect(call(), `${kind} after ${after}`).toEqual(answers[n % calls.length]);
  }
  return { api, cores, calls, checkNext };
}

describe.each(TARGETS)('%s %s', (entry, name) => {
  test('each call, terminated between its operations, is followed by each other', () => {
    const { cores, calls, checkNext } = setUp(entry, name);
    for (const [kind, call] of calls) {
      const action = betweenOperations(cores, call);
      const points = countPoints(action);
      for (let n = 0; n < Math.max(points, calls.length); n++) {
        terminateAt(1 + (n % points), action);
        checkNext(n, kind);
      }
    }
  });

  test('each call, near the end of the stack, fails or gives the right answer', () => {
    const { calls, checkNext } = setUp(entry, name);
    let failures = 0;
    for (const [kind, call] of calls) {
      let answer = null;
      const action = () => {
        answer = call();
      };
      overflowing(action, () => checkNext(failures++, kind), 3);
      expect(answer, kind).toEqual(call());
    }
    expect(failures).toBeGreaterThan(calls.length);
  });

  test('a getRandomValues that calls the package changes nothing', () => {
    const { api } = watched(entry, name);
    const [key, other] = [api.SigningKey.fromSeed(seed), api.SigningKey.generate()];
    const spy = vi.spyOn(crypto, 'getRandomValues').mockImplementation((out) => {
      other.sign(utf8('other'));
      return out.fill(7);
    });
    onTestFinished(() => spy.mockRestore());
    const drawn = new Uint8Array(32).fill(7);
    const made = (extraEntropy, given) => [
      api.sign(message, secretKey, { extraEntropy }),
      key.sign(message, { extraEntropy }),
      key.signMu(mu, { extraEntropy }),
      api.keygen(given),
    ];
    expect(made(true, undefined)).toEqual(made(drawn, drawn));
  });

  test('a call from inside a call is right, and the outer one fails', () => {
    const { cores, calls, checkNext } = setUp(entry, name);
    for (const [kind, call] of calls) {
      const action = betweenOperations(cores, call);
      for (let nth = countPoints(action); nth > 0; nth -= 2) {
        let left = nth;
        const reenter = () => --left === 0 && checkNext(nth, `entering ${kind}`);
        const error = thrownBy(() => action(reenter));
        expect(error.message, kind).toMatch('called from inside one of its calls');
        checkNext(nth + 1, kind);
      }
    }
  });
});

test.each(WASM_KERNELS)('%s: calls terminated inside the core do not use up its stack', (name) => {
  changeModules(withProbes);
  const { cores, calls, checkNext } = setUp('zkdilithium', name);
  for (const [index, [kind, call]] of calls.entries()) {
    const action = (point) => {
      cores.probe = point;
      call();
    };
    const points = countPoints(action);
    // With no call between them, four of these would leak more than the whole stack.
    for (const share of [0.1, 0.3, 0.5, 0.7]) terminateAt(Math.ceil(share * points), action);
    checkNext(index + 1, kind);
  }
});

test.each(['zkdilithium', 'zkdilithium/native'])(
  '%s: a first call near the end of the stack does not settle for a slower back end',
  (entry) => {
    const api = freshCopy(entry);
    expect(overflowing(api.backend, () => {}, 5)).toBeGreaterThan(0);
    expect(api.backend()).toBe(freshCopy(entry).backend());
  },
);
