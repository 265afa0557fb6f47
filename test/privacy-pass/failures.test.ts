/** A server's own failures are logged, end no process, and are not blamed on the visitor. */

import express from 'express';
import { describe, expect, test, vi } from 'vitest';
import { fetchWithToken } from 'zkdilithium/privacy-pass/linkable';
import { nodeGuard, nodeHandler } from 'zkdilithium/privacy-pass/node';
import { deploySite, silenceErrors, TOKENS } from './guarded-sites.js';
import { listenNode, newIssuer, REQUEST_TYPE } from './support.js';
import { outcomeOf } from './unlinkable-support.js';

const cause = new Error('broken');
const FAILURES = [
  [
    'throws',
    () => {
      throw cause;
    },
  ],
  ['rejects', () => Promise.reject(cause)],
];
const guardPage =
  (options?, page = (response) => response.end('page')) =>
  (origin) => {
    const guard = nodeGuard(origin, options);
    return (request, response) => guard(request, response, () => page(response));
  };

describe.each(Object.keys(TOKENS))('%s', (token) => {
  test.each(FAILURES)('an onRefusal that %s is logged, and changes nothing', async (_, fail) => {
    const log = silenceErrors();
    const { url, visit } = await deploySite(token, guardPage({ onRefusal: fail }));
    expect(await outcomeOf(await fetch(url))).toBe('401 missing');
    expect(log).toHaveBeenCalledExactlyOnceWith('zkdilithium: the onRefusal hook failed', cause);
    expect(await outcomeOf(await visit('/'))).toBe('200 page');
  });

  test.each(FAILURES)('a handler behind the guard that %s is a logged 500', async (_, fail) => {
    const log = silenceErrors();
    const { visit } = await deploySite(token, guardPage({}, fail));
    expect(await outcomeOf(await visit('/'))).toBe('500 the handler failed');
    expect(log).toHaveBeenCalledExactlyOnceWith(expect.any(String), cause);
  });

  test.each([
    [undefined, [['zkdilithium: a visitor was refused: store-failed', cause]]],
    [vi.fn(), []],
  ])("a store's failure is logged unless onRefusal sees it: %#", async (onRefusal, logged) => {
    const [log, origin] = [silenceErrors(), { store: { spend: () => Promise.reject(cause) } }];
    const { visit } = await deploySite(token, guardPage({ onRefusal }), { origin });
    expect(await outcomeOf(await visit('/'))).toBe('503 store-failed');
    expect(log.mock.calls).toEqual(logged);
  });
});

test('an onUnanswered that rejects is logged, and the 401 is returned', async () => {
  const log = silenceErrors();
  const fetch = () => new Response(null, { status: 401 });
  const options = {
    issuers: ['issuer.example'],
    fetch,
    onUnanswered: () => Promise.reject(cause),
  };
  expect((await fetchWithToken('https://origin.example', {}, options)).status).toBe(401);
  expect(log).toHaveBeenCalledExactlyOnceWith('zkdilithium: the onUnanswered hook failed', cause);
});

test("a parser that takes the body is the server's fault, at an origin and at an issuer", async () => {
  const [log, parser] = [silenceErrors(), express.text({ type: '*/*' })];
  const { visit } = await deploySite('unlinkable', (origin) =>
    express().use(parser, nodeGuard(origin)),
  );
  expect(await outcomeOf(await visit('/'))).toBe('503 internal');
  const { url } = await listenNode(() => express().use(parser, nodeHandler(newIssuer().fetch)));
  const init = { method: 'POST', headers: { 'content-type': REQUEST_TYPE }, body: 'request' };
  expect((await fetch(`${url}/token-request`, init)).status).toBe(500);
  expect(log.mock.calls.map(([, { message }]) => message)).toEqual(
    Array(2).fill('a body parser has read the body already'),
  );
});
