/** The parties that the tests of unlinkable tokens set up. */

import { createHash } from 'node:crypto';
import { onTestFinished, vi } from 'vitest';
import { CredentialIssuer } from 'zkdilithium/credentials';
import { memoryStore } from 'zkdilithium/privacy-pass';
import {
  createUnlinkableToken,
  fetchWithCredential,
  memoryWallet,
  obtainCredential,
  UnlinkableIssuer,
  UnlinkableOrigin,
} from 'zkdilithium/privacy-pass/unlinkable';
import { PRESENTATION_FORMAT } from '../../js/credentials/limits.js';
import { seedOf } from './support.js';

export const SCHEMA = { born: 'date', country: 'text', expires: 'date' };
export const keyOf = (n: number, schema = SCHEMA) => CredentialIssuer.fromSeed(seedOf(n), schema);
export const [key, otherKey] = [keyOf(1), keyOf(2)];
export const MEMBER = { born: '1990-05-17', country: 'NZ', expires: '2599-01-01' };
export const ADULT = {
  show: ['country'],
  bounds: { born: { max: 'today-18y' }, expires: { min: 'today' } },
};
export const SHOP = 'https://shop.example';
export const TOKEN_TYPE = 'application/private-token';
export const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];

/** Stops the clocks for this test, by default at the start of a day. Timers run on. */
export function freezeClocks(now = Date.UTC(2030, 0, 1)) {
  vi.useFakeTimers({ now, toFake: ['Date', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
}

export { lastingWindow } from '../../bench/instruments/window.js';

const digest = (...parts) => createHash('sha512').update(JSON.stringify(parts)).digest('hex');

/** As in a real proof, a list counts by its entries alone, which lie between its head and its signature. */
const digestStatement = ({ id }, { revoked, ...policy }) =>
  digest(id, policy, revoked?.toBytes().subarray(49, -2340));

/**
 * Takes the place of the proof system, in tests of what surrounds it: a real proof costs a few hundred
 * milliseconds. It binds the same values and has the same tags, but hides nothing and checks no rule or list.
 */
export const STAND_IN = {
  async present(credential, policy, { counter }) {
    const { info, attributes } = credential;
    const secret = credential.toBytes().subarray(1, 33);
    const { issuerName, audience, limit, scope } = policy;
    const tag = digest(secret, issuerName ?? info.id, audience, limit, scope, counter);
    const shown = Object.fromEntries(policy.show.map((name) => [name, attributes[name]]));
    const claims = JSON.stringify({ statement: digestStatement(info, policy), shown }).padEnd(
      50_000,
    );
    const head = [Uint8Array.of(PRESENTATION_FORMAT), Buffer.from(tag, 'hex').subarray(0, 36)];
    return Buffer.concat([...head, Buffer.from(claims)]);
  },
  async verify(presentation, info, policy) {
    const claims = new Response(presentation.subarray(37));
    const { statement, shown } = await claims.json().catch(() => ({}));
    if (statement !== digestStatement(info, policy)) return { ok: false, reason: 'invalid-proof' };
    return { ok: true, attributes: shown, tag: presentation.slice(1, 37) };
  },
};

export const newIssuer = (options = {}) =>
  new UnlinkableIssuer({
    name: 'issuer.example',
    keys: [key],
    store: memoryStore(),
    account: () => 'm-1',
    devices: 100,
    attributes: () => MEMBER,
    ...options,
  });

export const ORIGIN_OPTIONS = {
  name: 'shop.example',
  issuerName: 'issuer.example',
  keys: [key.info],
  revocation: false,
  limit: 3,
  window: 3600,
};
export const newOrigin = (options = {}) =>
  new UnlinkableOrigin({
    ...ORIGIN_OPTIONS,
    store: memoryStore(),
    verify: STAND_IN.verify,
    ...options,
  });

/** Consent to a policy, with the limit and the window of an origin that has these options. */
export function consentTo(policy, options = {}) {
  const { limit, window } = { ...ORIGIN_OPTIONS, ...options };
  return { limit, window, maxRevoked: 100, ...policy };
}

export const showVisit = (_, { attributes }) => Response.json(attributes);

export const posting = (token, url = SHOP, headers = {}) =>
  new Request(url, {
    method: 'POST',
    headers: { 'content-type': TOKEN_TYPE, ...headers },
    body: token,
    duplex: 'half',
  });

/** A wallet whose owner has signed in at `issuer`. That happens just before its first use. */
export function enrolledWallet(issuer = newIssuer(), wallet = memoryWallet()) {
  let signIn: Promise<unknown> | undefined;
  return {
    async update(change) {
      signIn ??= obtainCredential('issuer.example', { wallet, fetch: issuer.fetch });
      await signIn;
      return wallet.update(change);
    },
  };
}

/**
 * An issuer, an origin with one route, and a client, joined without sockets. A test may replace the
 * handlers in `hosts`. `log` has a line for each request.
 */
export function world({
  issuer: issuing = {},
  origin: guarding = {},
  route = ADULT,
  client = {},
} = {}) {
  const [issuer, origin] = [newIssuer(issuing), newOrigin(guarding)];
  const hosts = {
    'issuer.example': issuer.fetch,
    'shop.example': origin.protect(showVisit, route),
  };
  const log = [];
  async function fetch(request) {
    const { host } = new URL(request.url);
    const response = await hosts[host](request);
    log.push(`${request.method} ${host.split('.')[0]} ${response.status}`);
    return response;
  }
  const options = {
    issuers: ['issuer.example'],
    wallet: enrolledWallet(issuer),
    allow: { 'shop.example': consentTo(ADULT, guarding) },
    prover: STAND_IN,
    fetch,
    ...client,
  };
  return {
    issuer,
    origin,
    hosts,
    log,
    options,
    signIn: (wallet = options.wallet, trusted = 'issuer.example') =>
      obtainCredential(trusted, { wallet, fetch }),
    visit: (more = {}, url = SHOP, init = {}) =>
      fetchWithCredential(url, init, { ...options, ...more }),
    /** A token for the current challenge of the route. */
    async token(more = {}, url = SHOP) {
      const { headers } = await hosts[new URL(url).host](new Request(url));
      return createUnlinkableToken(url, headers.get('www-authenticate'), { ...options, ...more });
    },
  };
}

export async function textIn(wallet) {
  let text = '';
  await wallet.update((stored) => (text = stored));
  return text;
}

/** A cheat's wallet: the same secret and credentials, with the used counters as they are now. */
export async function copyOf(wallet) {
  const [text, copy] = [await textIn(wallet), memoryWallet()];
  await copy.update(() => text);
  return copy;
}

export const outcomeOf = async (response) => `${response.status} ${(await response.text()).trim()}`;
