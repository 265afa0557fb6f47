/**
 * The API of `zkdilithium/credentials` on the native addon. Proofs and their checks run on Node's
 * thread pool. Importing it throws `NATIVE_UNAVAILABLE` where the package has no addon.
 *
 * The pool has four threads unless `UV_THREADPOOL_SIZE` says otherwise, and files and DNS share it.
 * @packageDocumentation
 */

import { createRequire } from 'node:module';
import { createHolderApi } from './credentials/credential.js';
import { createIssuerClass } from './credentials/issuer.js';
import { createVerifier } from './credentials/presentation.js';
import { addonProver } from './credentials/prover/addon.js';
import { createListClass } from './credentials/revocation/list.js';
import type * as types from './credentials/types.js';
import { loadAddon } from './engine/addon.js';

export * from './credentials/common.js';

const load = createRequire(import.meta.url);
const platform = loadAddon(load);
const prover = addonProver(load);
const holder = createHolderApi(platform, prover);

/** An issuer's signed list of the holders that it has revoked. */
export const RevocationList: types.RevocationListClass = createListClass(platform);
export type RevocationList = types.RevocationList;
/** Signs attributes for holders. */
export const CredentialIssuer: types.CredentialIssuerClass = createIssuerClass(
  platform,
  RevocationList,
);
export type CredentialIssuer = types.CredentialIssuer;
/** Signed attributes, and the secret that presents them. */
export const Credential: types.CredentialClass = holder.Credential;
export type Credential = types.Credential;
/** Starts a request for a credential, with a new secret unless one is given. */
export const requestCredential: types.RequestCredential = holder.requestCredential;
/** Checks a presentation against the verifier's own policy. Any bytes give a verdict. */
export const verifyPresentation: types.VerifyPresentation = createVerifier(prover);
/** Names the prover's back end. The addon has nothing more to load. */
export const loadProver: () => Promise<types.ProverBackend> = prover.load;
