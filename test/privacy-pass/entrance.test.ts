/** A site's side of an ordinary link: the 401 page, the wallet's form, and the pass as a cookie. */

import { getRequestListener } from '@hono/node-server';
import express from 'express';
import { Hono } from 'hono';
import { describe, expect, test, vi } from 'vitest';
import { memoryStore } from 'zkdilithium/privacy-pass';
import { nodeGuard, nodeHandler } from 'zkdilithium/privacy-pass/node';
import { ENTER, listLinks, NAVIGATION, openBrowser, readTitle, WALLET } from './browser.js';
import { silenceErrors } from './guarded-sites.js';
import { listenNode } from './support.js';
import {
  ADULT,
  consentTo,
  copyOf,
  freezeClocks,
  MEMBER,
  MINUTE,
  newOrigin,
  otherKey,
  outcomeOf,
  SHOP,
  showVisit,
  world,
} from './unlinkable-support.js';

const wallets = [WALLET];
const ARTICLE = `${SHOP}/articles/1?lang=en`;
const SHOWN = '{"country":"NZ"}';
const GENERAL = { show: ['country'] };

function openSite({ route = {}, handler = showVisit, ...roles } = {}) {
  freezeClocks();
  const allow = { 'shop.example': [ADULT, GENERAL].map((each) => consentTo(each, roles.origin)) };
  const parties = world({ ...roles, client: { allow } });
  const onRefusal = vi.fn();
  const { origin, hosts } = parties;
  hosts['shop.example'] = origin.protect(handler, { ...ADULT, wallets, onRefusal, ...route });
  const send = (request) => hosts['shop.example'](request);
  const lastReason = () => onRefusal.mock.lastCall[0].reason;
  return { ...parties, ...openBrowser(send, parties.options), send, lastReason };
}

describe('the 401', () => {
  test('is a page with no script, whose link holds the challenge and the address', async () => {
    const { open } = openSite({ route: { wallets: [WALLET, 'https://b.example/w?v=1'] } });
    const { status, headers, text } = await open(ARTICLE);
    const challenge = headers.get('www-authenticate');
    const fragment = new URLSearchParams({ challenge, return: ARTICLE });
    expect([status, readTitle(text)]).toEqual([401, 'This page is for members']);
    expect(listLinks(text)).toEqual([
      `${WALLET}#${fragment}`,
      `https://b.example/w?v=1#${fragment}`,
    ]);
    expect(text.match(/rel="noreferrer"/g)).toHaveLength(2);
    expect(text).not.toContain('<script');
    expect(Object.fromEntries(headers)).toMatchObject({
      'content-type': 'text/html; charset=utf-8',
      'cache-control': 'no-store',
      'referrer-policy': 'no-referrer',
      'content-security-policy': expect.stringContaining("default-src 'none'"),
    });
  });

  test('stays text for a program, which gets in as before', async () => {
    const { send, visit } = openSite();
    expect(await outcomeOf(await send(new Request(ARTICLE)))).toBe('401 missing');
    expect(await outcomeOf(await visit({}, ARTICLE, { headers: NAVIGATION }))).toBe(`200 ${SHOWN}`);
  });

  test('returns to the configured name over HTTPS, whatever the request says', async () => {
    const { text } = await openSite().open('http://evil.example:8080//evil.example/?a=1');
    const fields = new URLSearchParams(new URL(listLinks(text)[0]).hash.slice(1));
    expect(fields.get('return')).toBe(`${SHOP}//evil.example/?a=1`);
  });

  test('can be replaced, and comes back if the replacement fails', async () => {
    const refusalPage = vi.fn(
      async ({ reason, status, links }) => `${reason} ${status} ${links.length}`,
    );
    const { open, post } = openSite({ route: { refusalPage } });
    const page = await open(ARTICLE);
    expect([page.status, page.text]).toEqual([401, 'missing 401 1']);
    expect(page.headers.get('www-authenticate')).toMatch(/^PrivateToken /);
    expect(page.headers.get('referrer-policy')).toBe('same-origin');
    expect(page.headers.has('content-security-policy')).toBe(false);
    expect(await outcomeOf(await post(SHOP, {}))).toBe('400 malformed 400 1');
    const log = silenceErrors();
    refusalPage.mockRejectedValueOnce(new Error('no template')).mockReturnValueOnce(new Response());
    for (const _ of [1, 2]) expect(readTitle((await open(ARTICLE)).text)).toMatch(/for members/);
    expect(log).toHaveBeenCalledTimes(2);
  });

  test('warns a browser that comes from the wallet with no cookie', async () => {
    const answer = await openSite().request(ARTICLE, { headers: { referer: WALLET } });
    const text = await answer.text();
    expect(text).toContain('Allow cookies for this site before you try again');
    expect(listLinks(text)).toEqual([expect.stringMatching(/&last-token=taken$/)]);
  });
});

describe('a pass', () => {
  test('comes with a 303, and opens its page for ten minutes at the cost of one visit', async () => {
    const { open, fillForm, post, lastReason } = openSite({ origin: { limit: 1 } });
    const answer = await post(SHOP, await fillForm(await open(ARTICLE)));
    expect([answer.status, answer.headers.get('location')]).toEqual([303, ARTICLE]);
    expect(answer.headers.get('cache-control')).toBe('no-store');
    expect(answer.headers.get('set-cookie')).toMatch(
      /^zkdilithium-pass-[\w-]+=[\w=-]+; Path=\/articles\/1; Max-Age=600; HttpOnly; SameSite=Lax; Secure$/,
    );
    for (const wait of [0, 0, 10 * MINUTE - 1]) {
      vi.advanceTimersByTime(wait);
      const { text, headers } = await open(ARTICLE);
      expect([text, headers.get('cache-control')]).toEqual([SHOWN, 'private']);
    }
    vi.advanceTimersByTime(1);
    expect(readTitle((await open(ARTICLE)).text)).toBe('Your pass for this page has ended');
    expect(lastReason()).toBe('invalid-pass');
  });

  test('opens no other page or policy, under any name, and is no pass for a program', async () => {
    const { enter, request, listCookies, origin, send } = openSite();
    const other = `${SHOP}/articles/1?lang=de`;
    await enter(ARTICLE);
    const cookie = listCookies(ARTICLE);
    for (const path of ['1?lang=de', '1', '1/?lang=en', '2?lang=en']) {
      const answer = await request(`${SHOP}/articles/${path}`, { headers: { cookie } });
      expect(answer.status).toBe(401);
    }
    await enter(other);
    const value = cookie.slice(cookie.indexOf('=') + 1);
    const otherName = listCookies(other).split('; ')[1].split('=')[0];
    expect((await request(other, { headers: { cookie: `${otherName}=${value}` } })).status).toBe(
      401,
    );
    const weaker = origin.protect(showVisit, { ...GENERAL, wallets });
    expect((await weaker(new Request(ARTICLE, { headers: { cookie } }))).status).toBe(401);
    const headers = { authorization: `PrivateToken pass="${value}"` };
    expect(await outcomeOf(await send(new Request(ARTICLE, { headers })))).toBe('401 invalid-pass');
    expect((await request(ARTICLE)).status).toBe(200);
  });

  test('that was bought under a weaker policy does not open the page of a stricter one', async () => {
    const { origin, options, open, post } = openSite();
    const weak = openBrowser(origin.protect(showVisit, { ...GENERAL, wallets }), options);
    const form = await weak.fillForm(await weak.open(ARTICLE));
    const challenge = (await open(ARTICLE)).headers.get('www-authenticate');
    expect((await post(SHOP, { ...form, challenge })).status).toBe(403);
    expect((await post(SHOP, form)).status).toBe(303);
    expect((await open(ARTICLE)).status).toBe(401);
  });

  test('ends with its key', async () => {
    const { enter, open, origin } = openSite();
    expect((await enter(ARTICLE)).status).toBe(200);
    origin.setKeys([otherKey.info]);
    expect((await open(ARTICLE)).status).toBe(401);
  });

  test('opens the whole site for passLifetime, if the site chooses that', async () => {
    const { enter, open, jar } = openSite({ route: { passLifetime: 1800 } });
    await enter(ARTICLE);
    expect([...jar.values()].map(({ path }) => path)).toEqual(['/']);
    vi.advanceTimersByTime(30 * MINUTE - 1);
    expect((await open(`${SHOP}/other`)).text).toBe(SHOWN);
    vi.advanceTimersByTime(1);
    expect((await open(ARTICLE)).status).toBe(401);
  });

  test.each([
    ['/a/b;Domain=example/c', '/a/'],
    [`/a/${'x'.repeat(1100)}`, '/a/'],
    ['/caf%C3%A9,1', '/caf%C3%A9,1'],
  ])('for an awkward path has a Path that a browser keeps (%#)', async (path, kept) => {
    const { enter, jar } = openSite();
    expect((await enter(SHOP + path)).text).toBe(SHOWN);
    expect([...jar.values()].map((cookie) => cookie.path)).toEqual([kept]);
  });

  test('gives way to newer ones before the cookies of one path outgrow a header', async () => {
    const { enter, open, listCookies } = openSite({ origin: { limit: 20 } });
    for (let page = 1; page <= 20; page++) await enter(`${SHOP}/?p=${page}`);
    expect(listCookies(SHOP).length).toBeLessThan(4000);
    const statuses = [];
    for (const page of [20, 12, 1]) statuses.push((await open(`${SHOP}/?p=${page}`)).status);
    expect(statuses).toEqual([200, 200, 401]);
  });
});

describe('redirects', () => {
  const redirecting = (next) => (request) => {
    const location = next(new URL(request.url).pathname);
    return location
      ? new Response(null, { status: 302, headers: { location } })
      : new Response('end');
  };

  test('are followed three times for one visit, and no further', async () => {
    const handler = redirecting((path) => path !== '/0' && `/${path.slice(1) - 1}`);
    expect(await openSite({ handler }).enter(`${SHOP}/3`)).toMatchObject({ text: 'end' });
    const page = await openSite({ handler }).enter(`${SHOP}/4`);
    expect(page).toMatchObject({ status: 401, url: `${SHOP}/0` });
  });

  test('to a new article each time open only the first', async () => {
    let count = 0;
    const handler = redirecting((path) => path === '/random' && `/${++count}`);
    const { enter, open } = openSite({ handler });
    expect(await enter(`${SHOP}/random`)).toMatchObject({ status: 200, url: `${SHOP}/1` });
    expect(await open(`${SHOP}/random`)).toMatchObject({ status: 401, url: `${SHOP}/2` });
  });

  test('to another host get no pass', async () => {
    const handler = redirecting(() => 'https://cdn.example/file');
    const { open, fillForm, post, request } = openSite({ handler });
    await post(SHOP, await fillForm(await open(ARTICLE)));
    const { status, headers } = await request(ARTICLE);
    expect([status, headers.getSetCookie()]).toEqual([302, []]);
  });
});

describe('a form is refused, with a page and no cookie', () => {
  async function expectPage(answer, status, title, link) {
    const text = await answer.text();
    expect([answer.status, readTitle(text)]).toEqual([status, expect.stringMatching(title)]);
    expect(listLinks(text)).toEqual([link]);
    for (const name of ['set-cookie', 'location']) expect(answer.headers.has(name)).toBe(false);
    return text;
  }

  test('from elsewhere, and its token stays good', async () => {
    const { open, fillForm, post, lastReason, origin } = openSite();
    origin.protect(showVisit, { ...ADULT, wallets: ['https://another-route.example'] });
    const form = await fillForm(await open(ARTICLE));
    const hosts = [
      'evil.example',
      'wallet.example.evil.example',
      'wallet.example:8443',
      'another-route.example',
    ];
    const others = [
      ...hosts.map((host) => `https://${host}`),
      'http://wallet.example',
      'null',
      SHOP,
    ];
    for (const headers of [{}, { referer: WALLET }, ...others.map((each) => ({ origin: each }))]) {
      await expectPage(await post(SHOP, form, headers), 403, /not come from a wallet/, ARTICLE);
      expect(lastReason()).toBe('unknown-wallet');
    }
    expect((await post(SHOP, form)).status).toBe(303);
  });

  test('with a return address on another host, and its token stays good', async () => {
    const { open, fillForm, post, lastReason } = openSite();
    const form = await fillForm(await open(ARTICLE));
    for (const address of [
      'https://evil.example/',
      'https://shop.example.evil.example/',
      'https://shop.example@evil.example/',
      'https://evil.example\\@shop.example/',
      'https://user@shop.example/',
      'https://shop.example:8443/',
      'http://shop.example/',
      'http://shop.example:443/',
      '//evil.example/',
      '/articles/1',
      'javascript:alert(1)',
      '',
    ]) {
      await expectPage(await post(SHOP, { ...form, return: address }), 400, /leads away/, '/');
      expect(lastReason()).toBe('foreign-return');
    }
    expect((await post(SHOP, form)).status).toBe(303);
  });

  test('past the limit, and says for how long', async () => {
    const { open, fillForm, post, enter, options } = openSite({ origin: { limit: 1 } });
    const wallet = await copyOf(options.wallet);
    await enter(`${SHOP}/first`);
    vi.advanceTimersByTime(20 * MINUTE);
    const answer = await post(SHOP, await fillForm(await open(ARTICLE), { wallet }));
    expect(answer.headers.get('retry-after')).toBe('2400');
    expect(await expectPage(answer, 429, /used already/, ARTICLE)).toContain('within 40 minutes');
  });

  test('if it is broken, too long, late or not a post', async () => {
    const { open, fillForm, post, request } = openSite();
    const form = await fillForm(await open(ARTICLE));
    for (const token of ['', '!', 'WkY']) {
      await expectPage(await post(SHOP, { ...form, token }), 400, /No usable answer/, ARTICLE);
    }
    await expectPage(
      await post(SHOP, { ...form, token: 'A'.repeat(150_000) }),
      413,
      /more than/,
      '/',
    );
    await expectPage(await post(SHOP, { ...form, challenge: 'x' }), 403, /out of date/, ARTICLE);
    await expectPage(await request(SHOP + ENTER), 405, /No usable answer/, '/');
    vi.advanceTimersByTime(120 * MINUTE);
    await expectPage(await post(SHOP, form), 403, /out of date/, ARTICLE);
  });

  test('if the store fails, with a link to try again in the wallet', async () => {
    const store = memoryStore();
    const { open, fillForm, post, lastReason } = openSite({ origin: { store } });
    const form = await fillForm(await open(ARTICLE));
    vi.spyOn(store, 'spend').mockRejectedValue(new Error('disk full'));
    const fields = { challenge: form.challenge, return: ARTICLE, 'last-token': 'refused' };
    const retry = `${WALLET}#${new URLSearchParams(fields)}`;
    const text = await expectPage(await post(SHOP, form), 503, /cannot check/, retry);
    expect([text.includes('disk full'), lastReason()]).toEqual([false, 'store-failed']);
  });

  test('and the address in it stays text', async () => {
    const address = `${SHOP}/'"><script>?&quot;<img src=x>#"<b>`;
    const answer = await openSite().post(SHOP, { return: address });
    const text = await expectPage(answer, 400, /No usable answer/, new URL(address).href);
    expect(text).not.toMatch(/<script|<img|<b>|&quot;/);
  });
});

test.each([
  [{ wallets: WALLET }, /options.wallets must be an array/],
  [{ wallets: [] }, /options.wallets must not be empty/],
  [{ wallets: ['wallet.example'] }, /options.wallets\[0\] must be the https URL/],
  [{ wallets: [WALLET, 'http://wallet.example'] }, /options.wallets\[1\] must be the https URL/],
  [{ wallets: [`${WALLET}#`] }, /no fragment/],
  [{ wallets: [`${SHOP}/wallet/`] }, /names shop.example itself/],
  [{ wallets, refusalPage: '<p>' }, /options.refusalPage must be a function/],
  [{ refusalPage: () => '' }, /options.refusalPage needs options.wallets/],
])('%j is a mistake', (options, message) => {
  expect(() => newOrigin().protect(showVisit, options)).toThrow(message);
});

/** `/in` is guarded, `/in/adult` has a stricter guard too, and a path without its last slash redirects. */
const [OUTER, INNER] = [GENERAL, ADULT].map((policy) => ({ ...policy, wallets }));
function serveNode(request, response) {
  const path = request.originalUrl ?? request.url;
  if (path.endsWith('/')) return response.end(request.privacyPass.attributes.country);
  response.writeHead(301, { location: `${path}/`, 'set-cookie': 'own=1; Path=/own' }).end();
}
const SERVERS = {
  'Express, behind its form parser': (origin) =>
    express()
      .use(express.urlencoded())
      .use(ENTER, nodeHandler(origin.enter))
      .use('/in', nodeGuard(origin, OUTER))
      .use('/in/adult', nodeGuard(origin, INNER))
      .use(serveNode),
  'node:http, guarded from the root': (origin) => {
    const [outer, inner] = [nodeGuard(origin, OUTER), nodeGuard(origin, INNER)];
    return (request, response) => {
      const serve = () => serveNode(request, response);
      const isAdult = request.url.startsWith('/in/adult');
      outer(request, response, isAdult ? () => inner(request, response, serve) : serve);
    };
  },
  Hono: (origin) => {
    const serve = ({ url }, { attributes }) => {
      if (url.endsWith('/')) return new Response(attributes.country);
      const headers = { location: `${url}/`, 'set-cookie': 'own=1; Path=/own' };
      return new Response(null, { status: 301, headers });
    };
    const inner = origin.protect(serve, INNER);
    const outer = origin.protect(
      (request, visit) => (request.url.includes('/adult') ? inner(request) : serve(request, visit)),
      OUTER,
    );
    const app = new Hono()
      .all(ENTER, (context) => origin.enter(context.req.raw))
      .all('/in/*', (context) => outer(context.req.raw));
    return getRequestListener(app.fetch, { overrideGlobalObjects: false });
  },
};

test.each(Object.entries(SERVERS))(
  '%s: redirects and nested guards, across two origins',
  async (_, serve) => {
    freezeClocks();
    const listeners = [];
    let turn = 0;
    const { host, url } = await listenNode(
      () =>
        (...args) =>
          listeners[turn++ % 2](...args),
    );
    const shared = { name: host, store: memoryStore() };
    listeners.push(serve(newOrigin(shared)), serve(newOrigin(shared)));
    const allow = { [host]: [GENERAL, ADULT].map((policy) => consentTo(policy)) };
    const { enter, open, agree, jar } = openBrowser(fetch, world({ client: { allow } }).options);

    const guide = { status: 200, url: `${url}/in/guide/`, text: MEMBER.country };
    expect(await enter(`${url}/in/guide`)).toMatchObject(guide);
    expect(jar.has('own /own')).toBe(true);
    const further = await enter(`${url}/in/adult`);
    expect(readTitle(further.text)).toBe('This page has a further condition');
    const adult = await agree(further);
    expect(adult).toMatchObject({ status: 200, url: `${url}/in/adult/` });
    expect(adult.headers.get('cache-control')).toBe('private');
    // All three visits are used, and going back is free.
    expect(await open(`${url}/in/guide`)).toMatchObject(guide);
    expect((await open(`${url}/in/adult`)).status).toBe(200);
  },
);
