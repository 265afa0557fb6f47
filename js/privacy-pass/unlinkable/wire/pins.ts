/** Pins: the ids of those keys of an issuer that a client or an origin trusts. */

import { ISSUER_ID_LENGTH } from '../../../credentials/limits.js';
import { checkList } from '../../../shared/arguments.js';
import { toBase64url } from '../../../shared/base64url.js';
import { viewSizedBytes } from '../../../shared/byte-arguments.js';

function readPin(value: unknown, name: string): string {
  if (typeof value !== 'string') return toBase64url(viewSizedBytes(value, name, ISSUER_ID_LENGTH));
  const pairs = /^[\da-f]{64}$/i.exec(value.trim())?.[0].match(/../g);
  if (!pairs) throw new RangeError(`${name} must be 32 bytes, or 64 hex digits`);
  return toBase64url(Uint8Array.from(pairs, (pair) => Number.parseInt(pair, 16)));
}

/** The ids in base64url, if the argument called `name` is given. */
export function readPins(value: unknown, name: string): string[] | undefined {
  return value === undefined ? value : checkList(value, name, 1, readPin);
}
