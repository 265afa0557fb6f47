import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { SigningKey } from 'zkdilithium';
import { createTokenRequest } from 'zkdilithium/privacy-pass/linkable';
import { silenceErrors } from './guarded-sites.js';
import {
  clashingKeys,
  DIRECTORY_PATH,
  flipped,
  freezeTime,
  key,
  listen,
  newIssuer,
  newOrigin,
  otherKey,
  padded,
  plusQ,
  REQUEST_TYPE,
  seedOf,
} from './support.js';

const { challenge } = await newOrigin().challenge();
const pendingFor = (signer) => createTokenRequest(challenge, signer.verifyingKey);
const { request, finalize } = await pendingFor(key);

const at = (path, init) => new Request(`https://issuer.example${path}`, init);
const posting = (body, headers = {}) => ({
  method: 'POST',
  body,
  duplex: 'half',
  headers: { 'content-type': REQUEST_TYPE, ...headers },
});
const post = (...args) => at('/token-request', posting(...args));

test('signatures are hedged', async () => {
  const issuer = newIssuer();
  const responses = [await issuer.issue(request), await issuer.issue(request)];
  expect(responses[0]).not.toEqual(responses[1]);
  for (const response of responses) expect(await finalize(response)).toHaveLength(2474);
});

test('the directory lists each key in order, and each key signs', async () => {
  const keys = [otherKey, key];
  const { fetch: serve } = newIssuer({ keys });
  const listing = await serve(at(DIRECTORY_PATH));
  expect(Object.fromEntries(listing.headers)).toEqual({
    'content-type': 'application/private-token-issuer-directory',
    'cache-control': 'max-age=300',
  });
  const directory = await listing.json();
  expect(directory).toEqual({
    'issuer-request-uri': '/token-request',
    'token-keys': keys.map(({ verifyingKey }) => ({
      'token-type': 0x5a44,
      'token-key': padded(verifyingKey.toBytes()),
    })),
  });
  expect(await newIssuer({ keys }).directory()).toEqual(directory);
  for (const signer of keys) {
    const pending = await pendingFor(signer);
    const response = await serve(post(pending.request));
    expect(response.headers.get('content-type')).toBe('application/private-token-response');
    expect(await pending.finalize(await response.arrayBuffer())).toHaveLength(2474);
  }
});

test('two keys with one truncated id are refused', () => {
  const [first, second] = clashingKeys();
  const other = SigningKey.fromSeed(seedOf(255));
  expect(() => newIssuer({ keys: [other, first] })).not.toThrow();
  expect(() => newIssuer({ keys: [other, first, second] })).toThrow(
    'options.keys[2] has the same truncated id as options.keys[1]',
  );
});

test.each(['/api/pp', '/api/pp/'])(
  'the base path %s may be on a request or not',
  async (basePath) => {
    const issuer = newIssuer({ basePath });
    for (const base of ['/api/pp', '']) {
      const directory = await (await issuer.fetch(at(base + DIRECTORY_PATH))).json();
      expect(directory['issuer-request-uri']).toBe('/api/pp/token-request');
      expect((await issuer.fetch(at(`${base}/token-request`, posting(request)))).status).toBe(200);
    }
    expect((await issuer.fetch(at(`/api${DIRECTORY_PATH}`))).status).toBe(404);
  },
);

test.each([
  ['another type', flipped(request, 1), /unsupported token type/],
  ['an unknown key', flipped(request, 2), /unknown key/],
  ['a first value outside the field', plusQ(request, 3), /outside the field/],
  ['a last value outside the field', plusQ(request, 72), /outside the field/],
  ['a trailing byte', Uint8Array.of(...request, 0), /must have 75 bytes/],
  ['a byte too few', request.subarray(0, 74), /must have 75 bytes/],
  ['no bytes', new Uint8Array(0), /must have 75 bytes/],
])('a request with %s gets 422, and does not reach the hook', async (_, bad, reason) => {
  const authorize = vi.fn(() => true);
  const issuer = newIssuer({ authorize });
  await expect(issuer.issue(bad)).rejects.toThrow(reason);
  await expect(issuer.issue(bad)).rejects.toMatchObject({ code: 'INVALID_TOKEN_REQUEST' });
  const response = await issuer.fetch(post(bad));
  expect([response.status, await response.text()]).toEqual([422, expect.stringMatching(reason)]);
  expect(authorize).not.toHaveBeenCalled();
});

const broken = () => new ReadableStream({ pull: (stream) => stream.error(new Error('reset')) });
const bytewise = () => ReadableStream.from(Array.from(request, (byte) => Uint8Array.of(byte)));

test.each([
  [200, () => post(request, { 'content-type': 'Application/Private-Token-Request ; a=b' })],
  [200, () => post(bytewise())],
  [200, () => Object.defineProperty(post(request), 'body', { value: undefined })],
  [200, () => at(DIRECTORY_PATH, { method: 'HEAD' })],
  [400, () => post(broken())],
  [400, () => Object.defineProperty(post(request), 'url', { value: 'http://a b/' })],
  [404, () => at('/')],
  [405, () => at('/token-request')],
  [405, () => at('/token-request', { method: 'OPTIONS' })],
  [405, () => at(DIRECTORY_PATH, posting(request))],
  [415, () => post(request, { 'content-type': `${REQUEST_TYPE}s` })],
  [415, () => at('/token-request', { method: 'POST', body: request })],
  [422, () => post(null)],
])('status %i, case %#', async (status, requestOf) => {
  const response = await newIssuer().fetch(requestOf());
  expect(response.status).toBe(status);
  expect(response.headers.has('allow')).toBe(status === 405);
  expect(response.headers.has('access-control-allow-origin')).toBe(false);
});

test('an endless body is not read on, whatever Content-Length says', async () => {
  let pulls = 0;
  const pull = (stream) => stream.enqueue(new Uint8Array(50).fill(++pulls));
  const endless = new ReadableStream({ pull }, { highWaterMark: 0 });
  const response = await newIssuer().fetch(post(endless, { 'content-length': '75' }));
  expect([response.status, pulls]).toEqual([422, 2]);
});

test('a body that stalls gets 408 after ten seconds', async () => {
  freezeTime();
  const pending = newIssuer().fetch(post(new ReadableStream()));
  await vi.advanceTimersByTimeAsync(10_000);
  expect((await pending).status).toBe(408);
});

test('an oversized body gets its 422 over HTTP', async () => {
  const { url } = await listen(() => newIssuer().fetch);
  const response = await fetch(`${url}/token-request`, posting(new Uint8Array(20_000)));
  expect(response.status).toBe(422);
});

test('any body gets 200 or 422', async () => {
  const issuer = newIssuer();
  const patched = fc.tuple(fc.nat(74), fc.nat(255)).map(([i, byte]) => request.with(i, byte));
  const statuses = new Set();
  const property = fc.asyncProperty(fc.oneof(patched, fc.uint8Array()), async (body) => {
    statuses.add((await issuer.fetch(post(body))).status);
  });
  await fc.assert(property, { seed: 9578, numRuns: 300 });
  expect([...statuses].sort()).toEqual([200, 422]);
});

test.each([
  [200, async ({ headers }) => headers.get('x-user') === 'member'],
  [403, () => false],
  [403, () => {}],
  [403, () => 'yes'],
  [500, ({ headers }) => JSON.parse(headers.get('x-user'))],
  [500, () => Promise.reject(new Error('member'))],
  [429, () => new Response(null, { status: 429 })],
])('the hook decides: %i, case %#', async (status, authorize) => {
  const log = silenceErrors();
  const response = await newIssuer({ authorize }).fetch(post(request, { 'x-user': 'member' }));
  expect(response.status).toBe(status);
  expect(await response.text()).not.toContain('member');
  const logged = [['zkdilithium: the authorize hook failed', expect.any(Error)]];
  expect(log.mock.calls).toEqual(status === 500 ? logged : []);
});

test('with no hook, fetch signs nothing and says what to write, and issue still signs', async () => {
  const issuer = newIssuer({ authorize: undefined });
  const batch = post(Uint8Array.of(0x40, 75, ...request), {
    'content-type': 'application/private-token-generic-batch-request',
  });
  for (const response of await Promise.all([post(request), batch].map(issuer.fetch))) {
    expect(response.status).toBe(403);
    expect(await response.text()).toMatch('write authorize: () => true');
  }
  expect(await issuer.issue(request)).toHaveLength(2340);
});

test.each([true, false])('a response that cannot be sent gives 500, with cors %s', async (cors) => {
  silenceErrors();
  const reused = new Response('no', { status: 429 });
  const issuer = newIssuer({ cors, authorize: () => reused });
  expect(await (await issuer.fetch(post(request))).text()).toBe('no');
  expect((await issuer.fetch(post(request))).status).toBe(500);
  const broken = newIssuer({ cors, authorize: () => Response.error() });
  expect((await broken.fetch(post(request))).status).toBe(500);
});

test('a destroyed key gives 503, and the others still sign', async () => {
  silenceErrors();
  const doomed = SigningKey.fromSeed(seedOf(1));
  const issuer = newIssuer({ keys: [doomed, otherKey] });
  doomed.destroy();
  await expect(issuer.issue(request)).rejects.toMatchObject({ code: 'KEY_DESTROYED' });
  const response = await issuer.fetch(post(request));
  expect([response.status, await response.text()]).toEqual([
    503,
    'the issuer cannot sign: KEY_DESTROYED\n',
  ]);
  expect((await issuer.fetch(post((await pendingFor(otherKey)).request))).status).toBe(200);
});

test('cors opens every answer to pages', async () => {
  const authorize = ({ headers }) =>
    headers.has('x-user') || Response.redirect('https://a.example');
  const issuer = newIssuer({ cors: true, authorize });
  const preflight = at('/token-request', { method: 'OPTIONS' });
  const requests = [preflight, at(DIRECTORY_PATH), post(request), post(request, { 'x-user': '' })];
  const responses = await Promise.all(requests.map(issuer.fetch));
  expect(responses.map(({ status }) => status)).toEqual([204, 200, 302, 200]);
  for (const { headers } of responses) expect(headers.get('access-control-allow-origin')).toBe('*');
  expect(responses[2].headers.get('access-control-expose-headers')).toMatch('retry-after');
  expect(responses[0].headers.get('access-control-allow-headers')).toBe('authorization, *');
  expect(await finalize(await responses[3].arrayBuffer())).toHaveLength(2474);
});

test.each([
  [{ name: 'user@issuer.example' }, /^options.name must be an ASCII host/],
  [{ keys: [] }, /^options.keys must not be empty/],
  [{ keys: [key.verifyingKey] }, /^options.keys\[0\] must be a SigningKey, not a VerifyingKey/],
  [{ tokenType: -1 }, /^options.tokenType must be an integer/],
  [{ authorize: true }, /^options.authorize must be a function/],
  [{ authorise: () => false }, /^options.authorise is not one of/],
  [{ cors: '*' }, /^options.cors must be a boolean/],
  ...['api', '//api', '/a b', '/a?b', '/a/../b', 'https://a.example/b'].map((basePath) => [
    { basePath },
    /^options.basePath must be a path/,
  ]),
])('bad options %# are refused', (options, message) => {
  expect(() => newIssuer(options)).toThrow(message);
});

test('bad arguments are named', async () => {
  await expect(newIssuer().issue('text')).rejects.toThrow(/^request must be a Uint8Array/);
  await expect(newIssuer().fetch({ headers: {} })).rejects.toThrow(/^request must be a Request/);
  await expect(newIssuer().issue(flipped(request, 0))).rejects.toMatchObject({
    code: 'INVALID_TOKEN_REQUEST',
  });
});
