/** Unlinkable tokens from end to end, with real proofs. */

import { createHash } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import express from 'express';
import { describe, expect, onTestFinished, test } from 'vitest';
import * as native from 'zkdilithium/credentials/native';
import {
  decodeTokenChallenge,
  decodeWwwAuthenticate,
  encodeTokenChallenge,
} from 'zkdilithium/privacy-pass';
import { nodeGuard, nodeHandler } from 'zkdilithium/privacy-pass/node';
import {
  createUnlinkableToken,
  fetchWithCredential,
  memoryWallet,
  obtainCredential,
} from 'zkdilithium/privacy-pass/unlinkable';
import { toHex } from '../support/vectors.js';
import { start, startRedis } from './processes.js';
import { flipped, listenNode, padded, refused, seedOf } from './support.js';
import {
  ADULT,
  consentTo,
  copyOf,
  freezeClocks,
  key,
  lastingWindow,
  MEMBER,
  newIssuer,
  newOrigin,
  ORIGIN_OPTIONS,
  outcomeOf,
  posting,
  SHOP,
  showVisit,
  world,
} from './unlinkable-support.js';

const verify = native.verifyPresentation;
/** The native prover is the quicker one. */
const prover = {
  present: (credential, ...rest) =>
    native.Credential.fromBytes(credential.toBytes()).present(...rest),
};
const realWorld = ({ origin, client, ...rest } = {}) =>
  world({ ...rest, origin: { verify, ...origin }, client: { prover, ...client } });

test('in Express: one visit, and the next stopped by either side', async () => {
  freezeClocks();
  const { host, url } = await listenNode((name) =>
    express()
      .use('/pp', nodeHandler(newIssuer({ basePath: '/pp' }).fetch))
      .use(nodeGuard(newOrigin({ name, limit: 1, verify }), ADULT), express.json())
      .use(({ body, privacyPass }, response) => response.json({ body, privacyPass })),
  );
  const issuer = { name: 'issuer.example', url: `${url}/pp` };
  const allow = { [host]: consentTo(ADULT, { limit: 1 }) };
  const options = { issuers: [issuer], wallet: memoryWallet(), allow, prover };
  expect(await obtainCredential(issuer, { wallet: options.wallet })).toEqual(MEMBER);
  const cheat = { ...options, wallet: await copyOf(options.wallet) };
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '[1]' };

  expect(await (await fetchWithCredential(url, init, options)).json()).toEqual({
    body: [1],
    privacyPass: { ok: true, attributes: { country: 'NZ' } },
  });
  await expect(fetchWithCredential(url, init, options)).rejects.toMatchObject({
    code: 'QUOTA_EXHAUSTED',
  });
  const refusal = await fetchWithCredential(url, init, cheat);
  expect([await outcomeOf(refusal), refusal.headers.get('retry-after')]).toEqual([
    '429 spent',
    '3600',
  ]);
});

test('a token is good only as it is, at its origin, for its policy; no refusal spends it', async () => {
  freezeClocks();
  const { origin, token: makeToken } = realWorld();
  const token = await makeToken();
  const bank = newOrigin({ name: 'bank.example', verify });
  expect(await bank.redeem(token, ADULT)).toEqual(refused('unknown-challenge'));
  for (const policy of [
    {},
    { ...ADULT, show: [] },
    { ...ADULT, bounds: { ...ADULT.bounds, born: { max: 'today-21y' } } },
  ]) {
    expect(await origin.redeem(token, policy)).toEqual(refused('invalid-proof'));
  }
  const damaged = [70, 5000, token.length - 1].map((at) => flipped(token, at));
  for (const bad of [...damaged, token.subarray(0, -1)]) {
    expect(await origin.redeem(bad, ADULT)).toEqual(refused('invalid-proof'));
  }
  expect(await origin.redeem(token.subarray(0, 999), ADULT)).toEqual(refused('malformed'));
  expect(await origin.redeem(token, ADULT)).toEqual({ ok: true, attributes: { country: 'NZ' } });
  expect(await origin.redeem(token, ADULT)).toEqual(refused('spent'));
});

test("a site that relays another's challenge gets nothing that it can spend there", async () => {
  freezeClocks();
  const { origin, options } = realWorld({
    client: { allow: { 'relay.example': consentTo(ADULT) } },
  });
  const { challenge, header } = await origin.challenge(ADULT);
  const answer = (value) => createUnlinkableToken('https://relay.example', value, options);
  await expect(answer(header)).rejects.toThrow(
    'is for shop.example, but it came from relay.example',
  );

  // It puts its own name in the challenge, and then the shop's digest in the token.
  const own = encodeTokenChallenge({
    ...decodeTokenChallenge(challenge),
    originInfo: ['relay.example'],
  });
  const token = await answer(header.replace(padded(challenge), padded(own)));
  expect(await origin.redeem(token, ADULT)).toEqual(refused('unknown-challenge'));
  token.set(createHash('sha256').update(challenge).digest(), 2);
  expect(await origin.redeem(token, ADULT)).toEqual(refused('invalid-proof'));
});

test('a bound that is not met sends no token, and costs no visit', async () => {
  freezeClocks();
  let born = '2012-01-02';
  const issuer = { attributes: () => ({ ...MEMBER, born }) };
  const { visit, log, options } = realWorld({ issuer, origin: { limit: 1 } });
  await expect(visit()).rejects.toMatchObject({ code: 'POLICY_NOT_MET', attribute: 'born' });
  expect(log).not.toContainEqual(expect.stringContaining('POST shop'));
  born = '2012-01-01';
  await obtainCredential('issuer.example', { wallet: options.wallet, fetch: options.fetch });
  expect((await visit()).status).toBe(200);
});

test('two processes that share Redis, raced with two proofs for one tag, accept one', async () => {
  const redis = await startRedis();
  onTestFinished(redis.stop);
  const settings = { ...ORIGIN_OPTIONS, keys: undefined, limit: 1, window: lastingWindow() };
  const script = fileURLToPath(new URL('unlinkable-process.mjs', import.meta.url));
  const args = [script, redis.url, toHex(key.info.toBytes()), JSON.stringify([settings, ADULT])];
  const urls = await Promise.all(
    [0, 1].map(async () => {
      const { match, stop } = await start(process.execPath, args, /port (\d+)\./);
      onTestFinished(stop);
      return `http://127.0.0.1:${match[1]}`;
    }),
  );
  const allow = { 'shop.example': { ...ADULT, limit: 1, window: settings.window, maxRevoked: 0 } };
  const { options } = realWorld({ client: { allow } });
  await obtainCredential('issuer.example', { wallet: options.wallet, fetch: options.fetch });
  const tokens = await Promise.all(
    urls.map(async (url) => {
      const header = (await fetch(url)).headers.get('www-authenticate');
      return createUnlinkableToken(SHOP, header, {
        ...options,
        allow: {
          'shop.example': consentTo(ADULT, {
            limit: 1,
            window: settings.window,
            maxRevoked: 0,
          }),
        },
        wallet: await copyOf(options.wallet),
      });
    }),
  );
  expect(toHex(tokens[0].subarray(-64))).not.toBe(toHex(tokens[1].subarray(-64)));

  const race = (requestOf) => Promise.all([0, 1, 2, 3, 4, 5].map((n) => fetch(requestOf(n))));
  const statuses = (responses) => responses.map(({ status }) => status).sort();
  const answers = await race((n) => posting(tokens[n % 2], urls[n % 2]));
  expect(statuses(answers)).toEqual([200, 429, 429, 429, 429, 429]);
  const pass = padded(new Uint8Array(await answers.find(({ ok }) => ok).arrayBuffer()));
  const headers = { authorization: `PrivateToken pass="${pass}"` };
  const visits = await race((n) => new Request(urls[n % 2], { headers }));
  expect(statuses(visits)).toEqual([200, 401, 401, 401, 401, 401]);
});

describe('all that an issuer and two origins see', () => {
  /** Every run of 12 bytes. Two random tokens have one in common about once in 2⁵⁷ times. */
  function runsIn(...parts) {
    const runs = new Set();
    for (const text of parts.map((part) => Buffer.from(part).toString('latin1'))) {
      for (let at = 0; at + 12 <= text.length; at++) runs.add(text.slice(at, at + 12));
    }
    return runs;
  }
  const shared = (a, b) => [...a].filter((run) => b.has(run));

  test('has nothing in common between visits but the public values', async () => {
    freezeClocks();
    const { hosts, options } = realWorld({
      origin: { limit: 2, secret: seedOf(9), store: { spend: () => true } },
    });
    hosts['bank.example'] = newOrigin({ name: 'bank.example', limit: 1, verify }).protect(
      showVisit,
      ADULT,
    );
    const allow = {
      'shop.example': consentTo(ADULT, { limit: 2 }),
      'bank.example': consentTo(ADULT, { limit: 1 }),
    };

    /** The requests and answers of one call, whole. */
    async function record(call) {
      const seen = [];
      const bytesOf = async (message) => Buffer.from(await message.clone().arrayBuffer());
      await call(async (request) => {
        const { method, url, headers, referrer } = request;
        const sent = await bytesOf(request);
        const response = await options.fetch(request);
        const head = { method, url, referrer, ...Object.fromEntries(headers) };
        seen.push({ head, sent, answer: await bytesOf(response), headers: response.headers });
        return response;
      });
      return seen;
    }

    /** Checks a visit's public values against what they must be, and gives the runs in the rest. */
    async function visit(url, wallet) {
      const seen = await record((fetch) =>
        fetchWithCredential(url, {}, { ...options, allow, wallet, fetch }),
      );
      const [first, { sent: token, answer: pass }, last] = seen;
      const head = { method: 'GET', url: `${url}/`, referrer: 'about:client' };
      expect(seen.map((each) => each.head)).toEqual([
        head,
        {
          ...head,
          method: 'POST',
          'content-type': 'application/private-token',
          accept: 'application/private-token-pass',
        },
        { ...head, authorization: `PrivateToken pass="${padded(pass)}"` },
      ]);
      expect([first.sent.length, last.sent.length, String(last.answer)]).toEqual([
        0,
        0,
        '{"country":"NZ"}',
      ]);

      // Everybody gets the same challenge.
      const header = (await options.fetch(new Request(url))).headers.get('www-authenticate');
      expect(first.headers.get('www-authenticate')).toBe(header);
      const digest = createHash('sha256')
        .update(decodeWwwAuthenticate(header)[0].challenge)
        .digest('hex');
      expect(toHex(token.subarray(0, 66))).toBe(`5a46${digest}${toHex(key.info.id)}`);
      const { id, shown, ...claims } = JSON.parse(pass.subarray(32));
      expect(claims).toEqual({
        expiry: expect.toBeOneOf([60_000, 360_000].map((ms) => Date.now() + ms)),
        keyIds: [padded(key.info.id)],
        tag: `tag:${padded(token.subarray(67, 103))}`,
        path: createHash('sha256').update('/').digest('base64url').slice(0, 32),
      });
      expect(Object.values(shown)).toEqual([{ country: 'NZ' }]);
      return runsIn(token.subarray(66), pass.subarray(0, 32), id);
    }

    const { wallet } = options;
    const [, { sent, answer }] = await record((fetch) =>
      obtainCredential('issuer.example', { wallet, fetch }),
    );
    const restored = await copyOf(wallet);
    const bank = await visit('https://bank.example', wallet);
    const views = [
      runsIn(sent, answer),
      bank,
      await visit(SHOP, wallet),
      await visit(SHOP, wallet),
    ];
    for (const [index, view] of views.entries()) {
      for (const later of views.slice(index + 1)) expect(shared(view, later)).toEqual([]);
    }

    // The control: a wallet from a backup uses a counter again, and the search finds the tag.
    const again = await record((fetch) =>
      fetchWithCredential(
        'https://bank.example',
        {},
        { ...options, allow, wallet: restored, fetch },
      ),
    );
    expect(shared(bank, runsIn(again[1].sent)).length).toBeGreaterThanOrEqual(36 - 11);
  });
});
