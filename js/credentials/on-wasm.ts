/** Credentials on WebAssembly. The entry exports these, and Privacy Pass builds on them. */

import { wasm } from '../engine/wasm.js';
import { createHolderApi } from './credential.js';
import { createIssuerClass } from './issuer.js';
import { createVerifier } from './presentation.js';
import { localProver } from './prover/local.js';
import { createListClass } from './revocation/list.js';
import type * as types from './types.js';

// Each export is a pure call, so that a bundler leaves the prover out of an issuer.
const prover = /* @__PURE__ */ localProver();
const holder = /* @__PURE__ */ createHolderApi(wasm, prover);

/** An issuer's signed list of the holders that it has revoked. */
export const RevocationList: types.RevocationListClass = /* @__PURE__ */ createListClass(wasm);
export type RevocationList = types.RevocationList;
/** Signs attributes for holders. It never loads the prover. */
export const CredentialIssuer: types.CredentialIssuerClass = /* @__PURE__ */ createIssuerClass(
  wasm,
  RevocationList,
);
export type CredentialIssuer = types.CredentialIssuer;
/** Signed attributes, and the secret that presents them. */
export const Credential: types.CredentialClass = /* @__PURE__ */ (() => holder.Credential)();
export type Credential = types.Credential;
/** Starts a request for a credential, with a new secret unless one is given. */
export const requestCredential: types.RequestCredential = /* @__PURE__ */ (() =>
  holder.requestCredential)();
/** Checks a presentation against the verifier's own policy. Any bytes give a verdict. */
export const verifyPresentation: types.VerifyPresentation = /* @__PURE__ */ createVerifier(prover);
/**
 * Fetches and compiles the prover ahead of its first use, and names its back end.
 *
 * A page fetches the SIMD128 build, and takes the scalar one only where SIMD is missing or makes a
 * proof that fails its own check. After a failed download each call asks again, but a browser may
 * remember the failure until the page is reloaded. The prover keeps its memory, at most 64 MiB, for
 * the next proof.
 */
export const loadProver: () => Promise<types.ProverBackend> = () => prover.load();
