import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import * as wasm from 'zkdilithium';
import * as native from 'zkdilithium/native';
import { encodeTokenChallenge } from 'zkdilithium/privacy-pass';
import { createTokenRequest, decodeToken } from 'zkdilithium/privacy-pass/linkable';
import { everyBackend } from '../support/backends.js';
import { fromHex, loadVectors, toHex } from '../support/vectors.js';
import { flipped, key, newIssuer, newOrigin, otherKey } from './support.js';

const { tests } = loadVectors('tokens');
const challenge = fromHex(tests[0].challenge);

describe.each(everyBackend(wasm, native))('%s', (_, { SigningKey }) => {
  test.each(tests)('$id gives its request and token', async (vector) => {
    const signer = SigningKey.fromSeed(fromHex(vector.seed));
    const { request, finalize } = await createTokenRequest(
      fromHex(vector.challenge),
      signer.verifyingKey,
      { nonce: fromHex(vector.nonce), blind: fromHex(vector.blind) },
    );
    expect(toHex(request)).toBe(vector.request);
    expect(toHex(signer.signMu(request.subarray(3)))).toBe(vector.response);
    expect(toHex(await finalize(fromHex(vector.response)))).toBe(vector.token);

    const hedged = await finalize(await newIssuer({ keys: [signer] }).issue(request));
    expect(toHex(hedged.subarray(0, 134))).toBe(vector.token.slice(0, 268));
  });

  test('its keys serve all three roles', async () => {
    const signer = SigningKey.generate();
    const origin = newOrigin({ keys: [signer.verifyingKey] });
    const pending = await createTokenRequest(
      (await origin.challenge()).challenge,
      signer.verifyingKey,
    );
    const response = await newIssuer({ keys: [signer] }).issue(pending.request);
    expect(await origin.redeem(await pending.finalize(response))).toEqual({ ok: true });
  });
});

async function tokenOf(pending) {
  return decodeToken(await pending.finalize(key.signMu(pending.request.subarray(3))));
}

test("the digest is Node's SHA-256, wherever the padding falls", async () => {
  for (let length = 1; length <= 200; length++) {
    const fields = { tokenType: 7, redemptionContext: new Uint8Array(0), originInfo: [] };
    const bytes = encodeTokenChallenge({ ...fields, issuerName: 'a'.repeat(length) });
    const token = await tokenOf(await createTokenRequest(bytes, key.verifyingKey));
    expect(toHex(token.challengeDigest)).toBe(createHash('sha256').update(bytes).digest('hex'));
    expect(token.tokenType).toBe(7);
  }
});

test('the nonce and the blind are fresh each time', async () => {
  const draw = async () => tokenOf(await createTokenRequest(challenge, key.verifyingKey));
  const [first, second] = [await draw(), await draw()];
  expect(first.nonce).not.toEqual(second.nonce);
  expect(first.authenticator.subarray(0, 36)).not.toEqual(second.authenticator.subarray(0, 36));
});

test('bytes that change after a call do not reach the token', async () => {
  const [vector] = tests;
  const [bytes, nonce, blind, response] = ['challenge', 'nonce', 'blind', 'response'].map((name) =>
    fromHex(vector[name]),
  );
  const { verifyingKey } = wasm.SigningKey.fromSeed(fromHex(vector.seed));
  const started = createTokenRequest(bytes, verifyingKey, { nonce, blind });
  for (const each of [bytes, nonce, blind]) each.fill(0);
  const { request, finalize } = await started;
  request.fill(0);
  const token = finalize(response);
  response.fill(0);
  expect(toHex(await token)).toBe(vector.token);
});

test('finalize takes only a signature on its own request', async () => {
  const { request, finalize } = await createTokenRequest(challenge, key.verifyingKey);
  const mu = request.subarray(3);
  const good = key.signMu(mu);
  for (const bad of [flipped(good, 100), otherKey.signMu(mu), key.signMu(new Uint8Array(72))]) {
    await expect(finalize(bad)).rejects.toMatchObject({ code: 'INVALID_SIGNATURE' });
  }
  await expect(finalize(Uint8Array.of(...good, 0))).rejects.toThrow(/^response must have 2340/);
  await expect(finalize('text')).rejects.toThrow(/^response must be a Uint8Array/);
  expect(await finalize(good)).toHaveLength(2474);
});

test.each([
  [/^challenge must be a Uint8Array/, 'text', key.verifyingKey],
  [/^challenge is malformed: it ends too soon/, challenge.subarray(0, 9), key.verifyingKey],
  [/^key must be a VerifyingKey, not a SigningKey/, challenge, key],
  [/^key must be a VerifyingKey.*fromBytes/, challenge, key.verifyingKey.toBytes()],
  [/^options.nonce must have 32 bytes/, challenge, key.verifyingKey, { nonce: challenge }],
  [/^options.blind must be a Uint8Array/, challenge, key.verifyingKey, { blind: null }],
  [/^options.r is not one of/, challenge, key.verifyingKey, { r: [] }],
])('createTokenRequest refuses with %s', async (message, ...args) => {
  await expect(createTokenRequest(...args)).rejects.toThrow(message);
});
