/** The `Token` structure of RFC 9577, 2.2.1. */

import { checkFields, checkInteger } from '../../../shared/arguments.js';
import { viewSizedBytes } from '../../../shared/byte-arguments.js';
import { be16, concat, readBe16 } from '../../../shared/bytes.js';
import type { Bytes, OwnedBytes } from '../../../shared/types.js';

/** Where each field starts. All that comes before `r` is the token's input. */
export const NONCE_AT = 2;
export const DIGEST_AT = 34;
export const KEY_ID_AT = 66;
export const R_AT = 98;
export const SIGNATURE_AT = 134;
export const TOKEN_LENGTH = 2474;

/** A token request is the token type, the truncated id of a key, and μ. */
export const MU_AT = 3;
export const REQUEST_LENGTH = 75;

/** What a client shows to an origin. */
export interface Token<B extends Bytes = Uint8Array> {
  tokenType: number;
  /** 32 bytes. */
  nonce: B;
  /** The SHA-256 of the challenge. */
  challengeDigest: B;
  /** The SHA-256 of the issuer's public key. */
  tokenKeyId: B;
  /** 2376 bytes: the commitment's randomness `r` in 36, then the signature. */
  authenticator: B;
}

/** The 2474 bytes of a token. */
export function encodeToken(token: Token<Bytes>): OwnedBytes {
  const { tokenType, nonce, challengeDigest, tokenKeyId, authenticator } = checkFields(
    token,
    'token',
    ['tokenType', 'nonce', 'challengeDigest', 'tokenKeyId', 'authenticator'],
  );
  return concat(
    be16(checkInteger(tokenType, 'token.tokenType', 0, 0xffff)),
    viewSizedBytes(nonce, 'token.nonce', DIGEST_AT - NONCE_AT),
    viewSizedBytes(challengeDigest, 'token.challengeDigest', KEY_ID_AT - DIGEST_AT),
    viewSizedBytes(tokenKeyId, 'token.tokenKeyId', R_AT - KEY_ID_AT),
    viewSizedBytes(authenticator, 'token.authenticator', TOKEN_LENGTH - R_AT),
  );
}

/** The fields of a token of exactly 2474 bytes. It verifies nothing. */
export function decodeToken(token: Bytes): Token<OwnedBytes> {
  const bytes = viewSizedBytes(token, 'token', TOKEN_LENGTH);
  return {
    tokenType: readBe16(bytes),
    nonce: bytes.slice(NONCE_AT, DIGEST_AT),
    challengeDigest: bytes.slice(DIGEST_AT, KEY_ID_AT),
    tokenKeyId: bytes.slice(KEY_ID_AT, R_AT),
    authenticator: bytes.slice(R_AT),
  };
}
