/** What the tests of an issuer's members share. */

import { RevocationList } from 'zkdilithium/credentials';
import { memoryStore } from 'zkdilithium/privacy-pass';
import { prepareSharedStores } from '../shared-stores.js';
import { DIRECTORY_PATH } from '../support.js';
import { HOUR, key, keyOf, MEMBER, newIssuer } from '../unlinkable-support.js';

export const DAY = 24 * HOUR;
export const WALLET = 'https://wallet.example/';
export const undatedKey = keyOf(3, { born: 'date', country: 'text' });

export const STORE_KINDS = ['memory', 'SQLite', 'Redis'];

/** Runs a Redis for this file. It gives a function that opens an empty store of a kind. */
export function prepareStores() {
  const shared = prepareSharedStores();
  return (kind) => (kind === 'memory' ? memoryStore() : shared[kind]()());
}

/** A made-up holder whose handle is `n`. Those that differ only in `twin` have one handle. */
export function makeHolder(n, twin = 0) {
  const holder = Buffer.alloc(36);
  holder.writeUIntLE(n, 0, 3);
  holder[12] = twin;
  return holder;
}

/** Talks to an issuer through `fetch`, which is its own handler or reaches it at `base`. */
export function connect(fetch, base = 'https://issuer.example') {
  const send = (path, init?) => fetch(new Request(new URL(path, base), init));
  async function post(path, headers, holder, { info } = key) {
    const bytes = typeof holder === 'number' ? makeHolder(holder) : holder;
    return send(path, {
      method: 'POST',
      headers: { 'content-type': 'application/private-credential-request', ...headers },
      body: Buffer.concat([Uint8Array.of(1), info.id, bytes]),
    });
  }
  async function readOutcome(response) {
    await response.arrayBuffer();
    if (response.ok) return 'issued';
    return response.headers.get('private-token-refusal') ?? String(response.status);
  }
  async function locateList({ info } = key) {
    const entries = (await (await send(DIRECTORY_PATH)).json())['token-keys'];
    const isWanted = (entry) => Buffer.from(entry['token-key'], 'base64url').equals(info.toBytes());
    return entries.find(isWanted)['revocation-list'];
  }
  const fetchList = async (under = key) =>
    RevocationList.fromBytes(await (await send(await locateList(under))).arrayBuffer(), under.info);
  return {
    send,
    post,
    locateList,
    fetchList,
    /** Asks for a credential as a signed-in account. It gives `issued`, or the refusal. */
    enrol: async (account, holder, under?) =>
      readOutcome(await post('/token-request', { 'x-account': account }, holder, under)),
    enrolByCode: async (code, holder, under?) =>
      readOutcome(
        await post('/token-enrolment', { authorization: `Bearer ${code}` }, holder, under),
      ),
    /** Which of the made-up holders 1 to 9 a key's list has. */
    async listRevoked(under?) {
      const list = await fetchList(under);
      return [1, 2, 3, 4, 5, 6, 7, 8, 9].filter((n) => list.has(makeHolder(n)));
    },
  };
}

export const readLink = (link) => new URLSearchParams(new URL(link).hash.slice(1));

/** An issuer with the default `devices`, which takes the account from a header. */
export function openIssuer(options = {}) {
  const issuer = newIssuer({
    account: ({ headers }) => headers.get('x-account'),
    devices: undefined,
    ...options,
  });
  const makeCode = async (account, more = {}) =>
    readLink(await issuer.enrolmentLink(account, { wallet: WALLET, ...more })).get('code');
  return { issuer, makeCode, ...connect(issuer.fetch) };
}

/** An `attributes` hook whose credentials are good through the day that is `days` from now. */
export const expireAfter = (days) => () => ({
  ...MEMBER,
  expires: new Date(Date.now() + days * DAY).toISOString().slice(0, 10),
});
