import {
  type BackendName,
  backend,
  keygen,
  SigningKey,
  sign,
  VerifyingKey,
  verify,
  ZkDilithiumError,
} from 'zkdilithium';
import { CredentialIssuer, type Policy, requestCredential } from 'zkdilithium/credentials';
import { verifyPresentation } from 'zkdilithium/credentials/native';
import { createProverWorker } from 'zkdilithium/credentials/worker';
import * as native from 'zkdilithium/native';
import * as pass from 'zkdilithium/privacy-pass';
import * as linkable from 'zkdilithium/privacy-pass/linkable';
import { createTokenRequest, Issuer, Origin } from 'zkdilithium/privacy-pass/linkable';
import * as unlinkable from 'zkdilithium/privacy-pass/unlinkable';
import { commit, poseidon } from 'zkdilithium/zk';

const { publicKey, secretKey } = keygen();
const message = new TextEncoder().encode('hello');
const signature: Uint8Array = sign(message, secretKey, { extraEntropy: true });
export const valid: boolean = verify(signature, message, publicKey);
export const name: BackendName = backend();
export const code = (error: unknown) => error instanceof ZkDilithiumError && error.code;

// Outputs go into web APIs as they are.
export const digest = crypto.subtle.digest('SHA-256', publicKey);

// Keys of either entry fit everywhere.
const key: SigningKey = native.SigningKey.generate();
const verifier: VerifyingKey = SigningKey.generate().verifyingKey;
export const mu: Uint8Array = commit(verifier, poseidon([]), []);

// Every kind of output fits a Blob.
const token = linkable.decodeToken(signature);
const offers = pass.decodeWwwAuthenticate('');
export const blob: Blob = new Blob([
  ...[token.nonce, token.challengeDigest, token.tokenKeyId, token.authenticator],
  ...offers.flatMap(({ challenge, tokenKey }) => (tokenKey ? [challenge, tokenKey] : [])),
  pass.decodeTokenChallenge(signature).redemptionContext,
  ...[key.sign(message), key.toBytes(), verifier.id, verifier.mu(message), poseidon([])],
]);

// Every kind of input that works is accepted.
for (const bytes of [signature, signature.buffer, new ArrayBuffer(1), new SharedArrayBuffer(1)]) {
  key.sign(bytes, { context: bytes, extraEntropy: bytes });
  verifier.verifyBatch([{ signature: bytes, message: bytes }], { context: bytes });
  linkable.encodeToken({ ...token, nonce: bytes });
  pass.encodeWwwAuthenticate([{ challenge: bytes, tokenKey: bytes }]);
  pass.encodeTokenChallenge({ ...pass.decodeTokenChallenge(bytes), redemptionContext: bytes });
}
export const mine: linkable.Token = { ...token, nonce: signature };
export const mus: Uint8Array[] = [message].map(verifier.mu.bind(verifier));

async function* chunks() {
  yield message;
}
for (const source of [blob, blob.stream(), new ReadableStream<Uint8Array>(), chunks()]) {
  const options = { signal: AbortSignal.timeout(1), onProgress: (bytes: number) => bytes };
  key.signStream(source, { ...options, extraEntropy: true }).then((bytes) => new Blob([bytes]));
  verifier.verifyStream(signature, source, { ...options, context: message });
}
export const pub: string = VerifyingKey.fromJwk(SigningKey.fromJwk(key.toJwk()).toJwk()).toJwk()
  .pub;

export async function redeem(): Promise<boolean> {
  const issuer = new Issuer({ name: 'issuer', keys: [key] });
  const origin = new Origin({ name: 'origin', issuerName: 'issuer', keys: [verifier] });
  const pending = await createTokenRequest((await origin.challenge()).challenge, verifier);
  return (await origin.redeem(await pending.finalize(await issuer.issue(pending.request)))).ok;
}

export async function present(policy: Policy): Promise<Blob | string> {
  const issuer = CredentialIssuer.fromSeed(new Uint8Array(32), { born: 'date' });
  const { request, finalize } = await requestCredential(issuer.info);
  const credential = await finalize(await issuer.issue(request, { born: '1990-05-17' }));
  const prover = createProverWorker();
  const presentation = await prover.present(credential, policy);
  const verdict = await verifyPresentation(presentation, issuer.info, policy);
  return verdict.ok ? new Blob([presentation]) : verdict.reason;
}

export async function visit(issuer: CredentialIssuer): Promise<Response> {
  const names = { name: 'origin', issuerName: 'issuer', keys: [issuer.info] };
  const policy = { show: ['country'], bounds: { born: { max: 'today-18y' } } };
  const route = new unlinkable.UnlinkableOrigin({
    ...names,
    issuerUrl: 'https://issuer',
    store: pass.memoryStore(),
    limit: 10,
    window: 3600,
    verify: verifyPresentation,
  }).protect((_, { attributes }) => new Response(String(attributes.country)), {
    ...policy,
    cors: true,
    onRefusal: ({ reason }) => reason === 'busy',
  });
  const options = {
    issuers: [{ name: 'issuer', pin: [issuer.info.id] }],
    allow: { origin: { ...policy, limit: 10, window: 3600, maxRevoked: 100 } },
  };
  const [wallet, prover] = [unlinkable.indexedDbWallet('alice'), createProverWorker()];
  return unlinkable.fetchWithCredential(
    'https://origin',
    {},
    { ...options, wallet, prover, fetch: (request) => route(request) },
  );
}

// Each of these is an error only if the entry's types were found.
// @ts-expect-error
sign('text', secretKey);
// @ts-expect-error
key.signStream('text');
// @ts-expect-error
key.signMu(mu, { context: message });
// @ts-expect-error
native.sign('text', secretKey);
// @ts-expect-error
CredentialIssuer.fromSeed(secretKey, { born: 'day' });
// @ts-expect-error
commit(publicKey, [], []);
// @ts-expect-error
new Issuer({ name: 'issuer', keys: [verifier] });
new unlinkable.UnlinkableIssuer({
  name: 'issuer',
  // @ts-expect-error
  keys: [key],
  store: pass.memoryStore(),
  account: () => false,
  attributes: () => false,
});
