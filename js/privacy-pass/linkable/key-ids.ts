/** The keys that a role is given, and their ids. */

import { describe } from '../../shared/describe.js';
import type { OwnedBytes, SigningKey, VerifyingKey } from '../../shared/types.js';
import { isSigningKey, isVerifyingKey, type LoadableKey } from '../../signer/key-brand.js';

const ids = /* @__PURE__ */ new WeakMap<VerifyingKey, OwnedBytes>();

/** The `token_key_id`. The result is shared, and must not be changed. */
export function keyId(key: VerifyingKey): OwnedBytes {
  const id = ids.get(key) ?? key.id;
  ids.set(key, id);
  return id;
}

/** The one byte of the id that a token request shows. */
export function truncatedKeyId(key: VerifyingKey): number {
  return keyId(key)[31] as number;
}

export function checkVerifyingKey(value: unknown, name: string): LoadableKey {
  if (isVerifyingKey(value)) return value;
  const given = isSigningKey(value)
    ? 'a SigningKey: pass its verifyingKey'
    : `${describe(value)}: VerifyingKey.fromBytes makes one`;
  throw new TypeError(`${name} must be a VerifyingKey, not ${given}`);
}

export function checkSigningKey(value: unknown, name: string): SigningKey {
  if (isSigningKey(value)) return value;
  const given = isVerifyingKey(value) ? 'a VerifyingKey' : describe(value);
  throw new TypeError(`${name} must be a SigningKey, not ${given}`);
}
