import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { encodeTokenChallenge, encodeWwwAuthenticate } from 'zkdilithium/privacy-pass';
import { fetchWithToken } from 'zkdilithium/privacy-pass/linkable';
import { utf8 } from '../support/vectors.js';
import {
  DIRECTORY_PATH,
  guarded,
  key,
  listen,
  newIssuer,
  newOrigin,
  otherKey,
  padded,
} from './support.js';

const summary = ({ seen }) => seen.map(({ method, path, status }) => `${method} ${path} ${status}`);
const redirect = (status, location) => new Response(null, { status, headers: { location } });

/** An issuer and an origin on loopback. A detour may answer a request in place of either. */
async function deploy({ issuerOptions, originOptions, issuerDetour, originDetour } = {}) {
  const via = (detour, handler) => async (request) => (await detour?.(request)) ?? handler(request);
  const issuer = await listen(() => via(issuerDetour, newIssuer(issuerOptions).fetch));
  const origin = await listen((name) =>
    via(originDetour, guarded(newOrigin({ name, ...originOptions }))),
  );
  const options = { issuers: [{ name: 'issuer.example', url: issuer.url }], onUnanswered: vi.fn() };
  const get = (init, path = '/') => fetchWithToken(origin.url + path, init, options);
  return { issuer, origin, options, get };
}

describe('over HTTP', () => {
  test('401, issuance, retry and 200; a replay gets 401', async () => {
    const { issuer, origin, get } = await deploy();
    expect((await get()).status).toBe(200);
    expect(summary(origin)).toEqual(['GET / 401', 'GET / 200']);
    expect(summary(issuer)).toEqual([`GET ${DIRECTORY_PATH} 200`, 'POST /token-request 200']);
    const { authorization } = origin.seen[1].headers;
    const replay = await fetch(origin.url, { headers: { authorization } });
    expect([replay.status, await replay.text()]).toEqual([401, 'spent']);
  });

  const stream = () => ({ body: ReadableStream.from(['he', 'llo'].map(utf8)), duplex: 'half' });
  const { signal } = new AbortController();
  test.each([
    ['a string', (url) => [new URL(url), { method: 'POST', body: 'hello' }]],
    ['a stream', (url) => [url, { method: 'PUT', ...stream() }]],
    ['a stream with a signal', (url) => [url, { method: 'PUT', signal, ...stream() }]],
    ['a Request', (url) => [new Request(url, { method: 'POST', ...stream() }), undefined]],
    ['an override', (url) => [new Request(url), { method: 'POST', body: new Blob(['hello']) }]],
  ])('the retry repeats a body given as %s', async (_, argumentsFor) => {
    const { origin, options } = await deploy();
    const response = await fetchWithToken(...argumentsFor(origin.url), options);
    expect([response.status, await response.text()]).toEqual([200, 'hello']);
  });

  test('a form keeps its boundary, and bytes are those of the call', async () => {
    const { origin, get } = await deploy();
    const form = new FormData();
    form.set('field', 'value');
    const { body } = await get({ method: 'POST', body: form });
    const echoed = await new Response(body, { headers: origin.seen[1].headers }).formData();
    expect(echoed.get('field')).toBe('value');

    const bytes = utf8('hello');
    const pending = get({ method: 'POST', body: bytes });
    bytes.fill(0);
    expect(await (await pending).text()).toBe('hello');
    expect(origin.seen.at(-1).headers).not.toHaveProperty('content-type');
  });

  test('a body survives where the global Blob is foreign, as under jsdom', async () => {
    const { get } = await deploy();
    vi.stubGlobal('Blob', class {});
    onTestFinished(() => void vi.unstubAllGlobals());
    expect(await (await get({ method: 'POST', body: 'hello' })).text()).toBe('hello');
  });

  test("neither server gets the other's credentials", async () => {
    const { issuer, origin, options, get } = await deploy();
    options.issuers[0].headers = { authorization: 'Bearer for-issuer' };
    const headers = { authorization: 'Basic for-origin', cookie: 'for-origin', a: 'for-origin' };
    const referrer = `${origin.url}/for-origin`;
    expect((await get({ headers, referrer }, '/for-origin')).status).toBe(200);
    expect(JSON.stringify(issuer.seen)).not.toMatch(`for-origin`);
    expect(JSON.stringify(issuer.seen)).not.toMatch(origin.host);
    expect(JSON.stringify(origin.seen)).not.toMatch('for-issuer');
    expect(issuer.seen[1].headers.authorization).toBe('Bearer for-issuer');
    expect(origin.seen[0].headers).toMatchObject({ ...headers, referer: referrer });
    expect(origin.seen[1].headers).toMatchObject({ cookie: 'for-origin', referer: referrer });
  });

  test('a refused token is not followed by another', async () => {
    const originOptions = { keys: [otherKey.verifyingKey], includeKey: false };
    const { origin, get } = await deploy({ originOptions });
    expect(await (await get()).text()).toBe('unknown-key');
    expect(summary(origin)).toEqual(['GET / 401', 'GET / 401']);
  });

  test.each([
    ['no key in the challenge', {}, { includeKey: false }],
    ["the issuer's second key", { keys: [otherKey, key] }, {}],
    ["the issuer's name in another spelling", {}, { issuerName: 'ISSUER.example:443' }],
  ])('it works with %s', async (_, issuerOptions, originOptions) => {
    expect((await (await deploy({ issuerOptions, originOptions })).get()).status).toBe(200);
  });

  test('another token type is answered only on request', async () => {
    const type = { tokenType: 0xf00d };
    const { origin, options, get } = await deploy({ issuerOptions: type, originOptions: type });
    expect((await get()).status).toBe(401);
    expect((await fetchWithToken(origin.url, {}, { ...options, ...type })).status).toBe(200);
  });

  const challenging = (status, header) => () =>
    new Response('missing', { status, headers: { 'www-authenticate': header } });
  test.each([
    ['an unlisted issuer', { originOptions: { issuerName: 'other.example' } }, 'unknown-issuer'],
    ['another token type', { originOptions: { tokenType: 2 } }, 'wrong-type'],
    ['another scheme', { originDetour: challenging(401, 'Basic realm="a"') }, 'no-challenge'],
    [
      'a broken challenge',
      { originDetour: challenging(401, 'PrivateToken challenge="WkQA"') },
      'no-challenge',
    ],
    [
      'no challenge',
      { originDetour: () => new Response('missing', { status: 401 }) },
      'no-challenge',
    ],
    [
      'another status',
      { originDetour: async () => challenging(403, (await newOrigin().challenge()).header)() },
      undefined,
    ],
  ])('an answer with %s comes back unread, and a 401 is explained', async (_, setup, reason) => {
    const { issuer, origin, options, get } = await deploy(setup);
    expect(await (await get()).text()).toBe('missing');
    expect(issuer.seen).toEqual([]);
    const explained = reason ? [[reason, expect.stringContaining(origin.host)]] : [];
    expect(options.onUnanswered.mock.calls).toEqual(explained);
  });

  test('a challenge for another origin is an error, and reaches no issuer', async () => {
    const { issuer, origin, get } = await deploy({ originOptions: { name: 'bank.example' } });
    await expect(get()).rejects.toMatchObject({
      code: 'INVALID_CHALLENGE',
      message: `the challenge is for bank.example, but it came from ${origin.host}`,
    });
    expect(issuer.seen).toEqual([]);
  });
});

describe('a redirect', () => {
  const moved = (status, location) => (request) =>
    request.url.endsWith('/old') ? redirect(status, location) : undefined;

  test('within the origin has the token sent to where it led', async () => {
    const { origin, get } = await deploy({ originDetour: moved(302, '/new') });
    await get({ headers: { a: 'kept' } }, '/old');
    expect(summary(origin)).toEqual(['GET /old 302', 'GET /new 401', 'GET /new 200']);
    expect(origin.seen[2].headers.a).toBe('kept');
  });

  test('of a POST does not have it repeated', async () => {
    const { origin, get } = await deploy({ originDetour: moved(303, '/new') });
    await get({ method: 'POST', body: 'pay' }, '/old');
    expect(summary(origin)).toEqual(['POST /old 303', 'GET /new 401']);
  });

  test.each([307, 308])('by %i keeps the body, before a token and after one', async (status) => {
    const open = await listen(() => async (request) => new Response(await request.text()));
    const originDetour = ({ url, headers }) =>
      url.endsWith('/old') || headers.has('authorization') ? redirect(status, open.url) : undefined;
    const { get } = await deploy({ originDetour });
    for (const path of ['/old', '/']) {
      expect(await (await get({ method: 'POST', body: 'hello' }, path)).text()).toBe('hello');
    }
  });

  /** An origin that spends a token, and then redirects from `/n` to `/n−1`, down to `/0`. */
  async function countdown(status) {
    const { options } = await deploy();
    const origin = await listen((name) => {
      const handler = guarded(newOrigin({ name }));
      return async (request) => {
        const [response, n] = [await handler(request), Number(request.url.at(-1))];
        return response.ok && n > 0 ? redirect(status, `/${n - 1}`) : response;
      };
    });
    return { origin, get: (n, init) => fetchWithToken(`${origin.url}/${n}`, init, options) };
  }

  test('after a redemption earns a new token, up to three in all', async () => {
    const { origin, get } = await countdown(301);
    expect((await get(1)).status).toBe(200);
    expect(summary(origin)).toEqual(['GET /1 401', 'GET /1 301', 'GET /0 401', 'GET /0 200']);
    expect((await get(2)).status).toBe(200);
    expect(await get(3)).toMatchObject({ status: 401, url: `${origin.url}/0` });
  });

  test('after the redemption of a POST comes back marked as one', async () => {
    const { origin, get } = await countdown(303);
    const response = await get(1, { method: 'POST', body: 'pay' });
    expect(response).toMatchObject({ status: 401, redirected: true });
    expect(summary(origin)).toEqual(['POST /1 401', 'POST /1 303', 'GET /0 401']);
  });

  test('to another origin earns no token', async () => {
    const target = await listen((name) => guarded(newOrigin({ name })));
    const { issuer, options, get } = await deploy({ originDetour: moved(302, target.url) });
    expect((await get({}, '/old')).status).toBe(401);
    expect(options.onUnanswered).toHaveBeenCalledExactlyOnceWith('redirected', expect.any(String));
    expect(issuer.seen).toEqual([]);
  });

  test('of the retry does not carry the token away', async () => {
    const target = await listen(() => () => new Response());
    const originDetour = ({ headers }) =>
      headers.has('authorization') ? redirect(307, target.url) : undefined;
    await (await deploy({ originDetour })).get();
    expect(target.seen.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });
});

describe('an issuer', () => {
  const on = (method, respond) => (request) => (request.method === method ? respond() : undefined);
  const listing = (changes) =>
    on('GET', async () => Response.json({ ...(await newIssuer().directory()), ...changes }));
  const signing = (length, type = 'application/private-token-response') =>
    on('POST', () => new Response(new Uint8Array(length), { headers: { 'content-type': type } }));

  test.each([
    [/does not list the challenge's key/, { issuerOptions: { keys: [otherKey] } }],
    [/status 403/, { issuerOptions: { authorize: () => false } }],
    [/JSON/, { issuerDetour: () => new Response('<html>') }],
    [/lacks issuer-request-uri/, { issuerDetour: () => Response.json(null) }],
    [/more than 2097152 bytes/, { issuerDetour: listing({ filler: ' '.repeat(2 ** 21) }) }],
    [/is not application\/private-token-response/, { issuerDetour: signing(2340, 'text/html') }],
    [/more than 2340 bytes/, { issuerDetour: signing(2341) }],
    [/must have 2340 bytes/, { issuerDetour: signing(2339) }],
    [/does not verify/, { issuerDetour: signing(2340) }],
  ])('fails with %s', async (message, setup) => {
    const { origin, get } = await deploy(setup);
    await expect(get()).rejects.toMatchObject({
      code: 'ISSUANCE_FAILED',
      message: expect.stringMatching(message),
    });
    expect(summary(origin)).toEqual(['GET / 401']);
  });

  const junk = '\u001b[2J\u0007\r\n\u202e\u2028\u0085';
  test.each([
    ['its directory', on('GET', () => new Response(junk))],
    ['its request URL', listing({ 'issuer-request-uri': `http://[${junk}` })],
    ['a refusal', on('GET', () => new Response(`a${junk}b`, { status: 500 }))],
  ])('gets no control character into an error by %s', async (_, issuerDetour) => {
    const { code, message, cause } = await (await deploy({ issuerDetour })).get().catch((e) => e);
    expect(code).toBe('ISSUANCE_FAILED');
    expect(message + cause.message).toMatch(/^[ -~]+$/);
  });

  test.each([
    ['a short text', 'try\r\nlater\n', 'text/plain', ': try later'],
    ['a long text', 'x'.repeat(201), 'text/plain', ''],
    ['a page', '<p>try later', 'text/html', ''],
    ['nothing', '', 'text/plain', ''],
  ])('that refuses with %s shows its status and headers', async (_, body, type, quoted) => {
    const headers = { 'retry-after': '60', 'content-type': type };
    const authorize = () => new Response(body, { status: 429, headers });
    const { get } = await deploy({ issuerOptions: { authorize } });
    const { message, cause } = await get().catch((error) => error);
    expect(message).toBe(`no token from issuer.example: it answered with status 429${quoted}`);
    expect([cause.status, cause.headers.get('retry-after')]).toEqual([429, '60']);
  });

  test.each([
    ['its directory', (url) => listing({ 'issuer-request-uri': url })],
    ['a redirect of the directory', (url) => on('GET', () => redirect(302, url))],
    ['a redirect of the request', (url) => on('POST', () => redirect(307, url))],
  ])('cannot send the client elsewhere by %s', async (_, detourTo) => {
    const elsewhere = await listen(() => newIssuer().fetch);
    const { get } = await deploy({ issuerDetour: detourTo(`${elsewhere.url}/token-request`) });
    await expect(get()).rejects.toMatchObject({ code: 'ISSUANCE_FAILED' });
    expect(elsewhere.seen).toEqual([]);
  });

  test('may list junk, other types and keys that are not yet due', async () => {
    const entry = ({ verifyingKey }, more) => ({
      'token-type': 0x5a44,
      'token-key': padded(verifyingKey.toBytes()),
      ...more,
    });
    const entries = [
      null,
      entry(otherKey, { 'token-key': 'AAAA' }),
      entry(otherKey, { 'token-type': 2 }),
      entry(otherKey, { 'not-before': Date.now() / 1000 + 3600 }),
      entry(key, { 'not-before': 1 }),
    ];
    const issuerDetour = listing({ 'token-keys': entries });
    const { get } = await deploy({ issuerDetour, originOptions: { includeKey: false } });
    expect((await get()).status).toBe(200);
  });
});

describe('an abort', () => {
  const reason = new Error('enough');

  test.each([1, 2, 3, 4])('during request %i of 4 rejects with its reason', async (step) => {
    for (const inRequest of [false, true]) {
      const controller = new AbortController();
      let count = 0;
      const detour = () => {
        if (++count < step) return undefined;
        controller.abort(reason);
        return new Promise(() => {});
      };
      const { origin, options } = await deploy({ issuerDetour: detour, originDetour: detour });
      const init = { signal: controller.signal };
      const args = inRequest ? [new Request(origin.url, init), {}] : [origin.url, init];
      await expect(fetchWithToken(...args, options)).rejects.toBe(reason);
      expect(count).toBe(step);
    }
  });

  test('ends the wait for a stalled body, and cancels it', async () => {
    const { origin, get } = await deploy();
    const controller = new AbortController();
    const cancel = vi.fn();
    const body = new ReadableStream({ cancel });
    const pending = get({ method: 'POST', body, duplex: 'half', signal: controller.signal });
    controller.abort(reason);
    await expect(pending).rejects.toBe(reason);
    await vi.waitFor(() => expect(cancel).toHaveBeenCalled(), { timeout: 60_000 });
    expect(origin.seen).toEqual([]);
  });
});

describe('with a fetch of its own', () => {
  /** Answers the challenges in `header`, and lists the calls. */
  async function calls(url, header, init?, issuer = 'issuer.example') {
    const fetch = vi.fn((request) =>
      request.url.startsWith('https://issuer.example/')
        ? newIssuer().fetch(request)
        : new Response(null, { status: 401, headers: { 'www-authenticate': header } }),
    );
    await fetchWithToken(url, init, { issuers: [issuer], fetch });
    return fetch.mock.calls;
  }
  const offer = (originInfo, issuerName = 'issuer.example') => {
    const fields = { tokenType: 0x5a44, redemptionContext: new Uint8Array(0) };
    const challenge = encodeTokenChallenge({ ...fields, issuerName, originInfo });
    return encodeWwwAuthenticate([{ challenge }]);
  };

  test.each([
    ['https://a.example', []],
    ['https://a.example', ['b.example', 'A.Example']],
    ['https://a.example', ['a.example:443']],
    ['http://a.example', ['a.example:80']],
    ['https://[::1]:8443', ['[::1]:8443']],
  ])('%s may ask for %j', async (url, names) => {
    expect(await calls(url, offer(names))).toHaveLength(4);
  });

  test.each([
    ['https://a.example:8443', 'a.example'],
    ['http://a.example', 'a.example'],
    ['https://a.example', 'a.example:4430'],
    ['https://sub.a.example', 'a.example'],
  ])('%s may not ask for %s', async (url, name) => {
    await expect(calls(url, offer([name]))).rejects.toMatchObject({ code: 'INVALID_CHALLENGE' });
  });

  test('the usable challenge is found among others, up to the limit', async () => {
    const header = [
      'Negotiate abc==',
      'PrivateToken challenge="AqpqdW5r", token-key="anVuaw=="',
      offer([], 'other.example'),
      offer(['b.example']),
      offer(['a.example']),
    ].join(', ');
    expect(await calls('https://a.example', header.padEnd(65_536, ','))).toHaveLength(4);
    expect(await calls('https://a.example', header.padEnd(65_537, ','))).toHaveLength(1);
  });

  test("the caller's settings go to the origin alone", async () => {
    const init = { credentials: 'include', proxy: 'a platform option' };
    const seen = (await calls('https://a.example', offer([]), init)).map(
      ([request, { proxy }]) => `${request.credentials}, ${proxy}`,
    );
    const [toOrigin, toIssuer] = ['include, a platform option', 'omit, undefined'];
    expect(seen).toEqual([toOrigin, toIssuer, toIssuer, toOrigin]);
  });

  const name = 'issuer.example';
  test('cookies that were asked for go with the token request alone', async () => {
    const sent = await calls('https://a.example', offer([]), {}, { name, credentials: 'include' });
    const modes = sent.map(([{ credentials }]) => credentials);
    expect(modes).toEqual(['omit', 'omit', 'include', 'omit']);
  });

  test.each([
    [{ issuers: undefined }, /^options.issuers must be an array/],
    [{ issuers: [] }, /^options.issuers must not be empty/],
    [{ issuers: [`https://${name}`] }, /^options.issuers\[0\] must be an ASCII host/],
    [{ issuers: [`${name}:65536`] }, /^options.issuers\[0\] must be an ASCII host/],
    [{ issuers: [{ name, url: name }] }, /^options.issuers\[0\].url must be an http/],
    [{ issuers: [{ name, url: `https://${name}/a?b` }] }, /^options.issuers\[0\].url must be/],
    [{ issuers: [{ name, url: `https://a@${name}` }] }, /^options.issuers\[0\].url must be/],
    [{ issuers: [{ name, credentials: true }] }, /^options.issuers\[0\].credentials must be/],
    [{ onUnanswered: true }, /^options.onUnanswered must be a function/],
    [{ issuers: [{ name, headers: { a: 'b\nc' } }] }, /^options.issuers\[0\].headers must hold/],
    [{ issuers: [{ name, key }] }, /^options.issuers\[0\].key is not one of/],
    [{ fetch: 'fetch' }, /^options.fetch must be a function/],
  ])('bad options %# are refused before any request', async (changes, message) => {
    const fetch = vi.fn();
    const options = { issuers: [name], fetch, ...changes };
    await expect(fetchWithToken('https://a.example', {}, options)).rejects.toThrow(message);
    expect(fetch).not.toHaveBeenCalled();
  });
});
