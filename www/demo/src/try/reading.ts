/** What the text of a field, or a file, amounts to. */

import { getPublicKey, SigningKey, VerifyingKey } from 'zkdilithium';
import {
  type Kind,
  NAMES,
  readBytes,
  readJwk,
  type Saved,
} from '../../../../js/shared/saved-keys.js';
import { describeError } from '../dom.js';
import { encode } from '../encoding.js';

export interface Reading {
  /** The same for the same bytes, however they are written. For a fault, its message. */
  id: string;
  bytes?: Uint8Array;
  format?: string;
}

export const identify = (bytes: Uint8Array): string => encode(bytes, 'hex');

/** Runs the package's check of a key. Its errors are written for programmers, so `explain` rewords them. */
function checkKey<T>(check: () => T, explain: (message: string) => string): T {
  try {
    return check();
  } catch (cause) {
    if ((cause as { code?: string }).code !== 'INVALID_KEY') throw cause;
    throw new Error(explain(describeError(cause)), { cause });
  }
}

const explainDamage = (kind: Kind): string =>
  `The ${NAMES[kind]} is damaged: some of it has been changed. Copy or load it again.`;

/** @param message - The package's, which starts with the member at fault. */
function explainJwk(kind: Kind, jwk: object, message: string): string {
  if (/^jwk\.(kty|alg)/.test(message)) return 'This JWK is not a zkDilithium key.';
  if (kind === 'secretKey' && !('priv' in jwk)) return 'This JWK has no secret key in it.';
  if (/^jwk\.(use|key_ops)/.test(message)) {
    return `This JWK says that it is not for ${kind === 'secretKey' ? 'signing' : 'verifying'}.`;
  }
  return explainDamage(kind);
}

function decode(kind: Kind, saved: Saved): { bytes: Uint8Array; format: string } {
  if (kind === 'seed' || kind === 'signature') return readBytes(saved, kind);
  const jwk = readJwk(saved, kind);
  if (jwk) {
    const keys = kind === 'secretKey' ? SigningKey : VerifyingKey;
    const bytes = checkKey(
      () => keys.fromJwk(jwk).toBytes(),
      (message) => explainJwk(kind, jwk, message),
    );
    return { bytes, format: 'JWK' };
  }
  const { bytes, format } = readBytes(saved, kind);
  checkKey(
    () => (kind === 'secretKey' ? getPublicKey(bytes) : VerifyingKey.fromBytes(bytes)),
    () => explainDamage(kind),
  );
  return { bytes, format };
}

export function read(kind: Kind, saved: Saved): Reading {
  try {
    const decoded = decode(kind, saved);
    return { id: identify(decoded.bytes), ...decoded };
  } catch (error) {
    return { id: describeError(error) };
  }
}

/** The bytes of a reading. Throws its fault if it has none. */
export function requireBytes({ id, bytes }: Reading): Uint8Array {
  if (!bytes) throw new Error(id);
  return bytes;
}
