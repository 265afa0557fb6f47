/**
 * How the package knows its keys. Each back end has its own key classes, and a program can hold
 * both the ESM and the CJS copy, so the marks are registered symbols rather than prototypes.
 */

import type { PublicKey } from '../engine/keys.js';
import type { SigningKey, VerifyingKey } from '../shared/types.js';

/**
 * Names the method of a verifying key that gives the engine's form of it. Raise its number whenever
 * `Op`, `Workspace` or `PublicKey` changes, so that two installed versions never mix.
 */
export const ENGINE_KEY: unique symbol = Symbol.for('zkdilithium.VerifyingKey.use.4');
/** Marks a signing key. */
export const SIGNS: unique symbol = Symbol.for('zkdilithium.SigningKey');

export interface LoadableKey extends VerifyingKey {
  [ENGINE_KEY](): PublicKey;
}

export function isVerifyingKey(value: unknown): value is LoadableKey {
  return typeof value === 'object' && value !== null && ENGINE_KEY in value;
}

export function isSigningKey(value: unknown): value is SigningKey {
  return typeof value === 'object' && value !== null && SIGNS in value;
}
