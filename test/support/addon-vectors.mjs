// `addon-vectors.mjs ARCH [file…]`: the vectors through the arm64 addon, or the hardened one. It is
// plain JavaScript with no test runner, because it runs in Debian's Node 18 under emulation.

import { deepEqual, equal, ok, throws } from 'node:assert/strict';
import { createHash, webcrypto } from 'node:crypto';
import { readFileSync } from 'node:fs';
import * as credentials from 'zkdilithium/credentials';
import * as nativeCredentials from 'zkdilithium/credentials/native';
import { backend, SigningKey, VerifyingKey } from 'zkdilithium/native';
import { createTokenRequest } from 'zkdilithium/privacy-pass/linkable';
import { commit, witness } from 'zkdilithium/zk';

globalThis.crypto ??= webcrypto;

/** These files do not count their own cases. */
const CASES = { context: 4, credentials: 11 };

const bytes = (text) => Buffer.from(text, 'hex');
const hex = (array) => Buffer.from(array).toString('hex');
const sha256 = (array) => createHash('sha256').update(array).digest('hex');
const packField = (elements) => Uint8Array.from(elements.flatMap((x) => [x, x >> 8, x >> 16]));

/** For each file of `vectors/`: a check that returns how many cases it ran. */
const CHECKS = {
  sign({ tests }) {
    for (const { id, mode, seed, message, mu, rnd, signature, pkSha256, skSha256 } of tests) {
      const key = SigningKey.fromSeed(bytes(seed));
      equal(sha256(key.verifyingKey.toBytes()), pkSha256, id);
      equal(sha256(key.toBytes()), skSha256, id);
      const options = { extraEntropy: rnd ? bytes(rnd) : false };
      const made =
        mode === 'mu' ? key.signMu(bytes(mu), options) : key.sign(bytes(message), options);
      equal(hex(made), signature, id);
      const [batched] =
        mode === 'mu'
          ? key.signMuBatch([bytes(mu)], options)
          : key.signBatch([bytes(message)], options);
      equal(hex(batched), signature, id);
      ok(key.verifyingKey.verifyMu(made, bytes(mu)), id);
    }
    return tests.length;
  },

  context({ tests }) {
    for (const { id, seed, message, signature, ...vector } of tests) {
      const [key, context] = [SigningKey.fromSeed(bytes(seed)), bytes(vector.context)];
      equal(hex(key.sign(bytes(message), { context })), signature, id);
      ok(key.verifyingKey.verify(bytes(signature), bytes(message), { context }), id);
    }
    return tests.length;
  },

  verify({ testGroups }) {
    return testGroups.flatMap(({ publicKey, tests }) => {
      const key = VerifyingKey.fromBytes(bytes(publicKey));
      const items = tests.map((t) => ({
        signature: bytes(t.signature),
        message: bytes(t.message),
      }));
      const batch = key.verifyBatch(items);
      for (const [i, { id, result }] of tests.entries()) {
        const verdicts = [key.verify(items[i].signature, items[i].message), batch[i]];
        deepEqual(verdicts, [result === 'valid', result === 'valid'], id);
      }
      return tests;
    }).length;
  },

  keys(file) {
    const signer = SigningKey.generate();
    const importers = {
      publicKeys: (value) => hex(VerifyingKey.fromBytes(value).toBytes()) === hex(value),
      secretKeys: (value) => hex(SigningKey.fromBytes(value).toBytes()) === hex(value),
      mus: (value) => signer.verifyingKey.verifyMu(signer.signMu(value), value),
    };
    const isRefusal = (error) => error instanceof RangeError || /^INVALID_/.test(error.code);
    return Object.entries(importers).flatMap(([list, accepts]) => {
      for (const { id, value, result } of file[list]) {
        if (result === 'valid') ok(accepts(bytes(value)), id);
        else throws(() => accepts(bytes(value)), isRefusal, id);
      }
      return file[list];
    }).length;
  },

  async tokens({ tests }) {
    for (const { id, seed, challenge, nonce, blind, m, r, ...expected } of tests) {
      const key = SigningKey.fromSeed(bytes(seed));
      equal(hex(commit(key.verifyingKey, m, r)), expected.mu, id);
      const fixed = { nonce: bytes(nonce), blind: bytes(blind) };
      const pending = await createTokenRequest(bytes(challenge), key.verifyingKey, fixed);
      equal(hex(pending.request), expected.request, id);
      const response = key.signMu(bytes(expected.mu));
      equal(hex(response), expected.response, id);
      equal(hex(await pending.finalize(response)), expected.token, id);
      const parts = Object.entries(witness(key.verifyingKey, response, bytes(expected.mu)));
      const digests = parts.map(([name, part]) => [name, sha256(packField(part.flat(2)))]);
      deepEqual(Object.fromEntries(digests), expected.witnessSha256, id);
    }
    return tests.length;
  },

  async credentials({ tests }) {
    const { CredentialIssuer, loadProver, requestCredential } = nativeCredentials;
    equal(await loadProver(), backend());
    for (const [index, vector] of tests.entries()) {
      const { id, audience, limit } = vector;
      const { info } = CredentialIssuer.fromSeed(bytes(vector.seed), vector.schema);
      const pending = await requestCredential(info, { secret: bytes(vector.secret) });
      equal(hex(pending.request), vector.request, id);
      const credential = await pending.finalize(bytes(vector.response));
      equal(sha256(credential.toBytes()), vector.credentialSha256, id);

      const [counter, tag] = Object.entries(vector.tags)[index % 3];
      const policy = { audience, limit, scope: bytes(vector.scope), nonce: new Uint8Array(16) };
      const presentation = await credential.present(policy, { counter: Number(counter) });
      // The wasm verifier is the one that the other suites test, so it also vouches for the proof.
      for (const api of index === 0 ? [nativeCredentials, credentials] : [nativeCredentials]) {
        equal(hex((await api.verifyPresentation(presentation, info, policy)).tag), tag, id);
      }
      const elsewhere = { ...policy, audience: 'elsewhere' };
      ok(!(await nativeCredentials.verifyPresentation(presentation, info, elsewhere)).ok, id);
    }
    return tests.length;
  },
};

equal(process.arch, process.argv[2]);
if (process.arch === 'arm64') equal(backend(), 'neon');
const named = process.argv.slice(3);
for (const name of named.length > 0 ? named : Object.keys(CHECKS)) {
  const file = JSON.parse(readFileSync(new URL(`../../vectors/${name}.json`, import.meta.url)));
  const count = await CHECKS[name](file);
  equal(count, file.numberOfTests ?? CASES[name], `${name}.json has cases that did not run`);
  console.log(`Node ${process.version}, ${backend()}: ${count} cases of ${name}.json pass`);
}
