/**
 * Generic batches, as in draft-ietf-privacypass-batched-tokens-07, of one token type.
 *
 * A request is a QUIC length and the `TokenRequest`s. A response is a length and, for each of them,
 * `0` or else `1 ‖ be16(token_type) ‖ TokenResponse`.
 */

import { be16, concat, matchesAt, readBe16 } from '../../../shared/bytes.js';
import { lengths } from '../../../shared/lengths.js';
import type { OwnedBytes } from '../../../shared/types.js';
import type { MediaTypes } from '../../common/wire/issuer-http.js';
import { REQUEST_LENGTH } from './token.js';

export const BATCH: MediaTypes = {
  request: 'application/private-token-generic-batch-request',
  response: 'application/private-token-generic-batch-response',
};

export const MAX_BATCH = 100;

/** A length as QUIC writes it (RFC 9000, 16), in as few bytes as it can. The top two bits say how many. */
function encodeLength(length: number): number[] {
  if (length < 0x40) return [length];
  if (length < 0x4000) return be16(0x4000 | length);
  return [...be16(0x8000 | (length >> 16)), ...be16(length & 0xffff)];
}

const measureVector = (length: number): number => encodeLength(length).length + length;

function encodeVector(items: ArrayLike<number>[]): OwnedBytes {
  const content = concat(...items);
  return concat(encodeLength(content.length), content);
}

/** What follows the prefix, if that is the shortest one for exactly these bytes. */
function decodeVector(bytes: Uint8Array): Uint8Array | undefined {
  const content = bytes.subarray(1 << ((bytes[0] ?? 0) >> 6));
  const prefix = Uint8Array.from(encodeLength(content.length));
  return measureVector(content.length) === bytes.length && matchesAt(bytes, prefix)
    ? content
    : undefined;
}

export const batchRequestLength = (count: number): number => measureVector(count * REQUEST_LENGTH);

/** The most that the answer to `count` requests can have. */
export const batchResponseLength = (count: number): number =>
  measureVector(count * (3 + lengths.signature));

export const encodeBatchRequest: (requests: Uint8Array[]) => OwnedBytes = encodeVector;

/** The requests, unless the batch is malformed or holds another token type. */
export function decodeBatchRequest(bytes: Uint8Array, tokenType: number): Uint8Array[] | undefined {
  const content = decodeVector(bytes);
  if (!content || content.length % REQUEST_LENGTH !== 0) return undefined;
  const requests = Array.from({ length: content.length / REQUEST_LENGTH }, (_, index) =>
    content.subarray(index * REQUEST_LENGTH, (index + 1) * REQUEST_LENGTH),
  );
  return requests.every((request) => readBe16(request) === tokenType) ? requests : undefined;
}

/** Each entry is 0 for a request that was turned down, or else 1, the token type and a signature. */
export function encodeBatchResponse(
  signatures: (Uint8Array | undefined)[],
  tokenType: number,
): OwnedBytes {
  return encodeVector(signatures.map((each) => (each ? concat([1], be16(tokenType), each) : [0])));
}

export function decodeBatchResponse(
  bytes: Uint8Array,
  tokenType: number,
): (Uint8Array | undefined)[] | undefined {
  const present = concat([1], be16(tokenType));
  const signatures: (Uint8Array | undefined)[] = [];
  let rest = decodeVector(bytes);
  while (rest && rest.length > 0) {
    const length = rest[0] === 0 ? 1 : present.length + lengths.signature;
    if (length > 1 && (rest.length < length || !matchesAt(rest, present))) return undefined;
    signatures.push(length > 1 ? rest.subarray(present.length, length) : undefined);
    rest = rest.subarray(length);
  }
  return rest && signatures;
}
