/** What the text of a field, or a file, amounts to. */

import { getPublicKey, SigningKey, VerifyingKey } from 'zkdilithium';
import { type Kind, readBytes, readJwk, type Saved } from '../../../../js/shared/saved-keys.js';
import { describeError } from '../dom.js';
import { encode } from '../encoding.js';

export interface Reading {
  /** The same for the same bytes, however they are written. For a fault, its message. */
  id: string;
  bytes?: Uint8Array;
  format?: string;
}

export const identify = (bytes: Uint8Array): string => encode(bytes, 'hex');

function decode(kind: Kind, saved: Saved): { bytes: Uint8Array; format: string } {
  if (kind === 'seed' || kind === 'signature') return readBytes(saved, kind);
  const jwk = readJwk(saved, kind);
  if (jwk) {
    const keys = kind === 'secretKey' ? SigningKey : VerifyingKey;
    return { bytes: keys.fromJwk(jwk).toBytes(), format: 'JWK' };
  }
  const decoded = readBytes(saved, kind);
  // Both throw for a key that has the right length and is damaged.
  if (kind === 'secretKey') getPublicKey(decoded.bytes);
  else VerifyingKey.fromBytes(decoded.bytes);
  return decoded;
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
