/** The client's rules around the proof: consent, the scope, the quota, and its credential. */

import { describe, expect, test, vi } from 'vitest';
import { memoryWallet, obtainCredential } from 'zkdilithium/privacy-pass/unlinkable';
import { toHex } from '../support/vectors.js';
import { padded } from './support.js';
import {
  ADULT,
  freezeClocks,
  HOUR,
  key,
  keyOf,
  MEMBER,
  MINUTE,
  newIssuer,
  newOrigin,
  otherKey,
  outcomeOf,
  SECOND,
  SHOP,
  STAND_IN,
  showVisit,
  textIn,
  world,
} from './unlinkable-support.js';

const ISSUANCE = ['GET issuer 200', 'POST issuer 200'];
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

test('the first visit asks the issuer, and later ones do not', async () => {
  freezeClocks();
  const { visit, log } = world();
  for (const _ of [1, 2]) expect(await (await visit()).json()).toEqual({ country: 'NZ' });
  expect(log).toEqual([CHALLENGE, ...ISSUANCE, ...REDEMPTION, CHALLENGE, ...REDEMPTION]);
});

describe('consent', () => {
  const born = (max) => ({ ...ADULT, bounds: { ...ADULT.bounds, born: { max } } });
  test.each([
    ['nothing, by default', undefined, {}],
    ['another origin', { 'bank.example': ADULT, 'shop.example:8443': ADULT }, ADULT],
    ['fewer attributes', { 'shop.example': { bounds: ADULT.bounds } }, ADULT],
    ['a tighter bound', { 'shop.example': born('today-21y') }, ADULT],
    ['a looser bound', { 'shop.example': born('today-16y') }, ADULT],
    ['the same bound as a plain date', { 'shop.example': born('2012-01-01') }, ADULT],
    ['more bounds', { 'shop.example': ADULT }, { bounds: { born: ADULT.bounds.born } }],
    [
      'the parts of a policy',
      { 'shop.example': [{ show: ADULT.show }, { bounds: ADULT.bounds }] },
      ADULT,
    ],
    ['another limit', { 'shop.example': { ...ADULT, limit: 4 } }, ADULT],
    ['another window', { 'shop.example': { ...ADULT, window: 60 } }, ADULT],
  ])('to %s has the challenge refused, with the wallet unread', async (_, allow, route) => {
    freezeClocks();
    const wallet = { update: vi.fn() };
    const { visit, log } = world({ route, client: { allow, wallet } });
    const message = `^options.allow\\['shop.example'\\] does not allow what it asks for: {"show"`;
    await expect(visit()).rejects.toMatchObject(failure('POLICY_NOT_ALLOWED', message));
    expect(log).toEqual([CHALLENGE]);
    expect(wallet.update).not.toHaveBeenCalled();
  });

  const { born: age, expires } = ADULT.bounds;
  test.each([
    [{ 'Shop.Example:443': { show: ['country'], bounds: { expires, born: age } } }, ADULT],
    [{ 'shop.example': [{}, { ...ADULT, limit: 3, window: 3600 }] }, ADULT],
    [{ 'shop.example': ADULT }, { bounds: ADULT.bounds }],
    [{ 'shop.example': {} }, {}],
  ])('%j covers %j', async (allow, route) => {
    expect((await world({ route, client: { allow } }).visit()).status).toBe(200);
  });

  test.each([
    [Date.UTC(2030, 0, 1), 'today-1d', '2029-12-31'],
    [Date.UTC(2030, 0, 31, 23, 59), 'today+30d', '2030-03-02'],
    [Date.UTC(2032, 1, 29), 'today-4y', '2028-02-29'],
    [Date.UTC(2032, 1, 29), 'today+1y', '2033-02-28'],
  ])('at %i the client works out %s as %s', async (now, max, date) => {
    freezeClocks(now);
    const [route, present] = [{ bounds: { born: { max } } }, vi.fn(STAND_IN.present)];
    await world({
      route,
      client: { allow: { 'shop.example': route }, prover: { present } },
    }).visit();
    expect(present.mock.calls[0][1].bounds).toEqual({ born: { max: date } });
  });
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
  ])('with %j is refused before the issuer is asked', async (parameters, message) => {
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

  test.each([{ limit: 4 }, { window: 60 }])(
    'may change to %j only after the window',
    async (change) => {
      freezeClocks();
      const { visit, hosts } = world();
      await visit();
      hosts['shop.example'] = newOrigin(change).protect(showVisit, ADULT);
      vi.advanceTimersByTime(HOUR - 1);
      const message = '3 in 3600 seconds holds until 2030-01-01T01:00';
      await expect(visit()).rejects.toMatchObject(failure('INVALID_CHALLENGE', message));
      vi.advanceTimersByTime(1);
      expect((await visit()).status).toBe(200);
    },
  );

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

describe('the quota', () => {
  test('has each counter drawn once, in no set order, and then says when it renews', async () => {
    freezeClocks();
    const present = vi.fn(STAND_IN.present);
    const { visit, log, options } = world({
      origin: { limit: 20 },
      client: { prover: { present } },
    });
    const outcomes = await Promise.allSettled(Array.from({ length: 22 }, () => visit()));
    expect(outcomes.filter(({ value }) => value?.status === 200)).toHaveLength(20);
    expect(log.filter((line) => line === 'POST issuer 200')).toHaveLength(1);
    const counters = present.mock.calls.map(([, , { counter }]) => counter);
    const inOrder = [...Array(20).keys()];
    expect(counters).not.toEqual(inOrder);
    expect(counters.toSorted((a, b) => a - b)).toEqual(inOrder);

    log.length = 0;
    await expect(visit()).rejects.toMatchObject({
      ...failure(
        'QUOTA_EXHAUSTED',
        '^all 20 visits to shop.example are used up until 2030-01-01T01:',
      ),
      renewsAt: new Date(Date.now() + HOUR),
    });
    expect(log).toEqual([CHALLENGE]);
    vi.advanceTimersByTime(2 * HOUR);
    expect((await visit()).status).toBe(200);
    expect(JSON.parse(await textIn(options.wallet)).usage).toHaveLength(1);
  });

  test('is remembered for as long as an origin could bring its window back', async () => {
    freezeClocks();
    const parties = world({ origin: { limit: 1 } });
    const route = parties.hosts['shop.example'];
    await parties.visit();
    await rewriteChallenge(parties, {});
    const old = parties.hosts['shop.example'];
    vi.advanceTimersByTime(HOUR + 5 * MINUTE - 1);
    parties.hosts['shop.example'] = route;
    await parties.visit();
    parties.hosts['shop.example'] = old;
    await expect(parties.visit()).rejects.toMatchObject({ code: 'QUOTA_EXHAUSTED' });
  });

  test('has its counter stored before the token leaves, or no token leaves', async () => {
    const { visit, log, options } = world();
    const update = (change) =>
      options.wallet.update((text) => {
        const next = change(text);
        if (next.includes('"used"')) throw new Error('the disk is full');
        return next;
      });
    await expect(visit({ wallet: { update } })).rejects.toMatchObject(
      failure('WALLET_FAILED', 'disk is full'),
    );
    expect(log).toEqual([CHALLENGE, ...ISSUANCE]);
  });

  test('loses nothing to a prover that fails, or to an abort while it works', async () => {
    freezeClocks();
    const { visit } = world({ origin: { limit: 1 } });
    const [controller, error] = [new AbortController(), new Error('stopped')];
    await expect(visit({ prover: { present: () => Promise.reject(error) } })).rejects.toBe(error);
    const present = () => new Promise(() => controller.abort(error));
    await expect(visit({ prover: { present } }, SHOP, { signal: controller.signal })).rejects.toBe(
      error,
    );
    expect((await visit()).status).toBe(200);
  });
});

describe('the credential', () => {
  test('is renewed once it has expired, and under a new key, always for the same holder', async () => {
    freezeClocks();
    const attributes = vi.fn(() => ({ ...MEMBER, expires: new Date().toISOString().slice(0, 10) }));
    const { issuer, origin, visit, options } = world({ issuer: { attributes } });
    const issuances = async () => {
      expect((await visit()).status).toBe(200);
      return attributes.mock.calls.length;
    };
    expect(await issuances()).toBe(1);
    vi.advanceTimersByTime(24 * HOUR - SECOND);
    expect(await issuances()).toBe(1);
    vi.advanceTimersByTime(SECOND);
    expect(await issuances()).toBe(2);
    issuer.setKeys([otherKey, key]);
    origin.setKeys([otherKey.info, key.info]);
    expect(await issuances()).toBe(2);
    issuer.setKeys([otherKey]);
    origin.setKeys([otherKey.info]);
    expect(await issuances()).toBe(3);
    expect(new Set(attributes.mock.calls.map(([, holder]) => holder)).size).toBe(1);
    expect(JSON.parse(await textIn(options.wallet)).accounts[0].credentials).toHaveLength(1);
  });

  test('has the same holder after a failed issuance, and another at another issuer', async () => {
    const attributes = vi.fn(() => MEMBER).mockReturnValueOnce(false);
    const options = { wallet: memoryWallet(), fetch: newIssuer({ attributes }).fetch };
    await expect(obtainCredential('a.example', options)).rejects.toMatchObject({
      code: 'ISSUANCE_FAILED',
      cause: { status: 403 },
    });
    for (const name of ['A.example:443', 'b.example']) await obtainCredential(name, options);
    const [first, second, third] = attributes.mock.calls.map(([, holder]) => holder);
    expect([second === first, third === first]).toEqual([true, false]);
  });

  const pinned = (...pin) => ({ issuers: [{ name: 'issuer.example', pin }] });

  test('is of a pinned key, or is neither fetched nor used', async () => {
    const keys = [otherKey, key];
    const { visit, options } = world({
      issuer: { keys },
      origin: { keys: keys.map(({ info }) => info) },
    });
    const held = async () =>
      JSON.parse(await textIn(options.wallet)).accounts[0].credentials.map(({ keyId }) => keyId);
    expect((await visit(pinned(`${toHex(key.info.id).toUpperCase()}\n`))).status).toBe(200);
    expect(await held()).toEqual([padded(key.info.id)]);
    await expect(visit(pinned(new Uint8Array(32)))).rejects.toMatchObject(
      failure('ISSUANCE_FAILED', 'that is pinned and that the origin accepts$'),
    );
  });

  test('does not come from a directory of many keys, unless one is pinned', async () => {
    const { issuer, hosts, visit } = world();
    const directory = await issuer.directory();
    directory['token-keys'].push(
      ...(await newIssuer({ keys: [3, 4, 5, 6].map((n) => keyOf(n)) }).directory())['token-keys'],
    );
    hosts['issuer.example'] = (request) =>
      request.method === 'GET' ? Response.json(directory) : issuer.fetch(request);
    await expect(visit()).rejects.toMatchObject(failure('ISSUANCE_FAILED', 'more than 4 keys'));
    expect((await visit(pinned(key.info.id))).status).toBe(200);
  });

  test('is not of a key that only the origin knows', async () => {
    const { visit, log } = world({ origin: { keys: [otherKey.info] } });
    await expect(visit()).rejects.toMatchObject(
      failure('ISSUANCE_FAILED', 'that the origin accepts$'),
    );
    expect(log).toEqual([CHALLENGE, 'GET issuer 200', 'GET issuer 200']);
  });

  test('is not kept unless its signature verifies', async () => {
    const { issuer, hosts, visit, options } = world();
    hosts['issuer.example'] = async (request) => {
      const response = await issuer.fetch(request);
      if (request.method === 'GET') return response;
      const body = Buffer.from(await response.arrayBuffer());
      body.write('AU', body.indexOf('NZ'));
      return new Response(body, response);
    };
    await expect(visit()).rejects.toMatchObject(failure('ISSUANCE_FAILED', 'signature'));
    expect(JSON.parse(await textIn(options.wallet)).accounts[0].credentials).toEqual([]);
  });
});

describe('the token', () => {
  test("goes with the caller's headers and settings, but not its body or conditions", async () => {
    const { visit, options } = world();
    const fetch = vi.fn(options.fetch);
    const headers = { 'x-gateway': 'key', 'content-encoding': 'gzip', 'if-match': '"a"' };
    await visit({ fetch }, SHOP, { method: 'PUT', body: 'order', headers, credentials: 'include' });
    const [[post], [retry]] = fetch.mock.calls.slice(-2);
    expect(post).toMatchObject({ method: 'POST', credentials: 'include', redirect: 'manual' });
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

  test.each([404, 200, 307])('that misses the guard and gets %i is an error', async (status) => {
    const { visit, hosts } = world();
    const route = hosts['shop.example'];
    hosts['shop.example'] = (request) =>
      request.method === 'GET' ? route(request) : new Response('', { status });
    await expect(visit()).rejects.toMatchObject(
      failure('REDEMPTION_FAILED', 'must get POST requests too'),
    );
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
    const allow = { 'shop.example': { ...ADULT, passLifetime: 60 } };
    const { visit, log, hosts } = world({ route, client: { allow } });
    const tokensAfter = async (...args) => {
      expect((await visit(...args)).status).toBe(200);
      return tokensIn(log);
    };
    expect([await tokensAfter(), await tokensAfter({}, `${SHOP}/other`)]).toEqual([1, 1]);
    expect(await tokensAfter({ wallet: memoryWallet() })).toBe(2);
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
    { allow: { 'shop.example': [{ limit: 0 }] } },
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
