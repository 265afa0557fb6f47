/** Nested guards ask one holder for all their policies, and a client agrees to them as a whole. */

import { describe, expect, test, vi } from 'vitest';
import { memoryStore } from 'zkdilithium/privacy-pass';
import { createUnlinkableToken } from 'zkdilithium/privacy-pass/unlinkable';
import { openBrowser, readTitle, WALLET } from './browser.js';
import {
  consentTo,
  enrolledWallet,
  freezeClocks,
  MEMBER,
  newIssuer,
  newOrigin,
  outcomeOf,
  SHOP,
  STAND_IN,
  showVisit,
  world,
} from './unlinkable-support.js';

const LOCAL = { oneOf: { country: ['AU', 'NZ'] } };
const GROWN = { bounds: { born: { max: 'today-18y' } } };
const COUNTRY = { show: ['country'] };
const between = (min, max) => ({ bounds: { born: { min, max } } });
const allowAll = (...policies) => ({ 'shop.example': policies.map((each) => consentTo(each)) });
const enrol = (own) => enrolledWallet(newIssuer({ attributes: () => ({ ...MEMBER, ...own }) }));

/** The first policy is the outermost. */
const nestGuards = (origin, policies, more = {}) =>
  policies.reduceRight((inner, policy) => origin.protect(inner, { ...policy, ...more }), showVisit);

function openSite(policies) {
  freezeClocks();
  const parties = world();
  parties.hosts['shop.example'] = nestGuards(parties.origin, policies);
  return parties;
}

describe('a program', () => {
  test.each([
    [LOCAL, GROWN, { ...LOCAL, ...GROWN }],
    [COUNTRY, { show: ['born'] }, { show: ['born', 'country'] }],
    [between('1980-01-01'), GROWN, between('1980-01-01', 'today-18y')],
    [LOCAL, { oneOf: { country: ['NZ', 'US'] } }, { oneOf: { country: ['NZ'] } }],
  ])('proves %j and %j in one visit only with consent to %j', async (outer, inner, whole) => {
    const { visit } = openSite([outer, inner]);
    const present = vi.fn(STAND_IN.present);
    const apart = { allow: allowAll(outer, inner), prover: { present } };
    await expect(visit(apart)).rejects.toMatchObject({
      code: 'POLICY_NOT_ALLOWED',
      message: expect.stringContaining('in one visit, which one entry must cover'),
    });
    expect(present).toHaveBeenCalledOnce();
    expect((await visit({ allow: allowAll(outer, whole) })).status).toBe(200);
  });

  test("cannot take a step with another member's proof", async () => {
    const { visit, options } = openSite([LOCAL, GROWN]);
    const allow = allowAll(LOCAL, GROWN, { ...LOCAL, ...GROWN });
    let challenge: string;
    async function fetch(request) {
      const isStep = request.headers.get('authorization')?.includes('step=');
      const body = isStep && (await proveAsOther());
      const response = await options.fetch(isStep ? new Request(request, { body }) : request);
      challenge = response.headers.get('www-authenticate');
      return response;
    }
    const proveAsOther = () =>
      createUnlinkableToken(SHOP, challenge, { ...options, allow, wallet: enrol({}) });
    expect(await outcomeOf(await visit({ allow, fetch }))).toBe('401 invalid-pass');
  });
});

describe('a browser', () => {
  /** Forms go to a process that has served no page. */
  function openPages(policies, allowed, { isReal = false } = {}) {
    freezeClocks();
    const shared = { store: memoryStore(), ...(isReal && { verify: undefined }) };
    const [pages, forms] = [1, 2].map(() =>
      nestGuards(newOrigin(shared), policies, { wallets: [WALLET] }),
    );
    const client = { allow: allowAll(...allowed), ...(isReal && { prover: undefined }) };
    const send = (request) => (request.method === 'POST' ? forms : pages)(request);
    return openBrowser(send, world({ client }).options);
  }

  test("cannot add a foreign adult's cookie to a local child's", async () => {
    const allowed = [LOCAL, GROWN, { ...LOCAL, ...GROWN }];
    const { enter, agree, open } = openPages([LOCAL, GROWN], allowed, { isReal: true });
    const further = await enter(SHOP, { wallet: enrol({ born: '2020-01-01' }) });
    const foreigner = { wallet: enrol({ country: 'US' }) };
    await expect(agree(further, foreigner)).rejects.toMatchObject({ attribute: 'country' });

    // The inner policy alone does buy a cookie, which opens nothing here.
    const alone = (await newOrigin().challenge(GROWN)).header;
    const [policy] = /policy=".*?"/.exec(alone);
    const asked = further.headers.get('www-authenticate');
    const challenge = asked.replace(/policy=".*?"/, policy).replace(/(entrance=".*?)\..*"/, '$1"');
    const link = `<a href="${WALLET}#${new URLSearchParams({ challenge, return: SHOP })}"`;
    const after = await agree({ url: SHOP, text: link }, foreigner);
    expect([after.status, readTitle(after.text)]).toEqual([401, readTitle(further.text)]);

    expect((await agree(await open(SHOP))).status).toBe(200);
  });

  test('is asked for all the policies so far, and each guard sees its own attributes', async () => {
    const policies = [COUNTRY, GROWN, { show: ['expires'] }];
    const allowed = [COUNTRY, { ...COUNTRY, ...GROWN }, { show: ['country', 'expires'], ...GROWN }];
    const { enter, agree } = openPages(policies, allowed);
    const page = await agree(await agree(await enter(SHOP)));
    expect([page.status, page.text]).toEqual([200, '{"expires":"2599-01-01"}']);
  });

  test('must show the inner guard what it showed the outer one', async () => {
    const { enter, agree } = openPages([COUNTRY, GROWN], [COUNTRY, { ...COUNTRY, ...GROWN }]);
    const further = await enter(SHOP);
    expect((await agree(further, { wallet: enrol({ country: 'US' }) })).status).toBe(401);
  });

  test.each([
    ['NZ', 200],
    ['US', 403],
  ])(
    'that has shown %s gets %i from an inner set, for no further visit',
    async (country, status) => {
      const { enter } = openPages([COUNTRY, LOCAL], [COUNTRY]);
      expect((await enter(SHOP, { wallet: enrol({ country }) })).status).toBe(status);
    },
  );

  test('cannot show an inner guard a value that the outer set lacks', async () => {
    const { enter, agree } = openPages([LOCAL, COUNTRY], [LOCAL, COUNTRY]);
    const page = await agree(await enter(SHOP), { wallet: enrol({ country: 'US' }) });
    expect([page.status, readTitle(page.text)]).toEqual([
      403,
      'Your membership does not cover this page',
    ]);
  });
});
