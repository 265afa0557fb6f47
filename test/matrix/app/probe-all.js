import { hex, MESSAGE, SEED } from './gold.js';
import { probeSignatures } from './probe-signatures.js';

function probeZk({ SigningKey }, { witness }) {
  const key = SigningKey.fromSeed(SEED);
  const mu = key.verifyingKey.mu(MESSAGE);
  return { mu: hex(mu), cTilde: witness(key.verifyingKey, key.sign(MESSAGE), mu).cTilde.length };
}

function newParties({ SigningKey }, { Issuer, Origin }) {
  const key = SigningKey.generate();
  const issuerName = 'issuer.example';
  const issuer = new Issuer({ name: issuerName, keys: [key] });
  const origin = new Origin({ name: 'origin.example', issuerName, keys: [key.verifyingKey] });
  return { key, issuerName, issuer, origin };
}

/** One token from challenge to redemption, and then its replay. */
async function probeTokens({ key, issuerName, issuer, origin }, { createTokenRequest }) {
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

/** What the origin receives of a POST of bytes that `fetchWithToken` has to send twice. */
async function probeFetch({ issuerName, issuer, origin }, { fetchWithToken }) {
  async function fetch(request) {
    if (new URL(request.url).host === issuerName) return issuer.fetch(request);
    if ((await origin.redeem(request.headers.get('authorization'))).ok) {
      return Response.json([request.headers.get('content-type'), await request.text()]);
    }
    const headers = { 'www-authenticate': (await origin.challenge()).header };
    return new Response(null, { status: 401, headers });
  }
  const post = async (headers) => {
    const init = { method: 'POST', headers, body: MESSAGE };
    const options = { issuers: [issuerName], fetch };
    return (await fetchWithToken('https://origin.example/', init, options)).json();
  };
  return [await post({}), await post({ 'content-type': 'text/Example' })];
}

/** Runs all three portable entries. */
export async function probeAll({ main, zk, privacyPass }) {
  const parties = newParties(main, privacyPass);
  return {
    ...probeSignatures(main),
    zk: probeZk(main, zk),
    tokens: await probeTokens(parties, privacyPass),
    posted: await probeFetch(parties, privacyPass),
  };
}
