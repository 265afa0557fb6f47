/**
 * The origin of linkable tokens. The control for each refusal is that the unchanged token is accepted.
 */

import { createHmac } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { decodeTokenChallenge, decodeWwwAuthenticate } from 'zkdilithium/privacy-pass';
import { encodeAuthorization, Origin } from 'zkdilithium/privacy-pass/linkable';
import { toHex } from '../support/vectors.js';
import {
  flipped,
  freezeTime,
  key,
  newIssuer,
  newOrigin,
  otherKey,
  padded,
  plusQ,
  refused,
  seedOf,
  silenceErrors,
  tokenFor,
} from './support.js';

const OK = { ok: true };
const MINUTE = 60_000;
const secret = seedOf(9);

/** A store that forgets each record as early as it may, by a clock that cannot be set. */
function forgetfulStore() {
  const expiries = new Map();
  return {
    async spend(id, ttl) {
      expect(Number.isInteger(ttl) && ttl > 0).toBe(true);
      if (expiries.get(id) > performance.now()) return false;
      expiries.set(id, performance.now() + ttl);
      return true;
    },
  };
}

const STORES = [
  ['in memory', () => ({})],
  ['in a store', () => ({ store: forgetfulStore(), secret })],
];

describe('a challenge', () => {
  test('names the issuer, the origin, the first key and the age', async () => {
    const keys = [otherKey.verifyingKey, key.verifyingKey];
    const { challenge, header } = await newOrigin({ keys, maxAge: 42 }).challenge();
    expect(decodeTokenChallenge(challenge)).toMatchObject({
      tokenType: 0x5a44,
      issuerName: 'issuer.example',
      originInfo: ['origin.example'],
      redemptionContext: { length: 32 },
    });
    expect(header).toBe(
      `PrivateToken challenge="${padded(challenge)}", token-key="${padded(keys[0].toBytes())}", max-age="42"`,
    );
  });

  test('is one for everybody in a window, and is not recorded', async () => {
    freezeTime();
    const spend = vi.fn();
    const origin = newOrigin({ store: { spend }, secret });
    const headers = new Set();
    for (let second = 0; second < 600; second++) {
      headers.add((await origin.challenge()).header);
      vi.advanceTimersByTime(1000);
    }
    expect(headers.size).toBe(2);
    expect(spend).not.toHaveBeenCalled();
  });

  test('can leave the key out', async () => {
    const { challenge, header } = await newOrigin({ includeKey: false }).challenge();
    expect(decodeWwwAuthenticate(header)).toEqual([{ challenge, maxAge: 300 }]);
  });

  test('has a context that all releases must agree on', async () => {
    freezeTime();
    const given = secret.slice();
    const origin = newOrigin({ store: forgetfulStore(), secret: given });
    given.fill(0);
    (await origin.challenge()).challenge.fill(0);
    const { redemptionContext } = decodeTokenChallenge((await origin.challenge()).challenge);
    const input = `zkdilithium token context ${Date.now() + 10 * MINUTE}`;
    expect(toHex(redemptionContext)).toBe(createHmac('sha256', secret).update(input).digest('hex'));
  });
});

describe.each(STORES)('with spent tokens %s', (_, storage) => {
  test('no refusal spends the real token', async () => {
    const origin = newOrigin(storage());
    const nonce = seedOf(5);
    const token = await tokenFor(origin, key, { nonce });
    const elsewhere = (options) =>
      tokenFor(newOrigin({ ...storage(), ...options }), key, { nonce });
    const cases = [
      ['unknown-challenge', await elsewhere({ name: 'other.example' })],
      ['unknown-challenge', await elsewhere({ issuerName: 'other.example' })],
      ['wrong-type', await elsewhere({ tokenType: 0x5a45 })],
      ['unknown-key', await tokenFor(origin, otherKey, { nonce })],
      ['malformed', Uint8Array.of(...token, 0)],
      ['malformed', token.subarray(0, -1)],
      ['malformed', token.subarray(0, 1)],
    ];
    for (let element = 0; element < 12; element++) {
      cases.push(['malformed', plusQ(token, 98 + 3 * element)]);
      cases.push(['invalid-signature', plusQ(token, 134 + 3 * element)]);
    }
    for (const [reason, bad] of cases) {
      expect(await origin.redeem(bad)).toEqual(refused(reason));
      expect(await origin.redeem(`PrivateToken token="${padded(bad)}"`)).toEqual(refused(reason));
    }
    for (const at of token.keys()) expect((await origin.redeem(flipped(token, at))).ok).toBe(false);
    expect(await origin.redeem(token)).toEqual(OK);
    expect(await origin.redeem(encodeAuthorization(token))).toEqual(refused('spent'));
  });

  test('an expired token does not spend a current one with its nonce', async () => {
    freezeTime();
    const origin = newOrigin(storage());
    const mint = () => tokenFor(origin, key, { nonce: seedOf(5) });
    const expired = await mint();
    vi.advanceTimersByTime(10 * MINUTE);
    expect(await origin.redeem(expired)).toEqual(refused('unknown-challenge'));
    expect(await origin.redeem(await mint())).toEqual(OK);
  });

  test('a nonce is spent under any signature and any honoured challenge', async () => {
    freezeTime();
    const origin = newOrigin(storage());
    const mint = () => tokenFor(origin, key, { nonce: seedOf(5) });
    expect(await origin.redeem(await mint())).toEqual(OK);
    expect(await origin.redeem(await mint())).toEqual(refused('spent'));
    vi.advanceTimersByTime(5 * MINUTE);
    expect(await origin.redeem(await mint())).toEqual(refused('spent'));
  });

  test('of concurrent redemptions, one succeeds, even if the bytes change meanwhile', async () => {
    const origin = newOrigin(storage());
    const token = await tokenFor(origin);
    const verdicts = Array.from({ length: 50 }, (_, i) => {
      const copy = token.slice();
      const verdict = origin.redeem(copy);
      copy.fill(i);
      return verdict;
    });
    expect(await Promise.all(verdicts)).toEqual([OK, ...Array(49).fill(refused('spent'))]);
  });

  test.each([
    ['first', 0],
    ['last', MINUTE - 1],
  ])("a challenge of its window's %s moment lasts to the end of the next", async (_, delay) => {
    freezeTime();
    const origin = newOrigin({ ...storage(), maxAge: 60 });
    vi.advanceTimersByTime(delay);
    const [early, late, tooLate] = await Promise.all([0, 1, 2].map(() => tokenFor(origin)));
    expect(await origin.redeem(early)).toEqual(OK);
    vi.advanceTimersByTime(2 * MINUTE - 1 - delay);
    expect(await origin.redeem(late)).toEqual(OK);
    expect(await origin.redeem(early)).toEqual(refused('spent'));
    vi.advanceTimersByTime(1);
    for (const token of [early, tooLate]) {
      expect(await origin.redeem(token)).toEqual(refused('unknown-challenge'));
    }
  });

  test('however the wall clock is set, a token is accepted exactly once', async () => {
    freezeTime();
    silenceErrors();
    const minutes = (min, max) => fc.integer({ min, max }).map((n) => n * MINUTE);
    const steps = fc.array(fc.tuple(minutes(0, 8), minutes(-30, 12)), { minLength: 4 });
    const property = fc.asyncProperty(steps, async (plan) => {
      const origin = newOrigin(storage());
      const spent = [];
      for (const [wait, jump] of plan) {
        // After a leap that is undone, a store of the user's own is not trusted for that window.
        if (await origin.ready().catch(() => true)) vi.advanceTimersByTime(5 * MINUTE + 200_000);
        spent.push(await tokenFor(origin));
        expect(await origin.redeem(spent.at(-1))).toEqual(OK);
        vi.advanceTimersByTime(wait);
        vi.setSystemTime(Date.now() + jump);
        for (const token of spent) expect((await origin.redeem(token)).ok).toBe(false);
      }
    });
    await fc.assert(property, { seed: 9577, numRuns: 25 });
  });
});

describe('the memory', () => {
  test('refuses when full, forgets nothing, and has room again after the expiry', async () => {
    freezeTime();
    const origin = newOrigin({ capacity: 2 });
    const first = await tokenFor(origin);
    expect(await origin.redeem(first)).toEqual(OK);
    vi.advanceTimersByTime(5 * MINUTE);
    const [second, third, fourth] = await Promise.all([0, 1, 2].map(() => tokenFor(origin)));
    expect(await origin.redeem(second)).toEqual(OK);
    expect(await origin.redeem(third)).toMatchObject(refused('store-full'));
    expect(await origin.redeem(first)).toEqual(refused('spent'));
    vi.advanceTimersByTime(5 * MINUTE);
    expect(await origin.redeem(third)).toEqual(OK);
    expect(await origin.redeem(second)).toEqual(refused('spent'));
    expect(await origin.redeem(fourth)).toMatchObject(refused('store-full'));
  });

  test('may be lost in a restart, which makes no token good again', async () => {
    const origin = newOrigin();
    const token = await tokenFor(origin);
    expect(await origin.redeem(token)).toEqual(OK);
    expect(await newOrigin().redeem(token)).toEqual(refused('unknown-challenge'));
  });
});

describe('a shared store', () => {
  test('serves origins whose clocks are five minutes apart', async () => {
    freezeTime();
    const shared = { store: forgetfulStore(), secret };
    const [slow, fast] = [newOrigin(shared), newOrigin(shared)];
    // An origin keeps the latest time that it has seen.
    vi.setSystemTime(Date.now() + 5 * MINUTE);
    const [token, another] = [await tokenFor(fast), await tokenFor(fast)];
    vi.setSystemTime(Date.now() - 5 * MINUTE);
    expect(await fast.redeem(token)).toEqual(OK);
    expect(await slow.redeem(another)).toEqual(OK);
    vi.advanceTimersByTime(15 * MINUTE - 1);
    expect(await fast.redeem(token)).toEqual(refused('unknown-challenge'));
    expect(await slow.redeem(token)).toEqual(refused('spent'));
    vi.advanceTimersByTime(1);
    expect(await slow.redeem(token)).toEqual(refused('unknown-challenge'));
  });

  test('keeps a record long enough after one clock has jumped ahead and back', async () => {
    silenceErrors();
    freezeTime();
    const shared = { store: forgetfulStore(), secret, maxAge: 3600 };
    const [jumpy, steady] = [newOrigin(shared), newOrigin(shared)];
    const token = await tokenFor(steady);
    vi.setSystemTime(Date.now() + 15 * MINUTE);
    await jumpy.challenge();
    vi.setSystemTime(Date.now() - 15 * MINUTE);
    expect(await jumpy.redeem(token)).toEqual(OK);
    for (let minute = 0; minute <= 120; minute++) {
      expect((await steady.redeem(token)).ok).toBe(false);
      vi.advanceTimersByTime(MINUTE);
    }
  });

  /** What `action` gives on a machine whose wall clock is so many seconds ahead. */
  async function ahead(seconds, action) {
    vi.setSystemTime(Date.now() + 1000 * seconds);
    const result = await action();
    vi.setSystemTime(Date.now() - 1000 * seconds);
    return result;
  }

  test.each([61, 300])('with a maxAge of 30, serves clocks %i s apart', async (skew) => {
    freezeTime();
    vi.advanceTimersByTime(29_999);
    const shared = { store: forgetfulStore(), secret, maxAge: 30 };
    const fromFast = await ahead(skew, () => tokenFor(newOrigin(shared)));
    expect(await newOrigin(shared).redeem(fromFast)).toEqual(OK);

    // A challenge from a slow clock looks like an old one, so it takes `clockSkew`.
    const [slow, fast] = [0, 1].map(() => newOrigin({ ...shared, clockSkew: skew }));
    const fromSlow = await tokenFor(slow);
    const strict = await ahead(skew, () => newOrigin(shared).redeem(fromSlow));
    expect(strict).toEqual(refused('unknown-challenge'));
    expect(await ahead(skew, () => fast.redeem(fromSlow))).toEqual(OK);
    vi.advanceTimersByTime(1000 * (30 + skew));
    expect(await slow.redeem(fromSlow)).toEqual(refused('spent'));
    vi.advanceTimersByTime(1);
    expect(await slow.redeem(fromSlow)).toEqual(refused('unknown-challenge'));
  });

  test.each([
    [601, 1],
    [1000, 10],
  ])('serves a peer after %i steps back of a second, %i s apart', async (steps, seconds) => {
    silenceErrors();
    freezeTime();
    const shared = { store: forgetfulStore(), secret };
    const stepped = newOrigin(shared);
    for (let step = 0; step < steps; step++) {
      await stepped.challenge();
      vi.advanceTimersByTime(1000 * seconds);
      vi.setSystemTime(Date.now() - 1000);
    }
    expect(await newOrigin(shared).redeem(await tokenFor(stepped))).toEqual(OK);
    expect(await stepped.redeem(await tokenFor(newOrigin(shared)))).toEqual(OK);
  });

  test.each([1, 30, 3600])('outlasts a clock that catches up, with maxAge %i', async (maxAge) => {
    silenceErrors();
    freezeTime();
    const shared = { store: forgetfulStore(), secret, maxAge, clockSkew: 300 };
    const origin = newOrigin(shared);
    const token = await ahead(Math.max(maxAge, 300), () => tokenFor(newOrigin(shared)));
    expect(await origin.redeem(token)).toEqual(OK);
    vi.setSystemTime(Date.now() - 1000 * MINUTE);
    let reason = 'spent';
    while (reason === 'spent') {
      vi.advanceTimersByTime(MINUTE);
      ({ reason } = await origin.redeem(token));
    }
    expect(reason).toBe('unknown-challenge');
  });

  const failure = new Error('down');
  const fail = () => {
    throw failure;
  };
  test.each([
    ['throws', fail, /down/],
    ['rejects', () => Promise.reject(failure), /down/],
    ['gives nothing', () => {}, /true or false/],
    ['gives what is only truthy', async () => 'OK', /true or false/],
    ['hangs', () => new Promise(() => {}), /no answer in 2000 ms/],
  ])('that %s gets the token refused', async (_, spend, message) => {
    freezeTime();
    const origin = newOrigin({ store: { spend }, secret });
    const verdict = origin.redeem(await tokenFor(origin));
    await vi.advanceTimersByTimeAsync(2000);
    expect(await verdict).toMatchObject(refused('store-failed'));
    expect((await verdict).cause.message).toMatch(message);
  });

  test('is not believed after the expiry, and leaves no timer behind', async () => {
    freezeTime();
    const spend = () => {
      vi.advanceTimersByTime(2000);
      return true;
    };
    const origin = newOrigin({ store: { spend }, secret, maxAge: 1 });
    expect(await origin.redeem(await tokenFor(origin))).toEqual(refused('unknown-challenge'));
    expect(vi.getTimerCount()).toBe(0);
  });
});

test('tokens of every listed key and of a chosen type are accepted', async () => {
  const origin = newOrigin({ keys: [key.verifyingKey, otherKey.verifyingKey], tokenType: 0xfffe });
  for (const signer of [key, otherKey]) {
    expect(await origin.redeem(await tokenFor(origin, signer))).toEqual(OK);
  }
});

test('a token may be an ArrayBuffer or a view into a larger buffer', async () => {
  const origin = newOrigin();
  const view = Buffer.concat([seedOf(0), await tokenFor(origin), seedOf(0)]).subarray(32, -32);
  expect(await origin.redeem(view)).toEqual(OK);
  expect(await origin.redeem((await tokenFor(origin)).buffer)).toEqual(OK);
});

test('redeem gives a reason for any value', async () => {
  const origin = newOrigin();
  const detached = await tokenFor(origin);
  structuredClone(detached.buffer, { transfer: [detached.buffer] });
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  for (const value of [undefined, null, '', 'Bearer abc']) {
    expect(await origin.redeem(value)).toEqual(refused('missing'));
  }
  expect(await origin.redeem(new Uint8Array(0))).toEqual(refused('malformed'));
  for (const value of [1, {}, ['x'], Symbol(), proxy, detached]) {
    const cause = expect.any(TypeError);
    expect(await origin.redeem(value)).toEqual({ ...refused('malformed'), cause });
  }
  const { cause } = await origin.redeem(new Request('https://origin.example'));
  expect(cause.message).toMatch(/^token must be .*, not a Request; .*Authorization value/);
  const header = encodeAuthorization(await tokenFor(origin));
  expect(await origin.redeem(header.padEnd(16_385))).toEqual(refused('too-long'));
  expect(await origin.redeem(header.padEnd(16_384))).toEqual(OK);
});

test('constructors need no WebCrypto, clock or timer, as a Worker loads without them', async () => {
  const token = await tokenFor(newOrigin());
  onTestFinished(() => void vi.unstubAllGlobals());
  const forbidden = ['crypto', 'Date', 'performance', 'setTimeout'];
  for (const name of forbidden) vi.stubGlobal(name, undefined);
  let origin: Origin;
  try {
    newIssuer();
    origin = newOrigin();
  } finally {
    vi.unstubAllGlobals();
  }
  vi.stubGlobal('crypto', undefined);
  expect(await origin.redeem(token)).toMatchObject({
    ...refused('internal'),
    cause: { code: 'RANDOM_UNAVAILABLE' },
  });
  vi.unstubAllGlobals();
  expect(await origin.redeem(await tokenFor(origin))).toEqual(OK);
});

const store = forgetfulStore();
test.each([
  [{ secret }, /^options.secret needs options.store/],
  [{ store, secret: 'password' }, /^options.secret must be a Uint8Array/],
  [{ store, secret: secret.subarray(1) }, /^options.secret must have 32 bytes/],
  [{ store: new Set() }, /^options.store.spend must be a function/],
  [{ store: null }, /^options.store.spend must be a function/],
  [{ store, capacity: 5 }, /^options.capacity does not apply/],
  [{ store }, /^options.secret is required with a store that has no keep and put/],
  [{ store, secret, storeTimeout: 0 }, /^options.storeTimeout must be an integer from 1/],
  [{ storeTimeout: 5 }, /^options.storeTimeout needs options.store/],
  [{ capacity: Number.POSITIVE_INFINITY }, /^options.capacity must be an integer/],
  [{ name: 'https://origin.example' }, /^options.name must be an ASCII host/],
  [{ name: 'a.example,b.example' }, /^options.name must be an ASCII host/],
  [{ name: 'a.example:65536' }, /^options.name must be an ASCII host/],
  ...['%zz', 'a%4', '[:::::]', '[1.2]', '[::1::2]:80'].map((name) => [
    { name },
    /^options.name must be an ASCII host/,
  ]),
  [{ clockSkew: 5 }, /^options.clockSkew needs options.store/],
  [{ store, secret, clockSkew: 301 }, /^options.clockSkew must be an integer from 0 to 300/],
  [{ name: 'a'.repeat(256) }, /^options.name must be an ASCII host/],
  [{ issuerName: undefined }, /^options.issuerName must be a string/],
  [{ keys: [] }, /^options.keys must not be empty/],
  [{ keys: key.verifyingKey }, /^options.keys must be an array/],
  [{ keys: [key] }, /^options.keys\[0\] must be a VerifyingKey, not a SigningKey/],
  [{ maxAge: 0.5 }, /^options.maxAge must be an integer/],
  [{ maxAge: '60' }, /^options.maxAge must be a number/],
  [{ tokenType: 65_536 }, /^options.tokenType must be an integer from 0 to 65535/],
  [{ includeKey: 'no' }, /^options.includeKey must be a boolean/],
  [{ maxage: 60 }, /^options.maxage is not one of/],
])('bad options %# are refused', (options, message) => {
  expect(() => newOrigin(options)).toThrow(message);
});

test.each(['[::1]:8443', '[::ffff:1.2.3.4]', 'a%2Db.example', '127.0.0.1:80'])(
  '%s is a name',
  async (name) => {
    const { challenge } = await newOrigin({ name }).challenge();
    expect(decodeTokenChallenge(challenge).originInfo).toEqual([name]);
  },
);

test('the options are required', () => {
  expect(() => new Origin()).toThrow(/^options must be an object/);
});
