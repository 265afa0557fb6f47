/** The origin's rules around the proof: its challenge, the order of checks, passes and bounds. */

import { once } from 'node:events';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { MAX_PRESENTATION_LENGTH } from 'zkdilithium/credentials';
import { memoryStore } from 'zkdilithium/privacy-pass';
import { nodeHandler } from 'zkdilithium/privacy-pass/node';
import { flipped, listenNode, padded, rawRequest, refused, seedOf } from './support.js';
import {
  ADULT,
  consentTo,
  enrolledWallet,
  freezeClocks,
  HOUR,
  key,
  keyOf,
  MEMBER,
  MINUTE,
  newOrigin,
  otherKey,
  outcomeOf,
  posting,
  SCHEMA,
  SECOND,
  SHOP,
  STAND_IN,
  showVisit,
  TOKEN_TYPE,
  world,
} from './unlinkable-support.js';

const VISIT = { ok: true, attributes: { country: 'NZ' } };
const MAX_TOKEN = 66 + MAX_PRESENTATION_LENGTH;

function sharedStore() {
  const ids = new Set();
  const spend = vi.fn((id) => !ids.has(id) && Boolean(ids.add(id)));
  return { store: { spend }, secret: seedOf(9) };
}

test('the challenge has the limit, the window, the keys and the policy, and is short', async () => {
  freezeClocks();
  vi.advanceTimersByTime(59 * MINUTE);
  const { challenge, header } = await newOrigin().challenge(ADULT);
  const policy =
    '{"show":["country"],"bounds":{"born":{"max":"today-18y"},"expires":{"min":"today"}}}';
  expect(header.split(', ')).toEqual([
    `PrivateToken challenge="${padded(challenge)}"`,
    'rate-limit="3"',
    'window-start="1893456000"',
    'window-length="3600"',
    `key-ids="${padded(key.info.id)}"`,
    `policy="${padded(Buffer.from(policy))}"`,
  ]);
  expect(header.length).toBeLessThan(400);
});

test('the proof is checked against the configured name, the window and plain dates', async () => {
  freezeClocks(Date.UTC(2028, 1, 29, 23, 30));
  const verify = vi.fn(STAND_IN.verify);
  const { hosts, token } = world({ origin: { name: 'Shop.Example:443', verify } });
  const request = posting(await token(), 'https://other.example', { host: 'other.example' });
  expect((await hosts['shop.example'](request)).status).toBe(200);
  expect(verify.mock.calls[0][2]).toEqual({
    audience: 'shop.example',
    oneOf: {},
    issuerName: 'issuer.example',
    nonce: expect.objectContaining({ length: 32 }),
    scope: new TextEncoder().encode(`window ${Date.UTC(2028, 1, 29, 23) / 1000} 3600`),
    limit: 3,
    show: ['country'],
    bounds: { born: { max: '2010-02-28' }, expires: { min: '2028-02-29' } },
  });
});

describe('the order of checks', () => {
  test('size, shape, key and challenge come before the proof, and that before the store', async () => {
    freezeClocks();
    const [verify, shared] = [vi.fn(STAND_IN.verify), sharedStore()];
    const { origin, token: makeToken } = world({ origin: { verify, ...shared } });
    const token = await makeToken();
    for (const [reason, bad] of [
      ['too-long', Buffer.concat([token], MAX_TOKEN + 1)],
      ['malformed', token.subarray(0, 66)],
      ['malformed', new Uint8Array(1)],
      ['malformed', token.subarray(0, 66 + 39_999)],
      ['malformed', flipped(token, 66)],
      ['wrong-type', flipped(token, 1)],
      ['unknown-challenge', flipped(token, 33)],
      ['unknown-key', flipped(token, 65)],
    ]) {
      expect(await origin.redeem(bad, ADULT)).toEqual(refused(reason));
    }
    expect(await origin.redeem('text', ADULT)).toMatchObject(refused('malformed'));
    expect(verify).not.toHaveBeenCalled();
    expect(await origin.redeem(flipped(token, 103), ADULT)).toEqual(refused('invalid-proof'));
    expect(shared.store.spend).not.toHaveBeenCalled();
    expect(await origin.redeem(token, ADULT)).toEqual(VISIT);
    // The window, 30 s to prove, and five minutes each for a slow peer and for the store's clock.
    const ttl = HOUR + 30 * SECOND + 10 * MINUTE;
    expect(shared.store.spend).toHaveBeenCalledExactlyOnceWith(
      expect.stringMatching(/^tag:.{48}$/),
      ttl,
    );
  });

  test('a tag that is purged while its replay is being checked is not accepted again', async () => {
    freezeClocks();
    let meanwhile = async () => {};
    const verify = (...args) => meanwhile().then(() => STAND_IN.verify(...args));
    const { origin, token: makeToken } = world({ origin: { verify } });
    const token = await makeToken();
    expect(await origin.redeem(token, ADULT)).toEqual(VISIT);
    vi.advanceTimersByTime(HOUR + 30 * SECOND - 1);
    expect(await origin.redeem(token, ADULT)).toEqual(refused('spent'));
    meanwhile = async () => {
      meanwhile = async () => {};
      vi.advanceTimersByTime(1);
      // This redemption drops the records of the last window.
      expect(await origin.redeem(await makeToken(), ADULT)).toEqual(VISIT);
    };
    expect(await origin.redeem(token, ADULT)).toEqual(refused('unknown-challenge'));
  });

  test.each([
    ['throws', () => Promise.reject(new Error('trap')), 'internal'],
    ['gives what is only truthy', async () => ({ ok: 1, tag: seedOf(1) }), 'invalid-proof'],
    ['gives no tag', async () => VISIT, 'invalid-proof'],
  ])('a verifier that %s lets nobody in, and frees its place', async (_, verify, reason) => {
    const { origin, token } = world({ origin: { verify, maxPending: 1 } });
    for (const _ of [1, 2]) {
      expect(await origin.redeem(await token(), ADULT)).toMatchObject(refused(reason));
    }
  });
});

test('routes share one quota, which the next window renews', async () => {
  freezeClocks();
  const allow = { 'shop.example': [ADULT, {}].map((each) => consentTo(each, { limit: 1 })) };
  const { origin, hosts, visit, options } = world({ origin: { limit: 1 }, client: { allow } });
  expect((await visit()).status).toBe(200);
  hosts['shop.example'] = origin.protect(showVisit);
  await options.wallet.update((text) => JSON.stringify({ ...JSON.parse(text), usage: [] }));
  expect(await outcomeOf(await visit())).toBe('429 spent');
  vi.advanceTimersByTime(HOUR);
  expect(await outcomeOf(await visit())).toBe('200 {}');
});

test.each([-300, 300])('origins whose clocks are %i s apart serve each other', async (skew) => {
  freezeClocks();
  const origin = { ...sharedStore(), window: 10 };
  const token = await world({ origin }).token();
  vi.setSystemTime(Date.now() + skew * SECOND);
  expect(await newOrigin(origin).redeem(token, ADULT)).toEqual(VISIT);
});

describe('a pass', () => {
  const bearing = (pass, url = SHOP) =>
    new Request(url, { headers: { authorization: `PrivateToken pass="${padded(pass)}"` } });
  async function withPass(options = {}) {
    freezeClocks();
    const { origin, hosts, token } = world(options);
    const route = hosts['shop.example'];
    const response = await route(posting(await token()));
    expect(response.headers.get('cache-control')).toBe('no-store');
    return { origin, route, pass: new Uint8Array(await response.arrayBuffer()) };
  }

  test('works once, at its own route alone, and only as it is', async () => {
    const shared = sharedStore();
    const { origin, route, pass } = await withPass({ origin: shared });
    const elsewhere = [
      route(bearing(pass, `${SHOP}/other`)),
      origin.protect(showVisit, { show: ['country'] })(bearing(pass)),
      origin.protect(showVisit, { ...ADULT, passLifetime: 60 })(bearing(pass)),
      ...[{ name: 'bank.example' }, { issuerName: 'other.example' }, { limit: 2 }].map((change) =>
        newOrigin({ ...shared, ...change }).protect(showVisit, ADULT)(bearing(pass)),
      ),
      ...Array.from(pass.keys(), (at) => route(bearing(flipped(pass, at)))),
      ...[1, 31, 32, pass.length - 1].map((end) => route(bearing(pass.subarray(0, end)))),
    ];
    for (const response of elsewhere)
      expect(await outcomeOf(await response)).toBe('401 invalid-pass');
    const peer = newOrigin(shared).protect(showVisit, ADULT);
    expect(await outcomeOf(await peer(bearing(pass, `${SHOP}/?query`)))).toBe(
      '200 {"country":"NZ"}',
    );
    expect(await outcomeOf(await route(bearing(pass)))).toBe('401 spent');
  });

  test('expires within two minutes, and with its key', async () => {
    const first = await withPass();
    first.origin.setKeys([otherKey.info]);
    expect(await outcomeOf(await first.route(bearing(first.pass)))).toBe('401 invalid-pass');
    const second = await withPass();
    vi.advanceTimersByTime(2 * MINUTE);
    expect(await outcomeOf(await second.route(bearing(second.pass)))).toBe('401 invalid-pass');
  });

  test('with a lifetime opens each path of its policy until then, and spends nothing', async () => {
    const shared = sharedStore();
    const { route, pass } = await withPass({
      origin: shared,
      route: { ...ADULT, passLifetime: 600 },
    });
    vi.advanceTimersByTime(10 * MINUTE - 1);
    for (const path of ['', '', '/other']) {
      expect((await route(bearing(pass, SHOP + path))).status).toBe(200);
    }
    expect(shared.store.spend).toHaveBeenCalledOnce();
    vi.advanceTimersByTime(1);
    expect(await outcomeOf(await route(bearing(pass)))).toBe('401 invalid-pass');
  });

  test('carries any text as it is', async () => {
    const country = '\ufeff"\\\r\n<b>Aotearoa 🥝\0';
    const { route, pass } = await withPass({
      issuer: { attributes: () => ({ ...MEMBER, country }) },
    });
    expect(await (await route(bearing(pass))).json()).toEqual({ country });
  });

  test('that would not fit a header is refused, with nothing spent', async () => {
    const [shared, country] = [sharedStore(), '\0'.repeat(1024)];
    const { visit } = world({
      origin: shared,
      issuer: { attributes: () => ({ ...MEMBER, country }) },
    });
    expect(await outcomeOf(await visit())).toBe('413 too-long');
    expect(shared.store.spend).not.toHaveBeenCalled();
  });

  test('is not made of any other header', async () => {
    const route = newOrigin().protect(showVisit);
    const text = fc.string({ unit: fc.constantFrom(...'PrivateToken pass=",A-_ ') });
    const property = fc.asyncProperty(
      fc.constantFrom('', 'PrivateToken pass='),
      text,
      async (...parts) => {
        const request = new Request(SHOP, { headers: { authorization: parts.join('') } });
        expect(await outcomeOf(await route(request))).toMatch(/^401 (missing|invalid-pass)$/);
      },
    );
    await fc.assert(property, { seed: 0x5a45, numRuns: 100 });
  });
});

test('keys change in place, and a route lists only those that fit its policy', async () => {
  freezeClocks();
  const { origin, token: makeToken } = world();
  const inFlight = await makeToken();
  const wider = keyOf(3, { ...SCHEMA, tier: 'integer' });
  origin.setKeys([wider.info, key.info]);
  expect(await origin.redeem(inFlight, ADULT)).toEqual(VISIT);
  const onRefusal = vi.fn();
  const route = origin.protect(showVisit, { show: ['tier'], onRefusal });
  const { headers } = await route(new Request(SHOP));
  expect(headers.get('www-authenticate')).toContain(`key-ids="${padded(wider.info.id)}"`);
  origin.setKeys([key.info]);
  expect(await outcomeOf(await route(new Request(SHOP)))).toBe('503 internal');
  expect(onRefusal.mock.lastCall[0].cause.message).toMatch('"tier", which the schema lacks');
});

describe('the work that an origin takes on', () => {
  test('is bounded, and a token that was turned away is still good', async () => {
    freezeClocks();
    const verify = vi.fn(STAND_IN.verify);
    const { hosts, token } = world({ origin: { verify, maxPending: 2, limit: 5 } });
    const route = hosts['shop.example'];
    const tokens = await Promise.all([1, 2, 3, 4, 5].map(() => token()));
    const answers = await Promise.all(tokens.map((each) => route(posting(each))));
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 503, 503, 503]);
    expect([await outcomeOf(answers[4]), answers[4].headers.get('retry-after')]).toEqual([
      '503 busy',
      '1',
    ]);
    expect(verify).toHaveBeenCalledTimes(2);
    expect((await route(posting(tokens[4]))).status).toBe(200);
  });

  function endless(size) {
    const body = { pulls: 0, stream: undefined };
    const pull = (stream) => stream.enqueue(new Uint8Array(size).fill(++body.pulls));
    body.stream = new ReadableStream({ pull }, { highWaterMark: 0 });
    return body;
  }

  test.each([
    [{ 'content-length': `${MAX_TOKEN + 1}` }, 0],
    [{ 'content-length': '100' }, 2],
    [{}, 2],
  ])('an oversized body with %j is refused after %i reads', async (headers, pulls) => {
    const body = endless(65_536);
    const response = await newOrigin().protect(showVisit)(posting(body.stream, SHOP, headers));
    expect([await outcomeOf(response), body.pulls]).toEqual(['413 too-long', pulls]);
  });

  test('junk takes no place, and copies of a token take one', async () => {
    freezeClocks();
    const verify = vi.fn(STAND_IN.verify);
    const { hosts, token } = world({ origin: { verify, maxPending: 16 } });
    const [copied, honest] = [await token(), await token()];
    const bodies = [
      ...Array(128).fill(honest.subarray(0, 67)),
      ...[1, 33, 65, 66].flatMap((at) => Array(4).fill(flipped(honest, at))),
      ...Array(4).fill(copied),
      honest,
    ];
    const answers = await Promise.all(bodies.map((body) => hosts['shop.example'](posting(body))));
    const statuses = answers.map(({ status }) => status);
    expect(statuses).toEqual([...Array(144).fill(401), 200, 429, 429, 429, 200]);
    expect(verify).toHaveBeenCalledTimes(2);
  });

  test('the slowest of 128 stalled uploads gives way, and the rest give their room back', async () => {
    const { hosts, token } = world();
    const [route, tokens] = [hosts['shop.example'], [await token(), await token()]];
    vi.useFakeTimers({ toFake: ['setTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const start = (stream) => stream.enqueue(new Uint8Array(MAX_TOKEN - 1));
    for (const honest of tokens) {
      const stalled = Array.from({ length: 128 }, () =>
        route(posting(new ReadableStream({ start }))),
      );
      await vi.advanceTimersByTimeAsync(1);
      const answer = route(posting(honest));
      await vi.advanceTimersByTimeAsync(10_000);
      expect((await answer).status).toBe(200);
      const outcomes = await Promise.all(stalled.map(async (each) => outcomeOf(await each)));
      expect(outcomes).toEqual(['503 busy', ...Array(127).fill('408 too-slow')]);
    }
  });

  test('over a socket, a slow body gets 408 and a truncated one frees its place', async () => {
    const reasons = new EventTarget();
    const onRefusal = ({ reason }) => reasons.dispatchEvent(new Event(reason));
    const listenerOf = (bodyTimeout) => () =>
      nodeHandler(newOrigin({ bodyTimeout }).protect(showVisit, { onRefusal }));
    const head = `POST / HTTP/1.1\r\nhost: a\r\ncontent-type: ${TOKEN_TYPE}\r\ncontent-length: 9999`;
    const slow = rawRequest((await listenNode(listenerOf(20))).host, head);
    expect(await slow.answer).toMatch(/^HTTP\/1.1 408 .*connection: close/is);
    const truncated = rawRequest((await listenNode(listenerOf(300_000))).host, head);
    const refusal = once(reasons, 'malformed');
    truncated.socket.end(new Uint8Array(5000));
    await refusal;
    expect(await truncated.answer).not.toMatch('200 OK');
  });

  test('a full memory refuses new tags, and forgets none', async () => {
    freezeClocks();
    const { origin, token } = world({
      origin: { store: memoryStore({ capacity: 1 }), limit: 1 },
    });
    const [wallet, first] = [enrolledWallet(), await token()];
    expect(await origin.redeem(first, ADULT)).toEqual(VISIT);
    expect(await origin.redeem(await token({ wallet }), ADULT)).toMatchObject(
      refused('store-full'),
    );
    expect(await origin.redeem(first, ADULT)).toEqual(refused('spent'));
    vi.advanceTimersByTime(HOUR + 30 * SECOND);
    expect(await origin.redeem(await token({ wallet: enrolledWallet() }), ADULT)).toEqual(VISIT);
  });
});

test.each([
  [{ keys: [key] }, /^options.keys\[0\] must be an IssuerInfo, not a CredentialIssuer/],
  [{ keys: [key.info.toBytes()] }, /^options.keys\[0\] must be an IssuerInfo.*fromBytes/],
  [{ keys: Array(5).fill(key.info) }, /^options.keys may have 4 keys, not 5/],
  [{ limit: undefined }, /^options.limit must be a number/],
  [{ limit: 261_984 }, /^options.limit must be an integer from 1 to 261983/],
  [{ window: 86_401 }, /^options.window must be an integer from 1 to 86400/],
  [{ verify: {} }, /^options.verify must be a function/],
  [{ maxPending: 0 }, /^options.maxPending must be an integer/],
  [{ bodyTimeout: '10s' }, /^options.bodyTimeout must be a number/],
  [{ store: undefined }, /^options.store is required: write store: sqliteStore\(db\)/],
  [{ capacity: 9 }, /write store: memoryStore\({ capacity }\)/],
  [{ show: ['country'] }, /^options.show is not one of/],
])('bad options %# are refused', (options, message) => {
  expect(() => newOrigin(options)).toThrow(message);
});

test.each([
  [{ show: 'country' }, /^options.show must be an array/],
  [{ show: ['county'] }, /"county", which the schema lacks/],
  [{ bounds: { country: { min: 1 } } }, /bounds a text attribute/],
  [{ bounds: { born: { max: 18 } } }, /born.max must be a string of the form YYYY-MM-DD/],
  [{ bounds: { born: { max: new Date() } } }, /born.max must be a string.*not a Date/],
  [{ bounds: { born: { max: '2026-02-30' } } }, /born.max must be a real date/],
  [{ bounds: { born: { max: 'today - 18 years' } } }, /born.max must be today, or that with/],
  [{ bounds: { born: { min: 'today', max: 'today-1d' } } }, /born has a min above its max/],
  [{ bounds: { born: {} } }, /born needs a min or a max/],
  [{ bounds: { born: { before: 'today' } } }, /born.before is not one of/],
  [{ bounds: Object.create(ADULT.bounds) }, /^options.bounds must be a plain object/],
  [{ show: ['born'], bounds: ADULT.bounds }, /^options.show and options.bounds both name "born"/],
  [{ passLifetime: 86_401 }, /^options.passLifetime must be an integer/],
  [{ limit: 5 }, /^options.limit is not one of/],
])('a bad policy %# is refused when the route is made', (policy, message) => {
  expect(() => newOrigin().protect(showVisit, policy)).toThrow(message);
});
