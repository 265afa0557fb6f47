/** A page that is trusted with the wallet. A test puts its own hosts and limit in a copy. */

import { createProverWorker } from 'zkdilithium/credentials/worker';
import * as pp from 'zkdilithium/privacy-pass/unlinkable';

const bounds = { born: { max: 'today-18y' } };
const issuer = { name: 'issuer.example', url: 'http://127.0.0.1:8001', credentials: 'include' };
const options = {
  issuers: [issuer],
  prover: createProverWorker(),
  allow: {
    '127.0.0.1:8002': { show: ['country'], bounds, limit: 10, window: 3600, maxRevoked: 100 },
  },
};

export function openSession(accountId) {
  const wallet = pp.indexedDbWallet(`wallet-${accountId}`);
  return {
    signIn: () => pp.obtainCredential(issuer, { wallet }),
    visit: (path) =>
      pp.fetchWithCredential(`http://127.0.0.1:8002${path}`, {}, { ...options, wallet }),
    signOut: () => pp.clearWallet(wallet),
  };
}
