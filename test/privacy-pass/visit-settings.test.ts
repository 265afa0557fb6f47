/** What a visit lets a browser add to its requests, for both token types. */

import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { fetchWithToken } from 'zkdilithium/privacy-pass/linkable';
import * as linkable from './support.js';
import { SHOP, world } from './unlinkable-support.js';

/** Each makes a visit, and gives the calls of `fetch` that were the caller's own request. */
const VISITS = {
  async linkable(input, init) {
    const issuer = linkable.newIssuer();
    const route = linkable.newOrigin({ name: 'shop.example' }).protect(() => new Response());
    const fetch = vi.fn((request) =>
      (request.url.startsWith(SHOP) ? route : issuer.fetch)(request),
    );
    await fetchWithToken(input, init, { issuers: [issuer.name], fetch });
    return fetch.mock.calls.filter(([{ url }]) => url.startsWith(SHOP));
  },
  async unlinkable(input, init) {
    const { visit, options } = world();
    const fetch = vi.fn(options.fetch);
    await visit({ fetch }, input, init);
    return fetch.mock.calls.filter(([{ method }]) => method === 'GET');
  },
};

const BARE = { credentials: 'omit', cache: 'no-store', referrerPolicy: 'no-referrer' };
const OWN = { credentials: 'include', cache: 'reload', referrerPolicy: 'origin' };
const USUAL = { credentials: 'same-origin', cache: 'default', referrerPolicy: '' };
const referrer = `${SHOP}/from`;

describe.each(Object.entries(VISITS))('a visit with a token that is %s', (_, visit) => {
  test.each([
    ['nothing', SHOP, undefined, BARE],
    ['undefined fields', SHOP, { credentials: undefined, cache: undefined }, BARE],
    ['a plain Request', new Request(SHOP), undefined, BARE],
    ['all three in init', SHOP, OWN, OWN],
    ["the platform's defaults in init", new Request(SHOP), USUAL, USUAL],
    ['all three in a Request', new Request(SHOP, OWN), { headers: {} }, OWN],
    ['one in both', new Request(SHOP, OWN), { cache: 'no-cache' }, { ...OWN, cache: 'no-cache' }],
    ['one alone', SHOP, { cache: 'reload' }, { ...BARE, cache: 'reload' }],
    ['a referrer', new Request(SHOP, { referrer }), {}, { ...BARE, referrer, referrerPolicy: '' }],
  ])('sends the right settings when it is given %s', async (_, input, init, settings) => {
    const calls = await visit(input, init);
    expect(calls).toHaveLength(2);
    for (const [request, extras] of calls)
      expect(new Request(request, extras)).toMatchObject(settings);
  });

  test('works where a cache mode is refused, as in workerd with an early compatibility date', async () => {
    const refusing = new Proxy(Request, {
      construct(Real, [input, init]) {
        if (init?.cache) throw new Error("The 'cache' field is not implemented.");
        return new Real(input, init);
      },
    });
    vi.stubGlobal('Request', refusing);
    onTestFinished(() => void vi.unstubAllGlobals());
    const [, [request, extras]] = await visit(SHOP);
    expect(request.headers.get('authorization')).toMatch(/^PrivateToken /);
    expect(extras).toEqual({ credentials: 'omit', referrerPolicy: 'no-referrer', signal: null });
  });
});
