/** The header fields of RFC 9577, as far as both token types share them. */

import { checkFields, checkInteger, checkList, checkString } from '../../../shared/arguments.js';
import { fromBase64url, toBase64url } from '../../../shared/base64url.js';
import { viewBytes } from '../../../shared/byte-arguments.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import type { Bytes, OwnedBytes } from '../../../shared/types.js';
import { type AuthParameters, parseTokenEntries } from './auth-syntax.js';

/** The longest values that are read, in characters. */
export const MAX_AUTHORIZATION = 16_384;
export const MAX_WWW_AUTHENTICATE = 65_536;

/** One `PrivateToken` challenge in a `WWW-Authenticate` field. */
export interface ChallengeParameters<B extends Bytes = Uint8Array> {
  /** An encoded challenge, of any token type. */
  challenge: B;
  /** The issuer's public key. */
  tokenKey?: B | undefined;
  /** For how many seconds the origin accepts the challenge. */
  maxAge?: number | undefined;
}

function encodeEntry(entry: unknown, name: string): string {
  const fields = checkFields(entry, name, ['challenge', 'tokenKey', 'maxAge']);
  const quoted = (key: 'challenge' | 'tokenKey'): string =>
    `"${toBase64url(viewBytes(fields[key], `${name}.${key}`))}"`;
  let text = `PrivateToken challenge=${quoted('challenge')}`;
  if (fields.tokenKey !== undefined) text += `, token-key=${quoted('tokenKey')}`;
  if (fields.maxAge !== undefined) {
    text += `, max-age="${checkInteger(fields.maxAge, `${name}.maxAge`, 0, 2 ** 31)}"`;
  }
  return text;
}

/**
 * The `WWW-Authenticate` value that offers these challenges. It is quoted and padded, with no greased
 * challenge.
 */
export function encodeWwwAuthenticate(challenges: readonly ChallengeParameters<Bytes>[]): string {
  return checkList(challenges, 'challenges', 1, encodeEntry).join(', ');
}

/** A header field that the caller gave, of at most `limit` characters. */
export function checkHeader(header: unknown, limit: number): string {
  const field = checkString(header, 'header');
  if (field.length <= limit) return field;
  throw new ZkDilithiumError(
    'INVALID_HEADER',
    `header must have at most ${limit} characters, not ${field.length}`,
  );
}

/** A parameter's bytes, unless it is absent, repeated, empty or not base64url. */
export function readParameter(
  entry: AuthParameters | undefined,
  name: string,
): OwnedBytes | undefined {
  const text = entry?.get(name);
  return text ? fromBase64url(text) : undefined;
}

/** A challenge, with all the parameters of its entry. */
export interface Offer extends ChallengeParameters<OwnedBytes> {
  entry: AuthParameters;
}

export function parseOffers(field: string): Offer[] {
  return parseTokenEntries(field).flatMap((entry) => {
    const challenge = readParameter(entry, 'challenge');
    const tokenKey = readParameter(entry, 'token-key');
    if (!entry || !challenge || (entry.has('token-key') && !tokenKey)) return [];
    const found: Offer = tokenKey ? { entry, challenge, tokenKey } : { entry, challenge };
    const maxAge = entry.get('max-age') ?? '';
    if (/^\d+$/.test(maxAge)) found.maxAge = Math.min(Number(maxAge), 2 ** 31);
    return [found];
  });
}

/**
 * The `PrivateToken` challenges in a `WWW-Authenticate` value of up to 65,536 characters. It skips
 * other schemes and malformed entries, and does not look inside a challenge.
 *
 * It reads any letter case, with or without quotes and padding, and passes over extra spaces and
 * unknown parameters. An entry is malformed if it repeats a parameter that is needed, or if its
 * base64url is not canonical.
 * @throws `ZkDilithiumError` `INVALID_HEADER` if it is longer.
 */
export function decodeWwwAuthenticate(header: string): ChallengeParameters<OwnedBytes>[] {
  return parseOffers(checkHeader(header, MAX_WWW_AUTHENTICATE)).map(
    ({ entry: _, ...known }) => known,
  );
}
