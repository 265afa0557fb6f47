import { hex, MESSAGE, SEED } from './gold.js';
import { probeSignatures } from './probe-signatures.js';

function probeZk({ SigningKey }, { witness }) {
  const key = SigningKey.fromSeed(SEED);
  const mu = key.verifyingKey.mu(MESSAGE);
  return { mu: hex(mu), cTilde: witness(key.verifyingKey, key.sign(MESSAGE), mu).cTilde.length };
}

/** One token from challenge to redemption, and then its replay. */
async function probeTokens({ SigningKey }, { Issuer, Origin, createTokenRequest }) {
  const key = SigningKey.generate();
  const issuerName = 'issuer.example';
  const issuer = new Issuer({ name: issuerName, keys: [key] });
  const origin = new Origin({ name: 'origin.example', issuerName, keys: [key.verifyingKey] });
  const { challenge } = await origin.challenge();
  const { request, finalize } = await createTokenRequest(challenge, key.verifyingKey);
  const response = await issuer.fetch(
    new Request(`https://${issuerName}/token-request`, {
      method: 'POST',
      headers: { 'Content-Type': 'application/private-token-request' },
      body: request,
    }),
  );
  const token = await finalize(await response.arrayBuffer());
  const first = await origin.redeem(token);
  return { length: token.length, first, replay: await origin.redeem(token) };
}

/** Runs all three portable entries. */
export async function probeAll({ main, zk, privacyPass }) {
  return {
    ...probeSignatures(main),
    zk: probeZk(main, zk),
    tokens: await probeTokens(main, privacyPass),
  };
}
