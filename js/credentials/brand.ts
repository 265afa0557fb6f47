/**
 * How the package knows its objects. The wasm and the native entry each have their own classes, and
 * a program can hold both the ESM and the CJS copy. So the mark is a registered symbol, and one copy
 * reads another's objects through their public methods only.
 */

import { describe } from '../shared/describe.js';
import type { Credential, CredentialIssuer, IssuerInfo, RevocationList } from './types.js';

interface Kinds {
  Credential: Credential;
  CredentialIssuer: CredentialIssuer;
  IssuerInfo: IssuerInfo;
  RevocationList: RevocationList;
}

/** Names the getter that gives an object's kind. */
export const KIND: unique symbol = /* @__PURE__ */ Symbol.for('zkdilithium.credentials.kind');

export function isOfKind<K extends keyof Kinds>(value: unknown, kind: K): value is Kinds[K] {
  return typeof value === 'object' && value !== null && KIND in value && value[KIND] === kind;
}

/** The argument called `name`, which must be of a kind. */
export function checkKind<K extends 'Credential' | 'IssuerInfo'>(
  value: unknown,
  kind: K,
  name: string,
  usage: string,
): Kinds[K] {
  if (isOfKind(value, kind)) return value;
  const source = kind === 'IssuerInfo' ? 'issuer.info' : 'finalize';
  throw new TypeError(
    `${name} must come from ${source} or ${kind}.fromBytes, not be ${describe(value)}; the call is ${usage}`,
  );
}

/**
 * These objects' state is private, so `structuredClone`, IndexedDB and `postMessage` would keep an
 * empty shell. A symbol cannot be cloned, so with this as a field they throw, and V8 quotes its text.
 */
export const NOT_CLONEABLE: unique symbol = /* @__PURE__ */ Symbol(
  "a zkdilithium credential object: store or send its toBytes(), or an issuer's seed",
);

/** Only this folder can pass this to a constructor. */
export const INTERNAL: unique symbol = /* @__PURE__ */ Symbol();

/** The name of the method that `using` calls, or the stand-in that compilers look for. */
export function getDisposeSymbol(): typeof Symbol.dispose {
  return Symbol.dispose ?? Symbol.for('Symbol.dispose');
}
