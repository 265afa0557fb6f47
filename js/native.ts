/**
 * The API of `zkdilithium` on the native addon, with AVX2 or NEON.
 * Importing it throws `NATIVE_UNAVAILABLE` where the package has no addon for the platform.
 * @packageDocumentation
 */

import { createRequire } from 'node:module';
import { loadAddon } from './engine/addon.js';
import type * as types from './shared/types.js';
import type { Api } from './shared/types.js';
import { createApi } from './signer/api.js';

export * from './signer/common.js';

const api = createApi(loadAddon(createRequire(import.meta.url)));

/** Makes a key pair from a 32-byte seed, or from `crypto.getRandomValues`. */
export const keygen: Api['keygen'] = api.keygen;
/** Signs a message of up to 64 MiB: deterministically, unless `extraEntropy` is set. */
export const sign: Api['sign'] = api.sign;
/** Whether `signature` is valid for `message`. Any bytes as `signature` give a boolean. */
export const verify: Api['verify'] = api.verify;
/** The public key of a secret key, which is checked first. */
export const getPublicKey: Api['getPublicKey'] = api.getPublicKey;
/** The back end in use: the fastest that works here. */
export const backend: Api['backend'] = api.backend;
/** The same API, bound to one back end. Throws if that cannot run here. */
export const withBackend: Api['withBackend'] = api.withBackend;
/** A secret key, checked and expanded once. */
export const SigningKey: Api['SigningKey'] = api.SigningKey;
export type SigningKey = types.SigningKey;
/** A public key, checked and expanded once. */
export const VerifyingKey: Api['VerifyingKey'] = api.VerifyingKey;
export type VerifyingKey = types.VerifyingKey;
