/** Checks of the caller's objects, strings and numbers. No message here repeats a value. */

import { bytesOf, describe } from '../signer/arguments.js';
import { toUtf8 } from './utf8.js';

/** A name from the caller, made safe and short for a message. */
export function quote(name: string): string {
  return JSON.stringify(name.length > 80 ? `${name.slice(0, 80)}…` : name);
}

function isPlain(value: unknown): value is Record<string, unknown> {
  if (describe(value) !== 'an Object') return false;
  const prototype: object | null = Object.getPrototypeOf(value);
  // This tells `Object.prototype` of any realm.
  return prototype === null || Object.getOwnPropertyNames(prototype).includes('isPrototypeOf');
}

/**
 * The fields of a plain object, each read once. Any other object is refused, because a field that
 * it inherits would be missed: `{ __proto__: { min: 18 } }` would be a policy with no bound.
 */
export function fieldsOf(value: unknown, name: string): Map<string, unknown> {
  if (!isPlain(value)) {
    const given = describe(value).replace('an Object', 'one with a prototype of its own');
    throw new TypeError(`${name} must be a plain object, not ${given}`);
  }
  return new Map(Object.getOwnPropertyNames(value).map((key) => [key, value[key]]));
}

/** {@link fieldsOf}, for an object that may have only the `known` fields. */
export function knownFieldsOf(
  value: unknown,
  name: string,
  known: readonly string[],
): Map<string, unknown> {
  const fields = fieldsOf(value, name);
  for (const key of fields.keys()) {
    if (known.includes(key)) continue;
    throw new TypeError(
      `${name} has the unknown field ${quote(key)}; it takes ${known.join(', ')}`,
    );
  }
  return fields;
}

export function integerOf(value: unknown, name: string, least: number, most: number): number {
  if (typeof value !== 'number') {
    throw new TypeError(`${name} must be a number, not ${describe(value)}`);
  }
  if (!Number.isInteger(value) || value < least || value > most) {
    throw new RangeError(`${name} must be an integer from ${least} to ${most}`);
  }
  // This turns −0 into 0.
  return value | 0;
}

/** The UTF-8 bytes of a string. */
export function textOf(value: unknown, name: string, least: number, most: number): Uint8Array {
  if (typeof value !== 'string') {
    throw new TypeError(`${name} must be a string, not ${describe(value)}`);
  }
  // A string has no fewer bytes than characters, so a long one is refused without being encoded.
  if (value.length <= most) {
    const bytes = toUtf8(value);
    if (!bytes) throw new RangeError(`${name} is not well-formed text: it has a lone surrogate`);
    if (bytes.length >= least && bytes.length <= most) return bytes;
  }
  throw new RangeError(`${name} must have ${least} to ${most} bytes in UTF-8`);
}

/** A copy of some bytes, which the caller can no longer change. */
export function copyOf(value: unknown, name: string, least: number, most: number): Uint8Array {
  const bytes = bytesOf(value, name);
  if (bytes.length >= least && bytes.length <= most) return bytes.slice();
  throw new RangeError(`${name} must have ${least} to ${most} bytes, not ${bytes.length}`);
}
