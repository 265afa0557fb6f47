/**
 * The body of a revocation list: `be32(count)`, then `be64(handle)` for each holder, ascending.
 * A handle is 60 bits of a holder: the low 20 of each of its first three elements.
 */

import { fromBase64url } from '../../shared/base64url.js';
import { viewSizedBytes } from '../../shared/byte-arguments.js';
import { describe } from '../../shared/describe.js';
import { MODULUS, unpackElements } from '../../signer/elements.js';
import { HOLDER_LENGTH, MAX_REVOKED } from '../limits.js';

export const COUNT_LENGTH = 4;
export const HANDLE_LENGTH = 8;

const LIMB = 0xf_ffff;
/** The high word of 2⁶⁰, which is past the last handle. */
const HIGH_WORD_END = 2 ** 28;

const viewWords = (body: Uint8Array): DataView =>
  new DataView(body.buffer, body.byteOffset, body.length);

/** The two halves of a holder's handle, each as a signed 32-bit word. */
function splitHandle(holder: Uint32Array): [high: number, low: number] {
  const getLimb = (index: number): number => (holder[index] as number) & LIMB;
  return [(getLimb(2) << 8) | (getLimb(1) >>> 12), (getLimb(1) << 20) | getLimb(0)];
}

/** A holder's handle, as a list has it. */
export function computeHandle(holder: Uint32Array): bigint {
  const [high, low] = splitHandle(holder);
  return (BigInt(high) << 32n) | BigInt(low >>> 0);
}

/** The elements of the argument called `name`: a holder's bytes, or those in base64url. */
export function readHolder(value: unknown, name: string): Uint32Array {
  const isText = typeof value === 'string';
  const bytes = isText ? fromBase64url(value.trim()) : viewSizedBytes(value, name, HOLDER_LENGTH);
  if (bytes?.length !== HOLDER_LENGTH) {
    throw new RangeError(
      `${name} must be the 48 characters that an issuer's hook gets, or the 36 bytes of holderOf(request)`,
    );
  }
  const holder = unpackElements(bytes);
  if (holder.every((element) => element < MODULUS)) return holder;
  throw new RangeError(`${name} is no holder: it has a value outside the field`);
}

/** The body that lists the caller's holders, which may come in any order and with repeats. */
export function encodeBody(holders: unknown): Uint8Array {
  if (typeof holders !== 'object' || holders === null || !(Symbol.iterator in holders)) {
    throw new TypeError(`holders must be an array or another iterable, not ${describe(holders)}`);
  }
  // Counting first refuses too long a list before any time goes into reading it.
  const given: unknown[] = [];
  for (const holder of holders as Iterable<unknown>) {
    if (given.push(holder) > MAX_REVOKED) {
      throw new RangeError(`holders may have at most ${MAX_REVOKED} entries`);
    }
  }
  const handles = new BigUint64Array(given.length);
  for (let index = 0; index < given.length; index++) {
    handles[index] = computeHandle(readHolder(given[index], `holders[${index}]`));
  }
  handles.sort();
  const body = new Uint8Array(COUNT_LENGTH + HANDLE_LENGTH * handles.length);
  const words = viewWords(body);
  let count = 0;
  for (let index = 0; index < handles.length; index++) {
    if (index > 0 && handles[index] === handles[index - 1]) continue;
    words.setBigUint64(COUNT_LENGTH + HANDLE_LENGTH * count++, handles[index] as bigint);
  }
  words.setUint32(0, count);
  return body.subarray(0, COUNT_LENGTH + HANDLE_LENGTH * count);
}

/**
 * What is wrong with the handles of a body, if anything. A holder proves that its handle lies in a gap
 * between two neighbours, which shows that it is not listed only if they are in order and in range.
 */
export function findBodyFault(body: Uint8Array): string | undefined {
  const words = viewWords(body);
  let [lastHigh, lastLow] = [-1, 0];
  for (let at = COUNT_LENGTH; at < body.length; at += HANDLE_LENGTH) {
    const high = words.getUint32(at);
    const low = words.getUint32(at + 4);
    if (high >= HIGH_WORD_END) return 'has a handle of more than 60 bits';
    if (high < lastHigh || (high === lastHigh && low <= lastLow)) {
      return 'has handles that are repeated or out of order';
    }
    lastHigh = high;
    lastLow = low;
  }
  return undefined;
}

/**
 * Whether a body lists a holder. It reads every entry and branches on none. A binary search would be
 * quicker, but its path would show where the handle lies, and that tells the issuer whose it is.
 */
export function isListed(body: Uint8Array, holder: Uint32Array): boolean {
  const [words, [high, low]] = [viewWords(body), splitHandle(holder)];
  let found = 0;
  for (let at = COUNT_LENGTH; at < body.length; at += HANDLE_LENGTH) {
    const difference = (words.getInt32(at) ^ high) | (words.getInt32(at + 4) ^ low);
    // Zero is the one word that has no top bit, and gains one when 1 is taken off.
    found |= (~difference & (difference - 1)) >>> 31;
  }
  return found === 1;
}
