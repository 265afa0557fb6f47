/**
 * Checks of the caller's arguments. They all run before the engine is touched, so a getter that
 * calls back into the package cannot disturb an operation.
 */

import type { Signed } from '../engine/signatures.js';
import { lengths, MAX_MESSAGE_LENGTH } from '../shared/lengths.js';

/** A built-in getter. It reads an internal slot, so it works across realms and cannot be fooled. */
function builtIn<T>(prototype: object, key: PropertyKey): (target: unknown) => T {
  const getter = Object.getOwnPropertyDescriptor(prototype, key)?.get as () => T;
  return (target) => getter.call(target);
}

const typedArray: object = Object.getPrototypeOf(Uint8Array.prototype);
const typedArrayName = builtIn<string | undefined>(typedArray, Symbol.toStringTag);
const bufferOf = builtIn<ArrayBufferLike>(typedArray, 'buffer');
const offsetOf = builtIn<number>(typedArray, 'byteOffset');
const lengthOf = builtIn<number>(typedArray, 'length');

/** The length of an `ArrayBuffer` or a `SharedArrayBuffer`; `undefined` for anything else. */
function bufferLength(value: unknown): number | undefined {
  for (const kind of [ArrayBuffer, globalThis.SharedArrayBuffer]) {
    try {
      return builtIn<number>(kind.prototype, 'byteLength')(value);
    } catch {
      // It is not of this kind.
    }
  }
  return undefined;
}

/** Names the type of a value for an error message, never its content: that may be a secret. */
export function describe(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value !== 'object') return `a ${typeof value}`;
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  // No regular expression here: compiling one with the stack nearly full aborts V8.
  return `${'AEIO'.includes(kind.charAt(0)) ? 'an' : 'a'} ${kind}`;
}

export function adviceFor(value: unknown): string {
  if (typeof value !== 'string') return '';
  return ': encode text with new TextEncoder().encode(), and decode hex or base64 first';
}

export function callIs(usage: string | undefined): string {
  return usage ? `; the call is ${usage}` : '';
}

/**
 * A fixed-length view of the argument called `name`. It shares the caller's memory.
 * @param usage - The call with its arguments in order, for the error message.
 */
export function bytesOf(value: unknown, name: string, usage?: string): Uint8Array {
  const isView = typedArrayName(value) === 'Uint8Array';
  const length = isView ? lengthOf(value) : bufferLength(value);
  if (length === undefined) {
    throw new TypeError(
      `${name} must be a Uint8Array or an ArrayBuffer, not ${describe(value)}${adviceFor(value)}${callIs(usage)}`,
    );
  }
  try {
    if (!isView) return new Uint8Array(value as ArrayBuffer, 0, length);
    // A view that has lost its memory looks empty, and only a method call tells the two apart.
    if (length === 0) Uint8Array.prototype.keys.call(value);
    return new Uint8Array(bufferOf(value), offsetOf(value), length);
  } catch {
    throw new TypeError(`${name} has lost its bytes: its buffer was detached or shrunk`);
  }
}

/** {@link bytesOf}, for an argument of one length. */
export function sizedBytesOf(
  value: unknown,
  name: string,
  length: number,
  usage?: string,
): Uint8Array {
  const bytes = bytesOf(value, name, usage);
  if (bytes.length === length) return bytes;
  const other = Object.entries(lengths).find((entry) => entry[1] === bytes.length);
  const hint = other ? `, which is the length of a ${other[0]}` : '';
  throw new RangeError(
    `${name} must have ${length} bytes, not ${bytes.length}${hint}${callIs(usage)}`,
  );
}

/** {@link bytesOf}, for a message. */
export function messageOf(value: unknown, usage: string, name = 'message'): Uint8Array {
  const bytes = bytesOf(value, name, usage);
  if (bytes.length <= MAX_MESSAGE_LENGTH) return bytes;
  throw new RangeError(
    `${name} must have at most 64 MiB, not ${bytes.length} bytes: use signStream or verifyStream`,
  );
}

/** Throws unless `options` is absent or an object with none but the `known` keys. */
export function checkOptions(options: unknown, known: readonly string[], usage: string): void {
  if (options === undefined) return;
  if (describe(options) !== 'an Object') {
    throw new TypeError(`options must be an object, not ${describe(options)}${callIs(usage)}`);
  }
  for (const key in options as object) {
    if (!known.includes(key)) {
      throw new TypeError(`options.${key} is not an option${callIs(usage)}`);
    }
  }
}

/** A signature and its message, as views. */
export function signedOf(signature: unknown, message: unknown, usage: string, path = ''): Signed {
  return {
    signature: bytesOf(signature, `${path}signature`, usage),
    message: messageOf(message, usage, `${path}message`),
  };
}

/** A copy of an array, so that its getters have all run. */
export function arrayOf(value: unknown, name: string, usage: string): unknown[] {
  if (Array.isArray(value)) return Array.from(value);
  throw new TypeError(`${name} must be an array, not ${describe(value)}${callIs(usage)}`);
}

/** The items of a batch, as views. */
export function batchOf(items: unknown, usage: string): Signed[] {
  // Every getter runs before any view is taken, so none can take an earlier item's bytes away.
  const values = arrayOf(items, 'items', usage).map((item, index): unknown[] => {
    if (typeof item !== 'object' || item === null) {
      throw new TypeError(
        `items[${index}] must be an object, not ${describe(item)}${callIs(usage)}`,
      );
    }
    const { signature, message } = item as Record<string, unknown>;
    return [signature, message];
  });
  return values.map(([signature, message], index) =>
    signedOf(signature, message, usage, `items[${index}].`),
  );
}
