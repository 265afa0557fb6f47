import { hex, MESSAGE, SEED } from './gold.js';
import { probeCredentials } from './probe-credentials.js';
import { probeSignatures } from './probe-signatures.js';

function probeZk({ SigningKey }, { witness }) {
  const key = SigningKey.fromSeed(SEED);
  const mu = key.verifyingKey.mu(MESSAGE);
  return { mu: hex(mu), cTilde: witness(key.verifyingKey, key.sign(MESSAGE), mu).cTilde.length };
}

/** A key that has been through JSON signs a Blob, which is then verified as a stream. */
async function probeFiles({ SigningKey, VerifyingKey }) {
  const key = SigningKey.fromJwk(JSON.parse(JSON.stringify(SigningKey.fromSeed(SEED).toJwk())));
  const verifier = VerifyingKey.fromJwk(key.verifyingKey.toJwk());
  const signature = await key.signStream(new Blob([MESSAGE]));
  const valid = await verifier.verifyStream(signature, new Response(MESSAGE).body);
  const clones = [key.toJwk(), key, verifier].map((value) => {
    try {
      return Boolean(structuredClone(value));
    } catch {
      return false;
    }
  });
  // Each engine has to tell in its own way that other code has read a stream and released it.
  const used = new Response(MESSAGE).body;
  const reader = used.getReader();
  await reader.read();
  reader.releaseLock();
  const again = await key.signStream(used).then(hex, ({ message }) => message);
  return { signature: hex(signature), valid, clones, again };
}

function newParties({ SigningKey }, { Issuer, Origin }) {
  const key = SigningKey.generate();
  const issuerName = 'issuer.example';
  const issuer = new Issuer({ name: issuerName, keys: [key], authorize: () => true });
  const origin = new Origin({ name: 'origin.example', issuerName, keys: [key.verifyingKey] });
  return { key, issuerName, issuer, origin };
}

/** One token from challenge to redemption, and then its replay. */
async function probeTokens({ key, issuer, origin }, privacyPass, common) {
  const [{ challenge }] = common.decodeWwwAuthenticate((await origin.challenge()).header);
  const { request, finalize } = await privacyPass.createTokenRequest(challenge, key.verifyingKey);
  const token = await finalize(await issuer.issue(request));
  const header = privacyPass.encodeAuthorization(token);
  const first = await origin.redeem(header);
  const again = privacyPass.encodeToken(
    privacyPass.decodeToken(privacyPass.decodeAuthorization(header)),
  );
  return { length: token.length, first, replay: await origin.redeem(again) };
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

/** Runs the portable entries, but for the calls that need the Fetch API or streams. */
export async function probeWithoutHttp({ main, zk, common, privacyPass, credentials }) {
  return {
    ...probeSignatures(main),
    zk: probeZk(main, zk),
    credentials: await probeCredentials(credentials),
    tokens: await probeTokens(newParties(main, privacyPass), privacyPass, common),
  };
}

/** Runs the portable entries. */
export async function probeAll(entries) {
  const { main, privacyPass } = entries;
  const posted = await probeFetch(newParties(main, privacyPass), privacyPass);
  return { ...(await probeWithoutHttp(entries)), posted, files: await probeFiles(main) };
}
