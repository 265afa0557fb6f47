/** A protected site on loopback and its visitor, for each token type. */

import { onTestFinished, vi } from 'vitest';
import { memoryStore } from 'zkdilithium/privacy-pass';
import { fetchWithToken } from 'zkdilithium/privacy-pass/linkable';
import {
  fetchWithCredential,
  memoryWallet,
  obtainCredential,
} from 'zkdilithium/privacy-pass/unlinkable';
import * as linkable from './support.js';
import * as unlinkable from './unlinkable-support.js';

export function silenceErrors() {
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  return log;
}

/** A client's `fetch` that reaches `issuer` with no socket, and notes each token or pass it sends. */
const connect = (issuer, sent) => (request, init) => {
  if (new URL(request.url).host === issuer.name) return issuer.fetch(request);
  if (request.headers.has('authorization')) sent.push(request.headers.get('authorization'));
  return fetch(request, init);
};

/** Each gives a maker of origins called `name`, and a client who can pay for a single visit. */
export const TOKENS = {
  async linkable(name) {
    const [sent, authorize] = [[], vi.fn().mockReturnValueOnce(true)];
    const options = {
      issuers: ['issuer.example'],
      fetch: connect(linkable.newIssuer({ authorize }), sent),
    };
    return {
      sent,
      newOrigin: (more) => linkable.newOrigin({ name, ...more }),
      visit: (path, init) => fetchWithToken(`http://${name}${path}`, init, options),
    };
  },
  async unlinkable(name, { policies = [{}] } = {}) {
    const [sent, wallet, quota] = [
      [],
      memoryWallet(),
      { limit: 1, window: unlinkable.lastingWindow() },
    ];
    const fetch = connect(unlinkable.newIssuer(), sent);
    await obtainCredential('issuer.example', { wallet, fetch });
    const allow = { [name]: policies.map((policy) => unlinkable.consentTo(policy, quota)) };
    const prover = unlinkable.STAND_IN;
    const options = { issuers: ['issuer.example'], wallet, fetch, allow, prover };
    return {
      sent,
      newOrigin: (more) => unlinkable.newOrigin({ name, ...quota, ...more }),
      visit: (path, init) => fetchWithCredential(`http://${name}${path}`, init, options),
    };
  },
};

/**
 * Serves `makeListener(origin)`. With `peers`, two origins on one store take turns at the requests,
 * as two processes behind a balancer would.
 */
export async function deploySite(token, makeListener, { peers = false, origin, ...client } = {}) {
  const listeners = [];
  let turn = 0;
  const { host, url } = await linkable.listenNode(
    () => (request, response) => listeners[turn++ % listeners.length](request, response),
  );
  const parties = await TOKENS[token](host, client);
  const shared = { store: memoryStore(), secret: linkable.seedOf(9), ...origin };
  for (const _ of peers ? [1, 2] : [1]) listeners.push(makeListener(parties.newOrigin(shared)));
  return {
    ...parties,
    url,
    /** Sends the visitor's last token or pass again, and follows no redirect. */
    replay: (path, method = 'GET') =>
      fetch(url + path, {
        method,
        redirect: 'manual',
        headers: { authorization: parties.sent.at(-1) },
      }),
  };
}
