/**
 * Checks of arguments that are bytes, or text that becomes bytes. They all run before the engine is
 * touched, so a getter that calls back into the package cannot disturb an operation.
 */

import { checkString } from './arguments.js';
import { citeUsage, describe, suggestEncoding } from './describe.js';
import { lengths } from './lengths.js';
import { toUtf8 } from './utf8.js';

/** A built-in getter. It reads an internal slot, so it works across realms and cannot be fooled. */
function borrowGetter<T>(prototype: object, key: PropertyKey): (target: unknown) => T {
  const getter = Object.getOwnPropertyDescriptor(prototype, key)?.get as () => T;
  return (target) => getter.call(target);
}

const typedArray: object = Object.getPrototypeOf(Uint8Array.prototype);
const getTypedArrayName = borrowGetter<string | undefined>(typedArray, Symbol.toStringTag);
const getBuffer = borrowGetter<ArrayBufferLike>(typedArray, 'buffer');
const getOffset = borrowGetter<number>(typedArray, 'byteOffset');
const getLength = borrowGetter<number>(typedArray, 'length');

/** The length of an `ArrayBuffer` or a `SharedArrayBuffer`; `undefined` for anything else. */
function measureBuffer(value: unknown): number | undefined {
  for (const kind of [ArrayBuffer, globalThis.SharedArrayBuffer]) {
    try {
      return borrowGetter<number>(kind.prototype, 'byteLength')(value);
    } catch {
      // It is not of this kind.
    }
  }
  return undefined;
}

/**
 * A fixed-length view of the argument called `name`. It shares the caller's memory.
 * @param usage - The call with its arguments in order, for the error message.
 */
export function viewBytes(value: unknown, name: string, usage?: string): Uint8Array {
  const isView = getTypedArrayName(value) === 'Uint8Array';
  const length = isView ? getLength(value) : measureBuffer(value);
  if (length === undefined) {
    throw new TypeError(
      `${name} must be a Uint8Array or an ArrayBuffer, not ${describe(value)}${suggestEncoding(value)}${citeUsage(usage)}`,
    );
  }
  try {
    if (!isView) return new Uint8Array(value as ArrayBuffer, 0, length);
    // A view that has lost its memory looks empty, and only a method call tells the two apart.
    if (length === 0) Uint8Array.prototype.keys.call(value);
    return new Uint8Array(getBuffer(value), getOffset(value), length);
  } catch {
    throw new TypeError(`${name} has lost its bytes: its buffer was detached or shrunk`);
  }
}

/** {@link viewBytes}, for an argument of one length. */
export function viewSizedBytes(
  value: unknown,
  name: string,
  length: number,
  usage?: string,
): Uint8Array {
  const bytes = viewBytes(value, name, usage);
  if (bytes.length === length) return bytes;
  const other = Object.entries(lengths).find((entry) => entry[1] === bytes.length);
  const hint = other ? `, which is the length of a ${other[0]}` : '';
  throw new RangeError(
    `${name} must have ${length} bytes, not ${bytes.length}${hint}${citeUsage(usage)}`,
  );
}

/** A copy of some bytes, which the caller can no longer change. */
export function copyBytes(value: unknown, name: string, least: number, most: number): Uint8Array {
  const bytes = viewBytes(value, name);
  if (bytes.length >= least && bytes.length <= most) return bytes.slice();
  throw new RangeError(`${name} must have ${least} to ${most} bytes, not ${bytes.length}`);
}

/** The UTF-8 bytes of a string. */
export function encodeText(value: unknown, name: string, least: number, most: number): Uint8Array {
  const text = checkString(value, name);
  // A string has no fewer bytes than characters, so a long one is refused without being encoded.
  if (text.length <= most) {
    const bytes = toUtf8(text);
    if (!bytes) throw new RangeError(`${name} is not well-formed text: it has a lone surrogate`);
    if (bytes.length >= least && bytes.length <= most) return bytes;
  }
  throw new RangeError(`${name} must have ${least} to ${most} bytes in UTF-8`);
}
