/** The client's half of issuance, without HTTP. */

import { checkFields } from '../../../shared/arguments.js';
import { viewBytes, viewSizedBytes } from '../../../shared/byte-arguments.js';
import { be16, concat } from '../../../shared/bytes.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import { lengths } from '../../../shared/lengths.js';
import { randomBytes } from '../../../shared/random.js';
import type { Bytes, OwnedBytes, VerifyingKey } from '../../../shared/types.js';
import { wipeAfter } from '../../../shared/wipe.js';
import { decodeTokenChallenge } from '../../common/wire/challenge.js';
import { sha256 } from '../../common/wire/sha256.js';
import { checkVerifyingKey, keyId, truncatedKeyId } from '../key-ids.js';
import { computeCommitment, deriveR } from '../opening.js';

/** Fixed values in place of fresh ones, for tests. Each must be secret, random and used once. */
export interface TokenRequestOptions {
  /** 32 bytes. */
  nonce?: Bytes | undefined;
  /** 32 bytes. */
  blind?: Bytes | undefined;
}

/** A token that awaits its signature. */
export interface PendingToken {
  /** The 75 bytes to send to the issuer. */
  readonly request: OwnedBytes;
  /**
   * The 2474-byte token.
   * @throws `ZkDilithiumError` `INVALID_SIGNATURE` unless the issuer's `response` verifies.
   */
  readonly finalize: (response: Bytes) => Promise<OwnedBytes>;
}

/**
 * Starts a token for an encoded challenge, whose token type it takes. The caller must check that
 * the challenge names the origin that sent it; `fetchWithToken` does.
 * @throws `ZkDilithiumError` `INVALID_CHALLENGE` if the challenge is malformed.
 */
export async function createTokenRequest(
  challenge: Bytes,
  key: VerifyingKey,
  options: TokenRequestOptions = {},
): Promise<PendingToken> {
  const loadable = checkVerifyingKey(key, 'key');
  const { nonce, blind } = checkFields(options, 'options', ['nonce', 'blind']);
  const copyOrDraw = (value: unknown, name: string): Uint8Array =>
    value === undefined ? randomBytes(32) : viewSizedBytes(value, name, 32).slice();
  const encoded = viewBytes(challenge, 'challenge').slice();
  const type = be16(decodeTokenChallenge(encoded).tokenType);
  const input = concat(type, copyOrDraw(nonce, 'options.nonce'), sha256(encoded), keyId(key));
  const r = wipeAfter(copyOrDraw(blind, 'options.blind'), (bytes) => deriveR(loadable, bytes));
  const unsigned = wipeAfter(r, () => concat(input, r));
  const mu = computeCommitment(loadable, unsigned);
  return {
    request: concat(type, [truncatedKeyId(key)], mu),
    async finalize(response) {
      const signature = viewBytes(response, 'response').slice(0, lengths.signature + 1);
      if (key.verifyMu(signature, mu)) return concat(unsigned, signature);
      throw new ZkDilithiumError(
        'INVALID_SIGNATURE',
        signature.length === lengths.signature
          ? 'response does not verify for this request and key'
          : `response must have ${lengths.signature} bytes`,
      );
    },
  };
}
