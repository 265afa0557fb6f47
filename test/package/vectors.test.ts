/** Every vector, through the installed tarball, on every back end. */

import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { shake } from '../../bench/instruments/model.js';
import { everyBackend, NATIVE_BACKENDS } from '../support/backends.js';
import { thrownBy } from '../support/errors.js';
import { installInto, remove, temporaryFolder } from '../support/install.js';
import { fromHex, gold, loadVectors, toHex, utf8 } from '../support/vectors.js';

const ITERATIONS = process.env.ZKDILITHIUM_LONG === '1' ? 10_000 : 1000;

const folder = temporaryFolder();
afterAll(() => remove(folder));
installInto(folder);
const require = createRequire(join(folder, 'user.js'));
const [wasm, native] = [require('zkdilithium'), require('zkdilithium/native')];

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const [signing, verifying, keys, accumulated] = ['sign', 'verify', 'keys', 'accumulated'].map(
  loadVectors,
);

const CAUSES = {
  't-range': 'not below the modulus',
  'mu-range': 'not below the modulus',
  'eta-range': 'a secret coefficient is out of range',
  't-mismatch': 'its public part does not match',
  'tr-mismatch': 'its key hash does not match',
};

function expectRefusal(action, reason, name, code) {
  const error = thrownBy(action);
  expect(error.message).toMatch(new RegExp(`^${name} `));
  if (reason === 'length') expect(error).toBeInstanceOf(RangeError);
  else {
    expect(error).toBeInstanceOf(wasm.ZkDilithiumError);
    expect(error).toMatchObject({ code, message: expect.stringContaining(CAUSES[reason]) });
  }
}

test('the package under test is the installed one, and every case is read', () => {
  expect(require.resolve('zkdilithium').startsWith(folder)).toBe(true);
  expect(native.backend()).toBe(NATIVE_BACKENDS[0]);
  expect(signing.tests).toHaveLength(signing.numberOfTests);
  expect(verifying.testGroups.flatMap((group) => group.tests)).toHaveLength(
    verifying.numberOfTests,
  );
  expect([...keys.publicKeys, ...keys.secretKeys, ...keys.mus]).toHaveLength(keys.numberOfTests);
});

describe.each(everyBackend(wasm, native))('%s', (label, api) => {
  const { keygen, sign, verify, getPublicKey, SigningKey, VerifyingKey } = api;

  test('32 zero bytes and "test" give the signature of the reference', () => {
    expect(api.backend()).toBe(label.split(' ')[1].replace(/-(float|integer)$/, ''));
    expect(sign(utf8('test'), keygen(new Uint8Array(32)).secretKey)).toEqual(gold.signature);
  });

  test.each(signing.tests)('sign $id', (vector) => {
    const { publicKey, secretKey } = keygen(fromHex(vector.seed));
    expect([sha256(publicKey), sha256(secretKey)]).toEqual([vector.pkSha256, vector.skSha256]);
    expect(toHex(getPublicKey(secretKey))).toBe(toHex(publicKey));

    const key = SigningKey.fromSeed(fromHex(vector.seed));
    const [mu, signature] = [fromHex(vector.mu), fromHex(vector.signature)];
    const options = vector.rnd === null ? undefined : { extraEntropy: fromHex(vector.rnd) };
    if (vector.mode === 'mu') expect(toHex(key.signMu(mu, options))).toBe(vector.signature);
    expect(key.verifyingKey.verifyMu(signature, mu)).toBe(true);
    if (vector.message === null) return;

    const message = fromHex(vector.message);
    expect(toHex(key.verifyingKey.mu(message))).toBe(vector.mu);
    expect(verify(signature, message, publicKey)).toBe(true);
    if (vector.mode === 'mu') return;
    expect(toHex(sign(message, secretKey, options))).toBe(vector.signature);
    expect(toHex(key.sign(message, options))).toBe(vector.signature);
  });

  test.each(verifying.testGroups)('verify group %#', (group) => {
    const publicKey = fromHex(group.publicKey);
    const key = VerifyingKey.fromBytes(publicKey);
    const items = group.tests.map(({ id, signature, message, result }) => ({
      id,
      signature: fromHex(signature),
      message: fromHex(message),
      valid: result === 'valid',
    }));
    for (const { id, signature, message, valid } of items) {
      expect(verify(signature, message, publicKey), id).toBe(valid);
      expect(key.verify(signature, message), id).toBe(valid);
      expect(key.verifyMu(signature, key.mu(message)), id).toBe(valid);
    }
    expect(key.verifyBatch(items)).toEqual(items.map((item) => item.valid));
  });

  test.each(keys.publicKeys)('import $id', ({ value, result, reason }) => {
    const bytes = fromHex(value);
    const prepare = () => VerifyingKey.fromBytes(bytes);
    const check = (signature) => () => verify(signature, gold.message, bytes);
    if (result === 'valid') {
      expect(toHex(prepare().toBytes())).toBe(value);
      expect(check(gold.signature)()).toBe(false);
      return;
    }
    for (const action of [prepare, check(gold.signature), check(new Uint8Array(0))]) {
      expectRefusal(action, reason, 'publicKey', 'INVALID_KEY');
    }
  });

  test.each(keys.secretKeys)('import $id', ({ value, result, reason }) => {
    const bytes = fromHex(value);
    const actions = [
      () => SigningKey.fromBytes(bytes),
      () => sign(gold.message, bytes),
      () => getPublicKey(bytes),
    ];
    if (result === 'valid') {
      const [key, signature, publicKey] = actions.map((action) => action());
      expect(toHex(key.toBytes())).toBe(value);
      expect(verify(signature, gold.message, publicKey)).toBe(true);
    } else for (const action of actions) expectRefusal(action, reason, 'secretKey', 'INVALID_KEY');
  });

  test.each(keys.mus)('import $id', ({ value, result, reason }) => {
    const [mu, key] = [fromHex(value), SigningKey.fromSeed(gold.seed)];
    const make = () => key.signMu(mu);
    const check = (signature) => () => key.verifyingKey.verifyMu(signature, mu);
    if (result === 'valid') expect(check(make())()).toBe(true);
    else {
      for (const action of [make, check(gold.signature), check(new Uint8Array(0))]) {
        expectRefusal(action, reason, 'mu', 'INVALID_MU');
      }
    }
  });

  test(`accumulated, to ${ITERATIONS}`, { timeout: 120 * ITERATIONS }, () => {
    const cases = accumulated.tests.filter(({ iterations }) => iterations <= ITERATIONS);
    expect(cases.at(-1).iterations).toBe(ITERATIONS);
    const source = shake(128, 288 * ITERATIONS, fromHex(accumulated.streamInput));
    const sink = createHash('shake128', { outputLength: 32 });
    let [at, done] = [0, 0];
    const read = (length) => {
      at += length;
      return source.subarray(at - length, at);
    };
    for (const { iterations, digest } of cases) {
      for (; done < iterations; done++) {
        const { publicKey, secretKey } = keygen(read(32));
        const message = read(read(1)[0]);
        const signature = sign(message, secretKey);
        expect(verify(signature, message, publicKey)).toBe(true);
        sink.update(publicKey).update(secretKey).update(signature);
      }
      expect(sink.copy({ outputLength: 32 }).digest('hex')).toBe(digest);
    }
  });
});
