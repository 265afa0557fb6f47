/** One unlinkable visit, with all three roles in this runtime. */

import { CredentialIssuer } from 'zkdilithium/credentials';
import { memoryStore } from 'zkdilithium/privacy-pass';
import * as unlinkable from 'zkdilithium/privacy-pass/unlinkable';
import { SEED } from './gold.js';

// Servers make their routes as they start, when workerd has no random bytes and its clock says 1970.
const key = CredentialIssuer.fromSeed(SEED, { born: 'date', country: 'text' });
const attributes = () => ({ born: '1990-05-17', country: 'NZ' });
const issuer = new unlinkable.UnlinkableIssuer({
  name: 'issuer.example',
  keys: [key],
  store: memoryStore(),
  account: () => 'member',
  devices: 100,
  attributes,
});
const policy = { show: ['country'], bounds: { born: { min: 'today-120y', max: 'today-18y' } } };
const route = new unlinkable.UnlinkableOrigin({
  name: 'origin.example',
  issuerName: issuer.name,
  keys: [key.info],
  issuerUrl: 'https://issuer.example',
  fetch: issuer.fetch,
  store: memoryStore(),
  limit: 10,
  window: 3600,
}).protect(
  async (request, visit) => new Response(`${await request.text()} ${visit.attributes.country}`),
  policy,
);

export async function probeVisit() {
  const wallet = unlinkable.memoryWallet();
  await unlinkable.obtainCredential(issuer.name, { wallet, fetch: issuer.fetch });
  const response = await unlinkable.fetchWithCredential(
    'https://origin.example/',
    { method: 'POST', body: 'hello' },
    {
      issuers: [issuer.name],
      wallet,
      allow: { 'origin.example': { ...policy, limit: 10, window: 3600, maxRevoked: 100 } },
      fetch: (request) => route(request),
    },
  );
  return response.text();
}
