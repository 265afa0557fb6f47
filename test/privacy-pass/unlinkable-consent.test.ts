/** What a client answers: the rules, the limit and the window that its application has agreed to. */

import { describe, expect, test, vi } from 'vitest';
import { padded } from './support.js';
import {
  ADULT,
  consentTo,
  freezeClocks,
  keyOf,
  newOrigin,
  STAND_IN,
  showVisit,
  world,
} from './unlinkable-support.js';

const { born } = ADULT.bounds;
const withBorn = (max) => ({ ...ADULT, bounds: { born: { max } } });
const withExpires = (bound) => ({ bounds: { expires: bound } });
const inCountries = (...country) => ({ oneOf: { country } });
const allowShop = (consent) => ({ 'shop.example': [consent].flat().map((one) => consentTo(one)) });

async function expectRefusal(allow, route) {
  freezeClocks();
  const wallet = { update: vi.fn() };
  const { visit, log } = world({ route, client: { allow, wallet } });
  const error = await visit().catch((thrown) => thrown);
  expect(error.code).toBe('POLICY_NOT_ALLOWED');
  expect(log).toEqual(['GET shop 401']);
  expect(wallet.update).not.toHaveBeenCalled();
  return error.message;
}

describe('a challenge is refused, with the wallet unread,', () => {
  test('by default, and at another origin', async () => {
    expect(await expectRefusal(undefined, {})).toBe(
      `options.allow['shop.example'] does not allow what it asks for: {"show":[],"bounds":{}}, with limit 3 and window 3600`,
    );
    const consent = consentTo(ADULT);
    await expectRefusal({ 'bank.example': consent, 'shop.example:8443': consent }, ADULT);
  });

  test.each([
    ['fewer attributes', { bounds: ADULT.bounds }, ADULT],
    ['a tighter bound', withBorn('today-21y'), ADULT],
    ['a looser bound', withBorn('today-16y'), ADULT],
    ['the same bound as a plain date', withBorn('2012-01-01'), ADULT],
    ['more bounds', ADULT, { show: ['country'] }],
    ['the parts of a policy', [{ show: ADULT.show }, { bounds: ADULT.bounds }], ADULT],
    ['showing what is bounded', { show: ['born'] }, { bounds: { born } }],
    ['another limit', { ...ADULT, limit: 4 }, ADULT],
    ['another window', { ...ADULT, window: 60 }, ADULT],
    ['no set', {}, inCountries('NZ')],
    ['a larger set', inCountries('AU', 'NZ'), inCountries('NZ')],
    ['a smaller set', inCountries('AU'), inCountries('AU', 'NZ')],
    ['another set of the same size', inCountries('AU', 'FJ'), inCountries('AU', 'NZ')],
    ['a set that is not asked for', inCountries('NZ'), {}],
    ['a set, if the value is asked for', inCountries('NZ'), { show: ['country'] }],
    ['showing what is in a set', { show: ['country'] }, inCountries('NZ')],
    ['nothing, if the expiry is to be shown', {}, { show: ['expires'] }],
    ['nothing, if the expiry is to be tomorrow or later', {}, withExpires({ min: 'today+1d' })],
    ['nothing, if that is asked by a plain date', {}, withExpires({ min: '2030-01-02' })],
    ['nothing, if the expiry has a max', {}, withExpires({ min: 'today', max: 'today+9d' })],
    ['nothing, if the expiry is in a set', {}, { oneOf: { expires: ['2599-01-01'] } }],
    [
      'nothing, if another date is to be today or later',
      {},
      { bounds: { born: { min: 'today' } } },
    ],
  ])('by consent to %s', async (_, consent, route) => {
    expect(await expectRefusal(allowShop(consent), route)).toContain('does not allow');
  });

  test("with a message in which the origin's text can do no harm", async () => {
    const message = await expectRefusal(allowShop({}), inCountries('\u001b[2J\u009b\u202e'));
    expect(message).toContain('"oneOf":{"country":["\\u001b[2J\\u009b\\u202e"]}');
  });
});

test.each([
  [[{}, ADULT], ADULT],
  [ADULT, { bounds: ADULT.bounds }],
  [{}, {}],
  [inCountries('NZ', 'Aotearoa ā', 'NZ'), inCountries('Aotearoa ā', 'NZ')],
  [{ show: ['country'], bounds: { born } }, ADULT],
  [ADULT, { show: ['country', 'country'], bounds: { born } }],
  [{}, withExpires({ min: 'today-30d' })],
  [{}, withExpires({ min: '2030-01-01' })],
  [{ show: ['expires'] }, withExpires({ min: 'today' })],
  [withExpires({ max: '2599-01-01' }), withExpires({ min: 'today', max: '2599-01-01' })],
  [withExpires({ min: 'today+1d' }), withExpires({ min: 'today+1d' })],
])('%j covers %j', async (consent, route) => {
  freezeClocks();
  expect((await world({ route, client: { allow: allowShop(consent) } }).visit()).status).toBe(200);
});

test("an origin's name may be spelt in any case, and with its port", async () => {
  const allow = { 'Shop.Example:443': consentTo(ADULT) };
  expect((await world({ client: { allow } }).visit()).status).toBe(200);
});

test.each([ADULT, { ...ADULT, limit: 3 }, { ...ADULT, window: 3600 }])(
  'consent that lacks a limit or a window is refused before any request',
  async (consent) => {
    const { visit, log } = world({ client: { allow: { 'shop.example': consent } } });
    await expect(visit()).rejects.toThrow(
      "options.allow['shop.example'] must give the origin's limit and window, as in { ...policy, limit: 10, window: 3600, maxRevoked: 1000 }",
    );
    expect(log).toEqual([]);
  },
);

test.each([
  [Date.UTC(2030, 0, 1), 'today-1d', '2029-12-31'],
  [Date.UTC(2030, 0, 31, 23, 59), 'today+30d', '2030-03-02'],
  [Date.UTC(2032, 1, 29), 'today-4y', '2028-02-29'],
  [Date.UTC(2032, 1, 29), 'today+1y', '2033-02-28'],
])('at %i the client works out %s as %s', async (now, max, date) => {
  freezeClocks(now);
  const [route, present] = [{ bounds: { born: { max } } }, vi.fn(STAND_IN.present)];
  await world({ route, client: { allow: allowShop(route), prover: { present } } }).visit();
  expect(present.mock.calls[0][1].bounds.born).toEqual({ max: date });
});

describe('on the wire', () => {
  const readPolicy = ({ header }) =>
    Buffer.from(/policy="(.*?)"/.exec(header)[1], 'base64url').toString();

  test('a policy is JSON in UTF-8, in one order, and has oneOf only if it has a set', async () => {
    const origin = newOrigin();
    expect(readPolicy(await origin.challenge(ADULT))).toBe(
      '{"show":["country"],"bounds":{"born":{"max":"today-18y"},"expires":{"min":"today"}}}',
    );
    expect(readPolicy(await origin.challenge(inCountries('ā', 'today', 'NZ', 'ā')))).toBe(
      '{"show":[],"bounds":{},"oneOf":{"country":["NZ","today","ā"]}}',
    );
  });

  test('a set reaches the prover, and its words stay words', async () => {
    const [route, present] = [inCountries('today', 'NZ'), vi.fn(STAND_IN.present)];
    await world({ route, client: { allow: allowShop(route), prover: { present } } }).visit();
    expect(present.mock.calls[0][1].oneOf).toEqual({ country: ['NZ', 'today'] });
  });

  test.each([
    '{"noneOf":{"country":["NZ"]}}',
    '{"bounds":{"born":{"max":"today","step":7}}}',
    '{"__proto__":{"show":["born"]}}',
    '{"oneOf":null}',
    '{"oneOf":{"country":[]}}',
    '{"oneOf":{"country":[["NZ"]]}}',
    '{"oneOf":{"country":["\\ud800"]}}',
    '{"oneOf":{"country":["\xff"]}}',
    '{"show":["country"],"oneOf":{"country":["NZ"]}}',
    `{${' '.repeat(5400)}}`,
    '[]',
  ])('policy %# is refused, not passed over', async (json) => {
    const { origin, hosts, visit, log } = world({ client: { allow: allowShop({}) } });
    const { header } = await origin.challenge();
    const changed = header.replace(
      /policy=".*?"/,
      `policy="${padded(Buffer.from(json, 'latin1'))}"`,
    );
    hosts['shop.example'] = () =>
      new Response(null, { status: 401, headers: { 'www-authenticate': changed } });
    await expect(visit()).rejects.toMatchObject({
      code: 'INVALID_CHALLENGE',
      message: 'the challenge has no well-formed policy',
    });
    expect(log).toEqual(['GET shop 401']);
  });

  test('a pass for one set does not open a route with another', async () => {
    const [first, second] = [inCountries('NZ'), inCountries('\u014eZ')].map((route) => ({
      ...route,
      passLifetime: 60,
    }));
    const { origin, options, visit } = world({ route: first, client: { allow: allowShop(first) } });
    const fetch = vi.fn(options.fetch);
    expect((await visit({ fetch })).status).toBe(200);
    const [admitted] = fetch.mock.lastCall;
    expect((await origin.protect(showVisit, first)(admitted.clone())).status).toBe(200);
    expect((await origin.protect(showVisit, second)(admitted.clone())).status).toBe(401);
  });
});

describe('a route', () => {
  const { info } = keyOf(3, { country: 'text', member: 'boolean', tier: 'integer' });
  const protect = (policy) => newOrigin({ keys: [info] }).protect(showVisit, policy);
  const listNames = (count, length) =>
    Array.from({ length: count }, (_, index) => String(index).padEnd(length, 'x'));

  test.each([
    [{ bounds: { member: { min: true } } }, 'member.min is a boolean; only an integer or a date'],
    [{ bounds: { member: { min: 1 } } }, 'options.bounds.member.min bounds a boolean attribute'],
    [{ bounds: { country: { min: 'NZ' } } }, 'country.min is text; only an integer or a date'],
    [{ bounds: { tier: { max: 1.5 } } }, 'tier.max must be an integer from 0 to 261982, not 1.5'],
    [{ oneOf: { member: [1] } }, 'options.oneOf.member[0] must be true or false, not a number'],
    [{ oneOf: { tier: [1, '2'] } }, 'options.oneOf.tier must have values of one type'],
    [{ oneOf: { tier: [null] } }, 'tier[0] must be a string, a number or a boolean, not null'],
    [{ oneOf: { tier: 2 } }, 'options.oneOf.tier must be an array of values, not a number'],
    [{ oneOf: { branch: [2] } }, 'options.oneOf names "branch", which the schema lacks'],
    [inCountries(...listNames(257, 4)), 'options.oneOf.country must have 1 to 256 different'],
    [
      inCountries(...listNames(256, 18)),
      "of 5421 bytes as JSON, and a challenge's header holds 5400",
    ],
  ])('with bad policy %# is refused for the right cause', (policy, message) => {
    expect(() => protect(policy)).toThrow(message);
  });

  test('with the longest policy has a challenge that fits 8 KB', async () => {
    const route = protect(inCountries(...listNames(255, 18)));
    const { headers } = await route(new Request('https://shop.example'));
    expect(headers.get('www-authenticate').length).toBeGreaterThan(7200);
    expect(headers.get('www-authenticate').length).toBeLessThan(7700);
  });
});
