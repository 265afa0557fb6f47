/** A linkable token in an `Authorization` field. */

import { checkFields } from '../../../shared/arguments.js';
import { toBase64url } from '../../../shared/base64url.js';
import { viewSizedBytes } from '../../../shared/byte-arguments.js';
import { readBe16 } from '../../../shared/bytes.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import type { Bytes, OwnedBytes } from '../../../shared/types.js';
import { parseTokenEntries } from '../../common/wire/auth-syntax.js';
import { checkHeader, MAX_AUTHORIZATION, readParameter } from '../../common/wire/headers.js';
import { TOKEN_LENGTH } from './token.js';
import { checkTokenType } from './token-type.js';

/**
 * The `Authorization` value that presents a token. For a token of 2474 bytes it has 3,321 characters,
 * of the 8 KB that nginx allows a header.
 */
export function encodeAuthorization(token: Bytes): string {
  return `PrivateToken token="${toBase64url(viewSizedBytes(token, 'token', TOKEN_LENGTH))}"`;
}

/** The first token of this type in an `Authorization` value, or why there is none. */
export function findToken(
  field: string,
  tokenType: number,
): OwnedBytes | 'missing' | 'malformed' | 'wrong-type' {
  let reason: 'missing' | 'malformed' | 'wrong-type' = 'missing';
  for (const entry of parseTokenEntries(field)) {
    const token = readParameter(entry, 'token');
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
  const found = findToken(checkHeader(header, MAX_AUTHORIZATION), tokenType);
  if (typeof found !== 'string') return found;
  throw new ZkDilithiumError('INVALID_HEADER', `header ${NO_TOKEN[found]}`);
}
