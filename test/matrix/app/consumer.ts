import {
  type BackendName,
  backend,
  keygen,
  SigningKey,
  sign,
  type VerifyingKey,
  verify,
  ZkDilithiumError,
} from 'zkdilithium';
import * as native from 'zkdilithium/native';
import { createTokenRequest, Issuer, Origin } from 'zkdilithium/privacy-pass';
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

export async function redeem(): Promise<boolean> {
  const issuer = new Issuer({ name: 'issuer', keys: [key] });
  const origin = new Origin({ name: 'origin', issuerName: 'issuer', keys: [verifier] });
  const pending = await createTokenRequest((await origin.challenge()).challenge, verifier);
  return (await origin.redeem(await pending.finalize(await issuer.issue(pending.request)))).ok;
}

// Each of these is an error only if the entry's types were found.
// @ts-expect-error
sign('text', secretKey);
// @ts-expect-error
native.sign('text', secretKey);
// @ts-expect-error
commit(publicKey, [], []);
// @ts-expect-error
new Issuer({ name: 'issuer', keys: [verifier] });
