/** A visit that meets a second policy: a stricter guard inside a general one, or after a redirect. */

import express from 'express';
import { describe, expect, test, vi } from 'vitest';
import { nodeGuard, nodeHandler } from 'zkdilithium/privacy-pass/node';
import { memoryWallet, obtainCredential } from 'zkdilithium/privacy-pass/unlinkable';
import { deploySite } from './guarded-sites.js';
import { flipped, padded } from './support.js';
import {
  copyOf,
  freezeClocks,
  MEMBER,
  outcomeOf,
  posting,
  SHOP,
  showVisit,
  textIn,
  world,
} from './unlinkable-support.js';

const GENERAL = { show: ['country'] };
const STRICT = { bounds: { born: { max: 'today-18y' } } };
const policies = [GENERAL, STRICT, { ...GENERAL, ...STRICT }];

/** `/adult` is behind both guards, `/old` redirects to it, and each page says what its guard saw. */
const SITES = {
  nodeGuard: (origin) =>
    express()
      .use(nodeGuard(origin, GENERAL))
      .get('/old', (_, response) => response.redirect('/adult'))
      .use('/adult', nodeGuard(origin, STRICT))
      .use((request, response) => response.json(request.privacyPass.attributes)),
  protect: (origin) => {
    const inner = origin.protect(showVisit, STRICT);
    const route = (request, verdict) => {
      if (request.url.endsWith('/old')) return Response.redirect(new URL('/adult', request.url));
      return request.url.endsWith('/adult') ? inner(request) : showVisit(request, verdict);
    };
    return nodeHandler(origin.protect(route, GENERAL));
  },
  'guards side by side': (origin) =>
    express()
      .use('/adult', nodeHandler(origin.protect(showVisit, STRICT)))
      .use(nodeGuard(origin, GENERAL))
      .get('/old', (_, response) => response.redirect('/adult')),
};

describe.each(Object.entries(SITES))('%s', (_, site) => {
  test.each(['/adult', '/old'])('%s costs one visit, across two origins', async (path) => {
    const { visit, replay } = await deploySite('unlinkable', site, { policies, peers: true });
    expect(await outcomeOf(await visit(path))).toBe('200 {}');
    expect((await replay('/adult')).status).toBe(401);
  });

  test('the stricter policy needs consent of its own, and the weaker pass never opens it', async () => {
    const { visit, replay } = await deploySite('unlinkable', site, { policies: [GENERAL] });
    await expect(visit('/old')).rejects.toMatchObject({ code: 'POLICY_NOT_ALLOWED' });
    expect((await replay('/adult')).status).toBe(401);
  });
});

/** A world whose one route has `STRICT` inside `GENERAL`. */
async function nest({ outer = {}, inner = {}, client = {}, ...roles } = {}) {
  freezeClocks();
  const terms = { limit: 3, window: 3600, maxRevoked: 0, passLifetime: 600 };
  const allow = { 'shop.example': policies.map((policy) => ({ ...policy, ...terms })) };
  const parties = world({ ...roles, client: { allow, wallet: memoryWallet(), ...client } });
  const { origin, hosts, options } = parties;
  await obtainCredential('issuer.example', { wallet: options.wallet, fetch: options.fetch });
  const page = vi.fn(showVisit);
  const strict = origin.protect(page, { ...STRICT, ...inner });
  hosts['shop.example'] = origin.protect((request) => strict(request), { ...GENERAL, ...outer });
  return { ...parties, page, route: hosts['shop.example'] };
}

test('a step takes only a proof of its policy, with its pass, at its path, and is free once', async () => {
  const { route, token, options, page, origin, hosts } = await nest();
  const buy = async (...args) => {
    const answer = await route(posting(...args));
    if (!answer.ok) return outcomeOf(answer);
    return `PrivateToken pass="${padded(new Uint8Array(await answer.arrayBuffer()))}"`;
  };
  const use = (authorization) => route(new Request(SHOP, { headers: { authorization } }));
  const wallet = await copyOf(options.wallet);
  const weak = [await token(), await token(), await token()];
  const [pass, otherPass] = [await buy(weak[0]), await buy(weak[1])];
  const refusal = await use(pass);
  expect(await outcomeOf(refusal)).toBe('401 invalid-pass');
  const step = /step="(.*?)"/.exec(refusal.headers.get('www-authenticate'))[1];
  const along = (given = pass, mark = step) => ({ authorization: `${given}, step="${mark}"` });

  hosts['shop.example'] = origin.protect(page, STRICT);
  const strict = [await token({ wallet }), await token({ wallet }), await token({ wallet })];
  const withTagOf = (first) =>
    strict.find((each) => Buffer.compare(each.subarray(67, 103), first.subarray(67, 103)) === 0);
  const same = withTagOf(weak[0]);
  const forged = padded(flipped(Buffer.from(step, 'base64url'), 0));
  expect(await buy(weak[0], SHOP, along())).toBe('401 invalid-proof');
  expect(await buy(weak[2], SHOP, along())).toBe('401 invalid-proof');
  expect(await buy(same, SHOP, along(otherPass))).toBe('401 invalid-pass');
  expect(await buy(same, SHOP, along(pass, forged))).toBe('401 invalid-pass');
  expect(await buy(same, `${SHOP}/other`, along())).toBe('401 invalid-pass');
  expect(await buy(withTagOf(weak[1]), SHOP, along())).toBe('401 invalid-pass');
  expect(await outcomeOf(await use(`PrivateToken pass="${step}"`))).toBe('401 invalid-pass');
  expect(page).not.toHaveBeenCalled();

  expect(await outcomeOf(await use(await buy(same, SHOP, along())))).toBe('200 {}');
  expect(await buy(same, SHOP, along())).toBe('429 spent');
});

test('with real proofs, an adult pays one visit, and a child gets no further than the outer guard', async () => {
  const real = { origin: { verify: undefined }, client: { prover: undefined } };
  const adult = await nest(real);
  expect(await outcomeOf(await adult.visit())).toBe('200 {}');
  expect(JSON.parse(await textIn(adult.options.wallet)).usage[0].used).toHaveLength(1);
  const attributes = () => ({ ...MEMBER, born: '2020-01-01' });
  const child = await nest({ ...real, issuer: { attributes } });
  await expect(child.visit()).rejects.toMatchObject({ code: 'POLICY_NOT_MET', attribute: 'born' });
  expect(child.page).not.toHaveBeenCalled();
});

const LASTING = { passLifetime: 600 };
test.each([
  ['neither', {}, 3],
  ['the outer', { outer: LASTING }, 3],
  ['the inner', { inner: LASTING }, 3],
  ['each', { outer: LASTING, inner: LASTING }, 5],
])(
  'if %s guard has a pass lifetime, %j, five tries at a limit of 3 give %i pages',
  async (_, lifetimes, pages) => {
    const { visit, page } = await nest(lifetimes);
    const outcomes = [];
    for (const _ of [1, 2, 3, 4, 5])
      outcomes.push(await visit().then(outcomeOf, ({ code }) => code));
    expect(outcomes).toEqual([
      ...Array(pages).fill('200 {}'),
      ...Array(5 - pages).fill('QUOTA_EXHAUSTED'),
    ]);
    expect(page).toHaveBeenCalledTimes(pages);
  },
);
