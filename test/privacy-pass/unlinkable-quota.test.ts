/** The client's count of its visits: no counter twice, and no visit lost to an outage. */

import { describe, expect, test, vi } from 'vitest';
import { memoryStore } from 'zkdilithium/privacy-pass';
import { clearWallet } from 'zkdilithium/privacy-pass/unlinkable';
import { silenceErrors } from './guarded-sites.js';
import {
  ADULT,
  freezeClocks,
  HOUR,
  MINUTE,
  newOrigin,
  outcomeOf,
  SHOP,
  STAND_IN,
  showVisit,
  textIn,
  world,
} from './unlinkable-support.js';

const [WELCOME, EXHAUSTED] = ['200 {"country":"NZ"}', 'QUOTA_EXHAUSTED'];
const repeat = (count, value) => Array(count).fill(value);
const consent = (limit, window = 3600) => ({ ...ADULT, limit, window, maxRevoked: 0 });
const isPost = ({ method }) => method === 'POST';
const hasPass = ({ headers }) => headers.has('authorization');
const answer =
  (status, text = '') =>
  () =>
    new Response(text, { status });
const hangUp = () => Promise.reject(new Error('the connection broke'));

/** A shop with that limit, whose store can fail. `counters` lists that of each proof. */
function openShop(limit) {
  freezeClocks();
  const [counters, store] = [[], memoryStore()];
  const present = (credential, policy, options) => {
    counters.push(options.counter);
    return STAND_IN.present(credential, policy, options);
  };
  const parties = world({
    origin: { limit, store },
    client: { prover: { present }, allow: { 'shop.example': consent(limit) } },
  });
  const route = parties.hosts['shop.example'];
  return {
    ...parties,
    counters,
    route,
    store,
    /** Has `respond` answer the requests that `matches` picks. With no arguments, none. */
    intercept(matches, respond) {
      parties.hosts['shop.example'] = (request) => (matches?.(request) ? respond : route)(request);
    },
    /** The outcomes of so many visits in a row. */
    async reload(count, ...args) {
      const outcomes = [];
      while (outcomes.length < count) {
        const explain = ({ code, message }) => code ?? message;
        outcomes.push(await parties.visit(...args).then(outcomeOf, explain));
      }
      return outcomes;
    },
  };
}

/** A shop with `ADULT` inside a guard that asks nothing. */
function nestGuards(passLifetime, limit = 1) {
  const shop = openShop(limit);
  const inner = shop.origin.protect(showVisit, ADULT);
  const outer = { limit, window: 3600, maxRevoked: 0, passLifetime };
  return {
    ...shop,
    site: shop.origin.protect((request) => inner(request), { passLifetime }),
    allow: { 'shop.example': [outer, consent(limit)] },
  };
}

describe('the quota', () => {
  test('has each counter drawn once, in no set order, and then says when it renews', async () => {
    const { visit, log, options, counters } = openShop(20);
    const outcomes = await Promise.allSettled(Array.from({ length: 22 }, () => visit()));
    expect(outcomes.filter(({ value }) => value?.status === 200)).toHaveLength(20);
    const inOrder = [...Array(20).keys()];
    expect(counters).not.toEqual(inOrder);
    expect(counters.toSorted((a, b) => a - b)).toEqual(inOrder);

    log.length = 0;
    vi.advanceTimersByTime(HOUR - MINUTE);
    await expect(visit()).rejects.toMatchObject({
      code: EXHAUSTED,
      message: 'all 20 visits to shop.example are used up until 2030-01-01T01:00:00.000Z',
      renewsAt: new Date(Date.now() + MINUTE),
    });
    expect(log).toEqual(['GET shop 401']);
    vi.advanceTimersByTime(HOUR);
    expect((await visit()).status).toBe(200);
    expect(JSON.parse(await textIn(options.wallet)).usage).toHaveLength(1);
  });

  test('is remembered for as long as an origin could bring its window back', async () => {
    const { visit, reload, route, intercept } = openShop(1);
    const old = await route(new Request(SHOP));
    await visit();
    vi.advanceTimersByTime(HOUR + 5 * MINUTE - 1);
    expect(await reload(1)).toEqual([WELCOME]);
    intercept(Boolean, () => old);
    expect(await reload(1)).toEqual([EXHAUSTED]);
  });

  test.each([
    [3, 3600],
    [2, 60],
  ])(
    'may change to %i in %i seconds at any time, and each keeps its own count',
    async (limit, window) => {
      const { reload, intercept } = openShop(2);
      const options = { allow: { 'shop.example': [consent(2), consent(limit, window)] } };
      expect(await reload(1, options)).toEqual([WELCOME]);
      intercept(Boolean, newOrigin({ limit, window }).protect(showVisit, ADULT));
      expect(await reload(limit + 1, options)).toEqual([...repeat(limit, WELCOME), EXHAUSTED]);
      intercept();
      expect(await reload(2, options)).toEqual([WELCOME, EXHAUSTED]);
    },
  );

  test('has its counter stored before the token leaves, or no token leaves', async () => {
    const { visit, log, options } = openShop(1);
    const update = (change) =>
      options.wallet.update((text) => {
        const next = change(text);
        if (next.includes('"used"')) throw new Error('the disk is full');
        return next;
      });
    await expect(visit({ wallet: { update } })).rejects.toThrow(/wallet .* disk is full/);
    expect(log).toEqual(['GET shop 401']);
  });

  test('gives a counter that two tabs chose to the first that has its proof', async () => {
    const { reload, options, log } = openShop(1);
    async function present(...args) {
      expect(await reload(1, { wallet: { ...options.wallet } })).toEqual([WELCOME]);
      return STAND_IN.present(...args);
    }
    expect(await reload(1, { prover: { present } })).toEqual([EXHAUSTED]);
    expect(log.filter((line) => line.startsWith('POST'))).toEqual(['POST shop 200']);
  });

  test('never takes back the counter of a token that the caller was given', async () => {
    const { token, reload } = openShop(1);
    await token();
    vi.advanceTimersByTime(30 * MINUTE);
    expect(await reload(1)).toEqual([EXHAUSTED]);
  });
});

describe('no visit is lost', () => {
  test('to a prover that fails, an abort while it works, or a page that closes then', async () => {
    const { visit, reload, options } = openShop(1);
    const [controller, error] = [new AbortController(), new Error('stopped')];
    await expect(visit({ prover: { present: () => Promise.reject(error) } })).rejects.toBe(error);
    const present = () => new Promise(() => controller.abort(error));
    const init = { signal: controller.signal };
    await expect(visit({ prover: { present } }, SHOP, init)).rejects.toBe(error);
    await new Promise((started) => {
      visit({ wallet: { ...options.wallet }, prover: { present: () => new Promise(started) } });
    });
    expect(await reload(2)).toEqual([WELCOME, EXHAUSTED]);
  });

  test('to ten reloads while the store is down, and fresh counters come first', async () => {
    silenceErrors();
    const { reload, store, counters } = openShop(4);
    expect(await reload(1)).toEqual([WELCOME]);
    const spend = vi.spyOn(store, 'spend').mockRejectedValue(new Error('down'));
    expect(await reload(10)).toEqual(repeat(10, '503 store-failed'));
    spend.mockRestore();
    expect(await reload(4)).toEqual([...repeat(3, WELCOME), EXHAUSTED]);
    expect(counters.slice(0, 4).sort()).toEqual([0, 1, 2, 3]);
    expect(counters.lastIndexOf(counters[0])).toBe(0);
  });

  test.each([
    ['503 busy', answer(503, 'busy')],
    ['408 too-slow', answer(408, 'too-slow')],
    ['401 unknown-key', answer(401, 'unknown-key')],
    ['429 slow down', answer(429, 'slow down')],
    ['REDEMPTION_FAILED', answer(502)],
    ['REDEMPTION_FAILED', answer(504)],
    ['REDEMPTION_FAILED', answer(404)],
    ['the connection broke', hangUp],
  ])('to ten tokens that end in %s, case %#', async (outcome, respond) => {
    const { reload, intercept } = openShop(3);
    intercept(isPost, respond);
    expect(await reload(10)).toEqual(repeat(10, outcome));
    intercept();
    expect(await reload(4)).toEqual([...repeat(3, WELCOME), EXHAUSTED]);
  });

  test("to a 502 for the token that adds an inner guard's policy to a kept pass", async () => {
    const { origin, reload, intercept } = openShop(2);
    const inner = origin.protect(showVisit, ADULT);
    const site = origin.protect(
      (request) => (request.url.endsWith('/adult') ? inner(request) : new Response('open')),
      { passLifetime: 600 },
    );
    const lasting = { limit: 2, window: 3600, maxRevoked: 0, passLifetime: 600 };
    const options = { allow: { 'shop.example': [lasting, consent(2)] } };
    intercept(Boolean, site);
    expect(await reload(1, options)).toEqual(['200 open']);
    intercept(Boolean, (request) => (isPost(request) ? answer(502) : site)(request));
    expect(await reload(3, options, `${SHOP}/adult`)).toEqual(repeat(3, 'REDEMPTION_FAILED'));
    intercept(Boolean, site);
    expect(await reload(3, options, `${SHOP}/adult`)).toEqual([WELCOME, WELCOME, EXHAUSTED]);
  });

  const isStep = (request) => isPost(request) && hasPass(request);
  const hasWiderPass = ({ headers }) =>
    Buffer.from(/pass="(.*)"$/.exec(headers.get('authorization'))?.[1] ?? '', 'base64url').includes(
      'NZ',
    );

  describe.each([
    ['its proof', isStep, '503 down', answer(503, 'down')],
    ['its proof', isStep, 'REDEMPTION_FAILED', answer(502)],
    ['its proof', isStep, 'the connection broke', hangUp],
    ['its pass', hasWiderPass, '503 down', answer(503, 'down')],
    ['its pass', hasWiderPass, 'the connection broke', hangUp],
  ])('to a stricter guard, case %#: %s', (_, matches, outcome, respond) => {
    test.each([0, 600])('with reloads, and a pass lifetime of %i', async (passLifetime) => {
      const { intercept, options, visit, site, allow } = nestGuards(passLifetime);
      const reopen = () =>
        visit({ allow, wallet: { ...options.wallet } }).then(
          outcomeOf,
          ({ code, message }) => code ?? message,
        );
      intercept(Boolean, (request) => (matches(request) ? respond : site)(request));
      expect([await reopen(), await reopen(), await reopen()]).toEqual(repeat(3, outcome));
      intercept(Boolean, site);
      expect([await reopen(), await reopen()]).toEqual([WELCOME, EXHAUSTED]);
    });
  });

  test('but one, to a step that arrived behind a 504: the next call starts afresh', async () => {
    const { intercept, reload, site, allow } = nestGuards(0, 2);
    intercept(Boolean, (request) => site(request).then(isStep(request) ? answer(504) : undefined));
    expect(await reload(1, { allow })).toEqual(['REDEMPTION_FAILED']);
    intercept(Boolean, site);
    expect(await reload(2, { allow })).toEqual([WELCOME, EXHAUSTED]);
  });

  test('to a page that closes while its token is under way, after two minutes', async () => {
    const { visit, reload, intercept } = openShop(1);
    await new Promise((arrived) => {
      intercept(isPost, () => new Promise(arrived));
      visit();
    });
    intercept();
    vi.advanceTimersByTime(2 * MINUTE - 1);
    expect(await reload(1)).toEqual([EXHAUSTED]);
    vi.advanceTimersByTime(1);
    expect(await reload(2)).toEqual([WELCOME, EXHAUSTED]);
  });

  test.each([
    ['503 store-failed', answer(503, 'store-failed')],
    ['502 ', answer(502)],
    ['the connection broke', hangUp],
  ])('to ten passes that end in %s', async (outcome, respond) => {
    const { reload, intercept, counters } = openShop(3);
    intercept(hasPass, respond);
    expect(await reload(10)).toEqual(repeat(10, outcome));
    intercept();
    expect(await reload(4)).toEqual([...repeat(3, WELCOME), EXHAUSTED]);
    expect(counters.toSorted()).toEqual([0, 1, 2]);
  });

  test.each([0, 600])(
    'to a reload after a 503 for a pass with a lifetime of %i',
    async (passLifetime) => {
      const { origin, reload, intercept, options } = openShop(1);
      const site = origin.protect(showVisit, { ...ADULT, passLifetime });
      const allow = { 'shop.example': { ...consent(1), passLifetime } };
      // Each page has an object of its own for the same wallet.
      const reopen = () => reload(1, { allow, wallet: { ...options.wallet } });
      intercept(Boolean, (request) => (hasPass(request) ? answer(503, 'down') : site)(request));
      expect([...(await reopen()), ...(await reopen())]).toEqual(repeat(2, '503 down'));
      intercept(Boolean, site);
      const tabs = await Promise.all([reopen(), reopen()]);
      expect(tabs.flat().filter((outcome) => outcome === WELCOME)).toHaveLength(1);
      expect(await textIn(options.wallet)).not.toContain('passes');
    },
  );
});

describe('a pass that the wallet has saved', () => {
  async function savePass() {
    const shop = openShop(2);
    shop.intercept(hasPass, answer(503));
    await shop.reload(1);
    shop.intercept();
    shop.log.length = 0;
    return shop;
  }
  const ANEW = ['GET shop 401', 'POST shop 200', 'GET shop 200'];

  test('is deleted unsent after two minutes', async () => {
    const { reload, log, options } = await savePass();
    vi.advanceTimersByTime(2 * MINUTE);
    await reload(1);
    expect(log).toEqual(ANEW);
    expect(await textIn(options.wallet)).not.toContain('passes');
  });

  test('is not sent with another method', async () => {
    const { reload, log } = await savePass();
    await reload(1, {}, SHOP, { method: 'DELETE' });
    expect(log).toEqual(ANEW.map((line) => line.replace('GET', 'DELETE')));
  });

  test('ends at sign-out', async () => {
    const { reload, log, options } = await savePass();
    await clearWallet(options.wallet);
    expect(await reload(1)).toEqual(['CREDENTIAL_NEEDED']);
    expect(log).toEqual(['GET shop 401']);
  });
});

describe('a counter that may have been spent', () => {
  test('by a pass that did not get in is tried last, and that pass at no other URL', async () => {
    const { reload, intercept, counters } = openShop(3);
    intercept(isPost, answer(503));
    await reload(1);
    intercept(hasPass, answer(503));
    await reload(1, {}, `${SHOP}/?page=1`);
    intercept();
    expect(await reload(4)).toEqual([WELCOME, WELCOME, EXHAUSTED, EXHAUSTED]);
    const [unanswered, unserved, fresh] = counters;
    expect(counters).toEqual([unanswered, unserved, fresh, unanswered, unserved]);
  });

  test('behind a 504 gives way to the next, up to three in a call, and is not tried again', async () => {
    const { reload, route, intercept, counters } = openShop(5);
    intercept(isPost, answer(504));
    await reload(1);
    intercept(isPost, (request) => route(request).then(answer(504)));
    await reload(4);
    intercept();
    expect(await reload(3)).toEqual(['429 spent', WELCOME, EXHAUSTED]);
    expect(counters.slice(5)).toEqual(counters.slice(0, 5).reverse());
  });

  test("is not used again after the route's own error", async () => {
    const { reload, route, intercept, counters } = openShop(1);
    intercept(hasPass, (request) => route(request).then(answer(500, 'oops')));
    expect(await reload(2)).toEqual(['500 oops', EXHAUSTED]);
    expect(counters).toEqual([0]);
  });
});
