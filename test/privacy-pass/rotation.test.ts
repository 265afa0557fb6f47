/** Keys that change while tokens are in flight and directories are cached. */

import { expect, test, vi } from 'vitest';
import { decodeWwwAuthenticate } from 'zkdilithium/privacy-pass';
import { obtainTokens } from 'zkdilithium/privacy-pass/linkable';
import { clashingKeys, key, newIssuer, newOrigin, otherKey, refused, tokenFor } from './support.js';

const OK = { ok: true };

test('an origin takes new keys, and keeps its challenges and its spent tokens', async () => {
  const origin = newOrigin();
  const [spent, inFlight, late] = await Promise.all([0, 1, 2].map(() => tokenFor(origin)));
  expect(await origin.redeem(spent)).toEqual(OK);
  origin.setKeys([otherKey.verifyingKey, key.verifyingKey]);
  const [{ tokenKey }] = decodeWwwAuthenticate((await origin.challenge()).header);
  expect(tokenKey).toEqual(otherKey.verifyingKey.toBytes());
  expect(await origin.redeem(inFlight)).toEqual(OK);
  expect(await origin.redeem(spent)).toEqual(refused('spent'));
  origin.setKeys([otherKey.verifyingKey]);
  expect(await origin.redeem(late)).toEqual(refused('unknown-key'));
  expect(() => origin.setKeys([key.verifyingKey, key])).toThrow(/^keys\[1\] must be a Verifying/);
  expect(await origin.redeem(await tokenFor(origin, otherKey))).toEqual(OK);
});

test('an issuer keeps its keys if the new ones are refused', async () => {
  const issuer = newIssuer();
  const before = await issuer.directory();
  expect(() => issuer.setKeys([otherKey, otherKey])).toThrow(/^keys\[1\] has the same truncated/);
  expect(await issuer.directory()).toEqual(before);
});

/** A client whose cache holds the issuer's present directory. `log` has what gets past the cache. */
async function clientWithCache(issuer, changes = {}) {
  const cached = { ...(await issuer.directory()), ...changes };
  const log = [];
  async function fetch(request) {
    if (request.method === 'GET' && request.cache === 'default') return Response.json(cached);
    const response = await issuer.fetch(request);
    log.push(`${request.method} ${response.status}`);
    return response;
  }
  async function obtain(origin, count?) {
    const options = { issuers: ['issuer.example'], fetch, count };
    return obtainTokens('https://origin.example', (await origin.challenge()).header, options);
  }
  return { obtain, log };
}

test.each([
  ['a removed key', [key, otherKey], false, 1, 'POST 422, GET 200, POST 200'],
  ['a removed key, in a batch', [key, otherKey], false, 2, 'POST 400, GET 200, POST 200'],
  ['an added key', [key, otherKey], true, 1, 'GET 200, POST 200'],
  ['a key with the id of the old one', clashingKeys(), false, 1, 'POST 200, GET 200, POST 200'],
])('%s has the directory read again', async (_, [old, next], includeKey, count, steps) => {
  const issuer = newIssuer({ keys: [old] });
  const { obtain, log } = await clientWithCache(issuer);
  issuer.setKeys([next]);
  const origin = newOrigin({ keys: [next.verifyingKey], includeKey });
  expect(await origin.redeem((await obtain(origin, count))[0])).toEqual(OK);
  expect(log.join(', ')).toBe(steps);
});

test('so has a request URL that is gone', async () => {
  const { obtain, log } = await clientWithCache(newIssuer(), { 'issuer-request-uri': '/old' });
  await obtain(newOrigin());
  expect(log).toEqual(['POST 404', 'GET 200', 'POST 200']);
});

test.each([
  [422, ['POST 422', 'GET 200']],
  [403, ['POST 403']],
  [429, ['POST 429']],
])('a refusal with %i is not asked for twice', async (status, steps) => {
  const authorize = () => new Response(null, { status });
  const { obtain, log } = await clientWithCache(newIssuer({ authorize }));
  await expect(obtain(newOrigin())).rejects.toMatchObject({ cause: { status } });
  expect(log).toEqual(steps);
});

test('a key that the challenge names is not used before its time', async () => {
  const directory = await newIssuer().directory();
  directory['token-keys'][0]['not-before'] = Date.now() / 1000 + 3600;
  const fetch = vi.fn(() => Response.json(directory));
  const { header } = await newOrigin().challenge();
  await expect(
    obtainTokens('https://origin.example', header, { issuers: ['issuer.example'], fetch }),
  ).rejects.toThrow("the not-before of the challenge's key is yet to come");
  expect(fetch.mock.calls.map(([{ method }]) => method)).toEqual(['GET', 'GET']);
});
