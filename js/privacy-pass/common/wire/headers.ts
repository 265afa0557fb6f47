/** The two header fields of RFC 9577. */

import { checkFields, checkInteger, checkList, checkString } from '../../../shared/arguments.js';
import { fromBase64url, toBase64url } from '../../../shared/base64url.js';
import { viewBytes, viewSizedBytes } from '../../../shared/byte-arguments.js';
import { readBe16 } from '../../../shared/bytes.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import type { Bytes, OwnedBytes } from '../../../shared/types.js';
import { TOKEN_LENGTH } from '../../linkable/wire/token.js';
import { checkTokenType } from '../../linkable/wire/token-type.js';
import { type AuthParameters, privateTokenEntries } from './auth-syntax.js';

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

/** The `WWW-Authenticate` value that offers these challenges. */
export function encodeWwwAuthenticate(challenges: readonly ChallengeParameters<Bytes>[]): string {
  return checkList(challenges, 'challenges', 1, encodeEntry).join(', ');
}

function fieldOf(header: unknown, limit: number): string {
  const field = checkString(header, 'header');
  if (field.length <= limit) return field;
  throw new ZkDilithiumError(
    'INVALID_HEADER',
    `header must have at most ${limit} characters, not ${field.length}`,
  );
}

/** A parameter's bytes, unless it is absent, repeated, empty or not base64url. */
export function bytesIn(entry: AuthParameters | undefined, name: string): OwnedBytes | undefined {
  const text = entry?.get(name);
  return text ? fromBase64url(text) : undefined;
}

/** A challenge, with all the parameters of its entry. */
export interface Offer extends ChallengeParameters<OwnedBytes> {
  entry: AuthParameters;
}

export function offersIn(field: string): Offer[] {
  return privateTokenEntries(field).flatMap((entry) => {
    const challenge = bytesIn(entry, 'challenge');
    const tokenKey = bytesIn(entry, 'token-key');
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
 * @throws `ZkDilithiumError` `INVALID_HEADER` if it is longer.
 */
export function decodeWwwAuthenticate(header: string): ChallengeParameters<OwnedBytes>[] {
  return offersIn(fieldOf(header, MAX_WWW_AUTHENTICATE)).map(({ entry: _, ...known }) => known);
}

/** The `Authorization` value that presents a token. */
export function encodeAuthorization(token: Bytes): string {
  return `PrivateToken token="${toBase64url(viewSizedBytes(token, 'token', TOKEN_LENGTH))}"`;
}

/** The first token of this type in an `Authorization` value, or why there is none. */
export function findToken(
  field: string,
  tokenType: number,
): OwnedBytes | 'missing' | 'malformed' | 'wrong-type' {
  let reason: 'missing' | 'malformed' | 'wrong-type' = 'missing';
  for (const entry of privateTokenEntries(field)) {
    const token = bytesIn(entry, 'token');
    if (!token || token.length < 2) reason = 'malformed';
    else if (readBe16(token) === tokenType) return token;
    else if (reason === 'missing') reason = 'wrong-type';
  }
  return reason;
}

const NO_TOKEN = {
  missing: 'has no PrivateToken credentials',
  malformed: 'has malformed PrivateToken credentials',
  'wrong-type': 'has only tokens of other types',
};

/**
 * The bytes of the first token of one type in an `Authorization` value of up to 16,384 characters.
 * @throws `ZkDilithiumError` `INVALID_HEADER` if there is none.
 */
export function decodeAuthorization(
  header: string,
  options: { tokenType?: number | undefined } = {},
): OwnedBytes {
  const tokenType = checkTokenType(checkFields(options, 'options', ['tokenType']).tokenType);
  const found = findToken(fieldOf(header, MAX_AUTHORIZATION), tokenType);
  if (typeof found !== 'string') return found;
  throw new ZkDilithiumError('INVALID_HEADER', `header ${NO_TOKEN[found]}`);
}
