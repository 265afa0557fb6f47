/**
 * A revocation list as bytes: `1 ‖ issuer id ‖ be64(issued) ‖ be64(expires) ‖ body ‖ signature`.
 * Its times are in seconds since 1970.
 */

import type { Engine } from '../../engine/engine.js';
import { encodedPublicKey, type SecretKey } from '../../engine/keys.js';
import { NONE, sign, verifyAll } from '../../engine/signatures.js';
import { checkPlainFields } from '../../shared/arguments.js';
import { be32, concat, equal } from '../../shared/bytes.js';
import { describe } from '../../shared/describe.js';
import { lengths } from '../../shared/lengths.js';
import { encodeLabel } from '../commitment.js';
import { hashInfo, type Info } from '../info.js';
import { ISSUER_ID_LENGTH, MAX_REVOKED, VERSION } from '../limits.js';
import { Reader } from '../reader.js';
import { COUNT_LENGTH, encodeBody, findBodyFault, HANDLE_LENGTH } from './handles.js';

/** A list whose signature and handles have been checked. Times are in milliseconds since 1970. */
export interface DecodedList {
  readonly bytes: Uint8Array;
  /** A view of `bytes`. */
  readonly body: Uint8Array;
  readonly issuerId: Uint8Array;
  readonly size: number;
  readonly issued: number;
  readonly expires: number;
}

/** The credential key signs lists in this context, and credentials in none, so neither passes for the other. */
const CONTEXT = 'zkdilithium revocation list';
const TIME_LENGTH = 8;
export const HEAD_LENGTH = 1 + ISSUER_ID_LENGTH + 2 * TIME_LENGTH;
/** In seconds. */
const DEFAULT_LIFETIME = 3600;
/** The last time that a `Date` can hold. */
const LAST_TIME = 8.64e15;

/** The length of a list of `size` handles. */
export function measureList(size: number): number {
  return HEAD_LENGTH + COUNT_LENGTH + HANDLE_LENGTH * size + lengths.signature;
}

function readSeconds(date: unknown, name: string): number {
  if (describe(date) !== 'a Date')
    throw new TypeError(`${name} must be a Date, not ${describe(date)}`);
  const seconds = Math.floor((date as Date).getTime() / 1000);
  if (seconds >= 0) return seconds;
  throw new RangeError(`${name} must be a valid Date, from 1970 on`);
}

const be64 = (value: number): number[] => [...be32(value / 2 ** 32), ...be32(value)];

/** All of a list but its signature, from the arguments of `revocationList`. */
export function encodeUnsignedList(
  issuerId: Uint8Array,
  holders: unknown,
  options: unknown = {},
): Uint8Array {
  const times = checkPlainFields(options, 'options', ['issued', 'expires']);
  const issued = readSeconds(
    times.issued === undefined ? new Date() : times.issued,
    'options.issued',
  );
  const expires =
    times.expires === undefined
      ? issued + DEFAULT_LIFETIME
      : readSeconds(times.expires, 'options.expires');
  if (expires <= issued) {
    throw new RangeError(
      'options.expires must be in a later second than options.issued, which is now by default',
    );
  }
  return concat([VERSION], issuerId, be64(issued), be64(expires), encodeBody(holders));
}

/** The signature is deterministic, so that all processes of one issuer make the same bytes. */
export function signList(key: SecretKey, unsigned: Uint8Array): Uint8Array {
  return concat(unsigned, sign(key, unsigned, encodeLabel(CONTEXT), NONE));
}

/** @throws `ZkDilithiumError` `INVALID_REVOCATION_LIST`, unless `given` is a sound list of this issuer. */
export function decodeList(engine: Engine, given: Uint8Array, info: Info): DecodedList {
  // Everything is read from one copy, in case another thread is changing the bytes. Of too long a
  // list, one byte past the longest is enough to refuse it.
  const bytes = given.slice(0, measureList(MAX_REVOKED) + 1);
  const reader = new Reader(bytes, 'the revocation list', 'INVALID_REVOCATION_LIST');
  reader.version();
  const issuerId = reader.take(ISSUER_ID_LENGTH);
  if (!equal(issuerId, hashInfo(info))) reader.fail('is for another issuer, or another schema');
  const readTime = (): bigint => new DataView(reader.take(TIME_LENGTH).buffer).getBigUint64(0);
  const [issued, expires] = [readTime(), readTime()];
  const size = reader.number(COUNT_LENGTH);
  if (size > MAX_REVOKED) reader.fail(`has more than ${MAX_REVOKED} entries`);
  reader.skip(HANDLE_LENGTH * size);
  const signature = reader.take(lengths.signature);
  reader.end();

  const message = bytes.subarray(0, -lengths.signature);
  const key = encodedPublicKey(engine, info.publicKey);
  if (!verifyAll(key, [{ signature, message }], encodeLabel(CONTEXT))[0]) {
    reader.fail("has a signature that is not this issuer's");
  }
  if (expires <= issued) reader.fail('does not expire after it was issued');
  const body = message.subarray(HEAD_LENGTH);
  const fault = findBodyFault(body);
  if (fault) reader.fail(fault);
  const toTime = (seconds: bigint): number => Math.min(1000 * Number(seconds), LAST_TIME);
  return { bytes, body, issuerId, size, issued: toTime(issued), expires: toTime(expires) };
}
