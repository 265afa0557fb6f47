import * as entries from './by-name.js';
import { SEED } from './gold.js';
import { probeAll } from './probe-all.js';
import { probeVisit } from './probe-visit.js';

// Servers set up their keys as they start, when workerd gives no random bytes.
const key = entries.main.SigningKey.fromSeed(SEED);
entries.credentials.CredentialIssuer.fromSeed(SEED, { born: 'date' });
const issuerName = 'issuer.example';
new entries.privacyPass.Issuer({ name: issuerName, keys: [key] });
new entries.privacyPass.Origin({ name: 'origin.example', issuerName, keys: [key.verifyingKey] });

export default {
  async test() {
    console.log(JSON.stringify({ ...(await probeAll(entries)), visit: await probeVisit() }));
  },
};
