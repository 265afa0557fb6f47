/** The client's rules around the proof: consent, the challenge, the token and the pass. */

import { describe, expect, test, vi } from 'vitest';
import { memoryWallet } from 'zkdilithium/privacy-pass/unlinkable';
import { padded } from './support.js';
import {
  ADULT,
  consentTo,
  enrolledWallet,
  freezeClocks,
  HOUR,
  MINUTE,
  newOrigin,
  outcomeOf,
  SHOP,
  STAND_IN,
  showVisit,
  world,
} from './unlinkable-support.js';

const REDEMPTION = ['POST shop 200', 'GET shop 200'];
const CHALLENGE = 'GET shop 401';
const failure = (code, message = '') => ({ code, message: expect.stringMatching(message) });

/** Has the shop answer everything with its challenge, in which `parameters` are replaced. */
async function rewriteChallenge({ origin, hosts }, parameters) {
  let { header } = await origin.challenge(ADULT);
  for (const [name, value] of Object.entries(parameters)) {
    header = `${header.replace(new RegExp(`, ${name}="[^"]*"`), '')}, ${name}="${value}"`;
  }
  hosts['shop.example'] = () =>
    new Response(null, { status: 401, headers: { 'www-authenticate': header } });
}

test('a visit is three requests, all to the origin', async () => {
  freezeClocks();
  const { visit, log } = world();
  for (const _ of [1, 2]) expect(await (await visit()).json()).toEqual({ country: 'NZ' });
  expect(log).toEqual([CHALLENGE, ...REDEMPTION, CHALLENGE, ...REDEMPTION]);
});

describe('a challenge', () => {
  const START = Date.UTC(2030, 0, 1) / 1000;
  const policy = (text) => padded(Buffer.from(text));
  test.each([
    [{ 'window-start': START + 3600 }, /but this clock says 2030-01-01T00:30/],
    [{ 'window-start': START - 3600 }, /for the 3600 seconds from 2029-12-31T23:00/],
    [{ 'window-start': START + 1 }, /window-start/],
    [{ 'window-start': 2 ** 53 }, /window-start/],
    [{ 'window-length': 2 * 86_400 }, /window-length/],
    [{ 'window-length': 0 }, /window-length/],
    [{ 'rate-limit': '1e3' }, /rate-limit/],
    [{ 'rate-limit': 261_984 }, /rate-limit/],
    [{ 'key-ids': padded(new Uint8Array(33)) }, /key-ids/],
    [{ 'key-ids': padded(new Uint8Array(160)) }, /key-ids/],
    [{ 'pass-lifetime': -1 }, /pass-lifetime/],
    [{ policy: '' }, /policy$/],
    [{ policy: policy('\u001b[2J') }, /policy$/],
    [{ policy: policy('{"show":["\\u001b[2J"]}') }, /policy$/],
    [{ policy: policy('{"audience":"bank.example"}') }, /policy$/],
  ])('with %j is refused before a token is sent', async (parameters, message) => {
    freezeClocks(1000 * START + 30 * MINUTE);
    const parties = world();
    await rewriteChallenge(parties, parameters);
    await expect(parties.visit()).rejects.toMatchObject(failure('INVALID_CHALLENGE', message));
    expect(parties.log).toEqual([CHALLENGE]);
  });

  test.each([
    [-5 * MINUTE - 1, false],
    [-5 * MINUTE, true],
    [HOUR + 5 * MINUTE - 1, true],
    [HOUR + 5 * MINUTE, false],
  ])('%i ms into its window by this clock is answered: %s', async (offset, answered) => {
    freezeClocks();
    const parties = world();
    await rewriteChallenge(parties, {});
    vi.setSystemTime(Date.now() + offset);
    expect(await parties.token().then(Boolean, () => false)).toBe(answered);
  });

  test('is answered once for each request, whatever follows', async () => {
    const parties = world();
    const route = parties.hosts['shop.example'];
    await rewriteChallenge(parties, {});
    const challenging = parties.hosts['shop.example'];
    expect((await parties.visit()).status).toBe(401);
    parties.hosts['shop.example'] = (request) =>
      (request.method === 'POST' ? route : challenging)(request);
    expect((await parties.visit()).status).toBe(401);
    const posts = parties.log.filter((line) => line.startsWith('POST shop'));
    expect(posts).toEqual(['POST shop 401', 'POST shop 200']);
  });

  test('of an unlisted issuer comes back, explained', async () => {
    const onUnanswered = vi.fn();
    const response = await world().visit({ issuers: ['other.example'], onUnanswered });
    expect(await outcomeOf(response)).toBe('401 missing');
    expect(onUnanswered).toHaveBeenCalledExactlyOnceWith('unknown-issuer', expect.any(String));
  });
});

describe('the token', () => {
  test("goes with the caller's headers and settings, but not its body, conditions or sign-in", async () => {
    const { visit, options } = world();
    const fetch = vi.fn(options.fetch);
    const headers = { 'x-gateway': 'key', 'content-encoding': 'gzip', 'if-match': '"a"' };
    Object.assign(headers, { cookie: 'session=alice' });
    const init = { headers: { ...headers, authorization: 'Bearer alice' }, credentials: 'include' };
    await visit({ fetch }, SHOP, { method: 'PUT', body: 'order', ...init });
    const [[post], [retry]] = fetch.mock.calls.slice(-2);
    expect(post).toMatchObject({ method: 'POST', credentials: 'omit', redirect: 'manual' });
    expect([...post.headers.keys()]).toEqual(['accept', 'content-type', 'x-gateway']);
    expect([retry.method, await retry.text()]).toEqual(['PUT', 'order']);
    expect(Object.fromEntries(retry.headers)).toMatchObject(headers);
  });

  test.each([
    [1, '200 {"country":"NZ"}', 2],
    [9, '503 busy', 3],
  ])('is sent again to an origin that is busy %i times', async (times, outcome, posts) => {
    freezeClocks();
    vi.useFakeTimers();
    const [present, { visit, hosts, log }] = [vi.fn(STAND_IN.present), world()];
    const route = hosts['shop.example'];
    let left = times;
    hosts['shop.example'] = (request) =>
      request.method === 'POST' && left-- > 0
        ? new Response('busy', { status: 503, headers: { 'retry-after': '1' } })
        : route(request);
    let response: Response | undefined;
    const pending = visit({ prover: { present } }).then((answer) => (response = answer));
    while (!response) await Promise.race([pending, vi.advanceTimersByTimeAsync(100)]);
    expect(await outcomeOf(response)).toBe(outcome);
    expect(log.filter((line) => line.startsWith('POST shop'))).toHaveLength(posts);
    expect(present).toHaveBeenCalledOnce();
  });

  const MISSED = 'must get POST requests too$';
  test.each([
    [404, MISSED],
    [405, MISSED],
    [200, MISSED],
    [307, MISSED],
    [403, 'status 403. Something in front of the guard refused the token'],
    [500, 'status 500. The origin has failed, or a proxy cannot reach it$'],
    [502, 'status 502. The origin has failed, or a proxy cannot reach it$'],
    [504, 'status 504. The origin has failed, or a proxy cannot reach it$'],
  ])('that gets %i is an error that names the likely cause', async (status, message) => {
    const { visit, hosts } = world();
    const route = hosts['shop.example'];
    hosts['shop.example'] = (request) =>
      request.method === 'GET' ? route(request) : new Response('', { status });
    await expect(visit()).rejects.toMatchObject(failure('REDEMPTION_FAILED', message));
  });
});

describe('a pass with a lifetime', () => {
  const route = { ...ADULT, passLifetime: 600 };
  const tokensIn = (log) => log.filter((line) => line === 'POST shop 200').length;

  test('is not used again without consent', async () => {
    const { visit, log } = world({ route });
    for (const _ of [1, 2]) await visit();
    expect(tokensIn(log)).toBe(2);
  });

  test('is used for as long as both sides allow, by its own wallet, until it is refused', async () => {
    freezeClocks();
    const allow = { 'shop.example': consentTo({ ...ADULT, passLifetime: 60 }) };
    const { visit, log, hosts } = world({ route, client: { allow } });
    const tokensAfter = async (...args) => {
      expect((await visit(...args)).status).toBe(200);
      return tokensIn(log);
    };
    expect([await tokensAfter(), await tokensAfter({}, `${SHOP}/other`)]).toEqual([1, 1]);
    expect(await tokensAfter({ wallet: enrolledWallet() })).toBe(2);
    vi.advanceTimersByTime(MINUTE);
    expect([await tokensAfter(), await tokensAfter()]).toEqual([3, 3]);
    hosts['shop.example'] = newOrigin().protect(showVisit, route);
    expect([await tokensAfter(), await tokensAfter()]).toEqual([4, 4]);
  });
});

test.each([
  [{ wallet: undefined }, /^options.wallet.update must be a function/],
  [{ wallet: memoryWallet }, /^options.wallet.update must be a function/],
  [{ allow: [ADULT] }, /^options.allow must be an object/],
  [{ allow: { [SHOP]: ADULT } }, /^each name in options.allow must be an ASCII host/],
  [{ allow: { 'shop.example': true } }, /^options.allow\['shop.example'\] must be an object/],
  [
    { allow: { 'shop.example': [{ limit: 0, window: 60, maxRevoked: 0 }] } },
    /^options.allow\['shop.example'\]\[0\].limit must/,
  ],
  [{ issuers: [{ name: 'issuer.example', pin: ['abc'] }] }, /pin\[0\] must be 32 bytes, or 64 hex/],
  [{ issuers: [{ name: 'issuer.example', pin: [] }] }, /pin must not be empty/],
  [{ prover: {} }, /^options.prover.present must be a function/],
  [{ tokenType: 1 }, /^options.tokenType is not one of/],
])('bad options %# are refused before any request', async (options, message) => {
  const { visit, log } = world();
  await expect(visit(options)).rejects.toThrow(message);
  expect(log).toEqual([]);
});
