/**
 * Anonymous credentials on WebAssembly. The prover loads when it is first needed.
 *
 * ```ts
 * const issuer = CredentialIssuer.fromSeed(seed, { born: 'date' });
 * const pending = await requestCredential(issuer.info);
 * const credential = await pending.finalize(await issuer.issue(pending.request, { born: '1990-05-17' }));
 * const policy = { audience: 'shop.example', nonce, bounds: { born: { max: '2008-12-25' } } };
 * await verifyPresentation(await credential.present(policy), issuer.info, policy); // { ok: true, … }
 * ```
 * @packageDocumentation
 */

import { holderApi } from './credentials/credential.js';
import { issuerClass } from './credentials/issuer.js';
import { verifierOf } from './credentials/presentation.js';
import { localProver } from './credentials/prover/local.js';
import type * as types from './credentials/types.js';
import { wasm } from './engine/wasm.js';

export * from './credentials/common.js';

// Each export is a pure call, so that a bundler leaves the prover out of an issuer.
const prover = /* @__PURE__ */ localProver();
const holder = /* @__PURE__ */ holderApi(wasm, prover);

/** Signs attributes for holders. It never loads the prover. */
export const CredentialIssuer: types.CredentialIssuerClass = /* @__PURE__ */ issuerClass(wasm);
export type CredentialIssuer = types.CredentialIssuer;
/** Signed attributes, and the secret that presents them. */
export const Credential: types.CredentialClass = /* @__PURE__ */ (() => holder.Credential)();
export type Credential = types.Credential;
/** Starts a request for a credential, with a new secret unless one is given. */
export const requestCredential: types.RequestCredential = /* @__PURE__ */ (() =>
  holder.requestCredential)();
/** Checks a presentation against the verifier's own policy. Any bytes give a verdict. */
export const verifyPresentation: types.VerifyPresentation = /* @__PURE__ */ verifierOf(prover);
/** Fetches and compiles the prover ahead of its first use, and names its back end. */
export const loadProver: () => Promise<types.ProverBackend> = () => prover.load();
