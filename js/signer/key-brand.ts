/**
 * How the package knows its keys. Each back end has its own key classes, and a program can hold
 * both the ESM and the CJS copy, so the marks are registered symbols rather than prototypes.
 */

import type { Workspace } from '../engine/engine.js';
import type { SigningKey, VerifyingKey } from '../shared/types.js';

/**
 * Names the method of a verifying key that runs a task with that key in the workspace. Raise its
 * number whenever `Op` or the workspace changes, so that two installed versions never mix.
 */
export const USE: unique symbol = Symbol.for('zkdilithium.VerifyingKey.use.1');
/** Marks a signing key. */
export const SIGNS: unique symbol = Symbol.for('zkdilithium.SigningKey');

export interface LoadableKey extends VerifyingKey {
  [USE]<T>(task: (workspace: Workspace) => T): T;
}

export function isVerifyingKey(value: unknown): value is LoadableKey {
  return typeof value === 'object' && value !== null && USE in value;
}

export function isSigningKey(value: unknown): value is SigningKey {
  return typeof value === 'object' && value !== null && SIGNS in value;
}
