/** Checks of the caller's strings, numbers, lists and objects. Each error names the argument. */

import { citeUsage, describe, quote } from './describe.js';

export function checkString(value: unknown, name: string): string {
  if (typeof value === 'string') return value;
  throw new TypeError(`${name} must be a string, not ${describe(value)}`);
}

export function checkBoolean(value: unknown, name: string): boolean {
  if (typeof value === 'boolean') return value;
  throw new TypeError(`${name} must be a boolean, not ${describe(value)}`);
}

/** An integer in a range. The error does not repeat the value. */
export function checkSecretInteger(
  value: unknown,
  name: string,
  least: number,
  most: number,
): number {
  return checkRange(value, name, least, most, '');
}

/** An integer in a range. */
export function checkInteger(value: unknown, name: string, least: number, most: number): number {
  return checkRange(value, name, least, most, typeof value === 'number' ? `, not ${value}` : '');
}

function checkRange(
  value: unknown,
  name: string,
  least: number,
  most: number,
  given: string,
): number {
  if (typeof value !== 'number') {
    throw new TypeError(`${name} must be a number, not ${describe(value)}`);
  }
  // Adding 0 turns −0 into 0.
  if (Number.isInteger(value) && value >= least && value <= most) return value + 0;
  throw new RangeError(`${name} must be an integer from ${least} to ${most}${given}`);
}

export function checkFunction(value: unknown, name: string): void {
  if (typeof value === 'function') return;
  throw new TypeError(`${name} must be a function, not ${describe(value)}`);
}

/** A copy of an array, so that its getters have all run. */
export function copyArray(value: unknown, name: string, usage?: string): unknown[] {
  if (Array.isArray(value)) return Array.from(value);
  throw new TypeError(`${name} must be an array, not ${describe(value)}${citeUsage(usage)}`);
}

/** The checked items of a list that must have at least `least`. */
export function checkList<T>(
  value: unknown,
  name: string,
  least: 0 | 1,
  checkItem: (item: unknown, name: string) => T,
): T[] {
  const items = copyArray(value, name);
  if (items.length < least) throw new RangeError(`${name} must not be empty`);
  return items.map((item, index) => checkItem(item, `${name}[${index}]`));
}

/**
 * The fields of an argument that must be an object with none but the `known` keys.
 * @param usage - The call with its arguments in order, for the error message.
 */
export function checkFields<Key extends string>(
  value: unknown,
  name: string,
  known: readonly Key[],
  usage?: string,
): Record<Key, unknown> {
  const listKnown = (): string => `{ ${known.join(', ')} }${citeUsage(usage)}`;
  if (describe(value) !== 'an Object') {
    throw new TypeError(
      `${name} must be an object, not ${describe(value)}: it takes ${listKnown()}`,
    );
  }
  for (const key in value as object) {
    if (known.includes(key as Key)) continue;
    const problem = known.length > 0 ? `one of ${listKnown()}` : `an option${citeUsage(usage)}`;
    throw new TypeError(`${name}.${quote(key).slice(1, -1)} is not ${problem}`);
  }
  return value as Record<Key, unknown>;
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
export function readEntries(value: unknown, name: string): Map<string, unknown> {
  if (!isPlain(value)) {
    const given = describe(value).replace('an Object', 'one with a prototype of its own');
    throw new TypeError(`${name} must be a plain object, not ${given}`);
  }
  return new Map(Object.getOwnPropertyNames(value).map((key) => [key, value[key]]));
}

/** {@link checkFields}, for an object that must be plain, as in {@link readEntries}. It gives a copy. */
export function checkPlainFields<Key extends string>(
  value: unknown,
  name: string,
  known: readonly Key[],
): Record<Key, unknown> {
  const copy: Record<string, unknown> = Object.create(null);
  for (const [key, field] of readEntries(value, name)) copy[key] = field;
  return checkFields(copy, name, known);
}
