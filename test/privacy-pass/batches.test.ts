/** Tokens to spend later, and the generic batches that bring them. */

import { genericBatched } from '@cloudflare/privacypass-ts';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { createTokenRequest, obtainTokens } from 'zkdilithium/privacy-pass/linkable';
import { toHex } from '../support/vectors.js';
import { flipped, key, newIssuer, newOrigin } from './support.js';

const ORIGIN = 'https://origin.example';
const REQUEST_TYPE = 'application/private-token-generic-batch-request';
const RESPONSE_TYPE = 'application/private-token-generic-batch-response';

const origin = newOrigin();
const { challenge, header } = await origin.challenge();
const { request, finalize } = await createTokenRequest(challenge, key.verifyingKey);

const obtain = (fetch, options = {}) =>
  obtainTokens(ORIGIN, header, { issuers: ['issuer.example'], fetch, ...options });
const bytes = (...parts) =>
  Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'hex') : part)));
const post = (body, issuer = newIssuer()) =>
  issuer.fetch(
    new Request('https://issuer.example/token-request', {
      method: 'POST',
      headers: { 'content-type': REQUEST_TYPE },
      body,
    }),
  );

test.each([
  [undefined, 'application/private-token-request'],
  [2, REQUEST_TYPE],
  [100, REQUEST_TYPE],
])('a count of %s takes one request, and each token is good', async (count, type) => {
  const fetch = vi.fn(newIssuer().fetch);
  const tokens = await obtain(fetch, { count });
  expect(fetch.mock.calls.map(([{ headers }]) => headers.get('content-type'))).toEqual([
    null,
    type,
  ]);
  const verdicts = await Promise.all(tokens.map((token) => origin.redeem(token)));
  expect(verdicts).toEqual(Array(count ?? 1).fill({ ok: true }));
});

test('a batch cannot get past a hook that counts', async () => {
  let left = 3;
  const authorize = vi.fn(() => left-- > 0 || new Response(null, { status: 429 }));
  const { fetch } = newIssuer({ authorize });
  expect(await obtain(fetch, { count: 10 })).toHaveLength(3);
  expect(authorize).toHaveBeenCalledTimes(4);
  await expect(obtain(fetch, { count: 10 })).rejects.toMatchObject({ cause: { status: 429 } });
});

test('a request that cannot be signed leaves a gap, with status 206', async () => {
  const response = await post(bytes('4096', flipped(request, 2), request));
  expect([response.status, response.headers.get('content-type')]).toEqual([206, RESPONSE_TYPE]);
  const body = new Uint8Array(await response.arrayBuffer());
  // 2,344 bytes follow: one that says absent, one that says present, the type and the signature.
  expect(toHex(body.subarray(0, 6))).toBe('492800015a44');
  expect(await origin.redeem(await finalize(body.subarray(6)))).toEqual({ ok: true });
});

test.each([1, 7])('@cloudflare/privacypass-ts frames %i alike, both ways', async (count) => {
  const { BatchedTokenRequest, GenericBatchTokenResponse, OptionalTokenResponse } = genericBatched;
  const raw = (content) => ({ serialize: () => content });
  const response = await post(new BatchedTokenRequest(Array(count).fill(raw(request))).serialize());
  expect(response.status).toBe(200);
  const body = new Uint8Array(await response.arrayBuffer());
  const entries = Array.from({ length: count }, (_, index) => {
    const end = body.length - 2343 * (count - 1 - index);
    return new OptionalTokenResponse(0x5a44, raw(body.slice(end - 2340, end)));
  });
  expect(body).toEqual(new GenericBatchTokenResponse(entries).serialize());
});

test.each([
  [422, 'no bytes', bytes()],
  [422, 'a length that is not the shortest', bytes('8000004b', request)],
  [422, 'a length that is too great', bytes('404c', request)],
  [422, 'a trailing byte', bytes('404b', request, '00')],
  [422, 'a part of a request', bytes('404c', request, '00')],
  [422, 'another token type', bytes('4096', request, flipped(request, 1))],
  [422, '101 requests', bytes('5d97', ...Array(101).fill(request))],
  [400, 'no request', bytes('00')],
  [400, 'only unknown keys', bytes('404b', flipped(request, 2))],
])('%i for a batch with %s, which does not reach the hook', async (status, _, body) => {
  const authorize = vi.fn(() => true);
  expect((await post(body, newIssuer({ authorize }))).status).toBe(status);
  expect(authorize).not.toHaveBeenCalled();
});

test('any batch gets one of four statuses', async () => {
  const batch = bytes('4096', request, request);
  const patched = fc.tuple(fc.nat(79), fc.nat(255)).map(([i, byte]) => batch.with(i, byte));
  const property = fc.asyncProperty(fc.oneof(patched, fc.uint8Array()), async (body) => {
    expect([200, 206, 400, 422]).toContain((await post(body)).status);
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});

const zeros = new Uint8Array(2340);
test.each([
  [/malformed/, bytes('0100')],
  [/malformed/, bytes('03000000')],
  [/malformed/, bytes('4928', '00', '025a44', zeros)],
  [/malformed/, bytes('4928', '00', '015a45', zeros)],
  [/malformed/, bytes('4927', '00', '015a44', zeros.subarray(1))],
  [/has no signature/, bytes('020000')],
  [/does not verify/, bytes('4928', '00', '015a44', zeros)],
  [/more than 4688 bytes/, new Uint8Array(4689)],
])('an answer to two requests fails with %s, case %#', async (message, body) => {
  const fetch = (sent) =>
    sent.method === 'GET'
      ? newIssuer().fetch(sent)
      : new Response(body, { headers: { 'content-type': RESPONSE_TYPE } });
  await expect(obtain(fetch, { count: 2 })).rejects.toThrow(message);
});

test.each([
  ['https://other.example', header, {}, /is for origin.example, but it came from other.example/],
  [ORIGIN, null, {}, /sent no well-formed PrivateToken challenge/],
  [ORIGIN, header, { issuers: ['other.example'] }, /issuer.example, which options.issuers lacks/],
  ['origin.example', header, {}, /^url must be an absolute/],
  [ORIGIN, challenge, {}, /^header must be a string/],
  [ORIGIN, header, { count: 101 }, /^options.count must be an integer from 1 to 100/],
  [ORIGIN, header, { signal: {} }, /^options.signal must be an AbortSignal/],
  [ORIGIN, header, { signal: AbortSignal.abort(new Error('enough')) }, /^enough$/],
])('case %# is refused before any request', async (url, value, options, message) => {
  const fetch = vi.fn();
  const pending = obtainTokens(url, value, { issuers: ['issuer.example'], fetch, ...options });
  await expect(pending).rejects.toThrow(message);
  expect(fetch).not.toHaveBeenCalled();
});
