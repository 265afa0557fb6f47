/** The `TokenChallenge` structure of RFC 9577, 2.1.1. */

import { checkFields, checkInteger, checkList } from '../../../shared/arguments.js';
import { viewBytes } from '../../../shared/byte-arguments.js';
import { ascii, be16, concat, decodeLatin1, readBe16 } from '../../../shared/bytes.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import type { Bytes, OwnedBytes } from '../../../shared/types.js';
import { checkServerName, isServerName } from '../names.js';

/** What an origin asks a token for. */
export interface TokenChallenge<B extends Bytes = Uint8Array> {
  tokenType: number;
  /** The issuer's host, with an optional port. */
  issuerName: string;
  /** 0 or 32 bytes. */
  redemptionContext: B;
  /** The origins that take the token. Empty means any. */
  originInfo: string[];
}

const isContextLength = (length: number): boolean => length === 0 || length === 32;

function withLength(text: string, name: string): OwnedBytes {
  if (text.length <= 0xffff) return concat(be16(text.length), ascii(text));
  throw new RangeError(`${name} must have at most 65535 characters, not ${text.length}`);
}

/** The bytes of a challenge. */
export function encodeTokenChallenge(challenge: TokenChallenge<Bytes>): OwnedBytes {
  const { tokenType, issuerName, redemptionContext, originInfo } = checkFields(
    challenge,
    'challenge',
    ['tokenType', 'issuerName', 'redemptionContext', 'originInfo'],
  );
  const origins = checkList(originInfo, 'challenge.originInfo', 0, checkServerName);
  const context = viewBytes(redemptionContext, 'challenge.redemptionContext');
  if (!isContextLength(context.length)) {
    throw new RangeError(
      `challenge.redemptionContext must have 0 or 32 bytes, not ${context.length}`,
    );
  }
  return concat(
    be16(checkInteger(tokenType, 'challenge.tokenType', 0, 0xffff)),
    withLength(checkServerName(issuerName, 'challenge.issuerName'), 'challenge.issuerName'),
    [context.length],
    context,
    withLength(origins.join(','), 'challenge.originInfo'),
  );
}

function blameChallenge(cause: string): ZkDilithiumError {
  return new ZkDilithiumError('INVALID_CHALLENGE', `challenge is malformed: ${cause}`);
}

/**
 * The fields of a challenge.
 * @throws `ZkDilithiumError` `INVALID_CHALLENGE` unless the bytes are exactly one challenge.
 */
export function decodeTokenChallenge(challenge: Bytes): TokenChallenge<OwnedBytes> {
  let rest = viewBytes(challenge, 'challenge');
  const take = (length: number): OwnedBytes => {
    if (length > rest.length) throw blameChallenge('it ends too soon');
    const taken = rest.slice(0, length);
    rest = rest.subarray(length);
    return taken;
  };
  const takeText = (): string => decodeLatin1(take(readBe16(take(2))));

  const tokenType = readBe16(take(2));
  const issuerName = takeText();
  const redemptionContext = take(take(1)[0] as number);
  const origins = takeText();
  const originInfo = origins === '' ? [] : origins.split(',');
  if (rest.length > 0) throw blameChallenge('it has trailing bytes');
  if (!isContextLength(redemptionContext.length)) {
    throw blameChallenge('its redemption context has neither 0 nor 32 bytes');
  }
  if (![issuerName, ...originInfo].every(isServerName)) {
    throw blameChallenge('one of its names is not a host with an optional port');
  }
  return { tokenType, issuerName, redemptionContext, originInfo };
}
