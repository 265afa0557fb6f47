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

/** The fields of an argument that must be an object with none but the `known` keys. */
export function checkFields<Key extends string>(
  value: unknown,
  name: string,
  known: readonly Key[],
): Record<Key, unknown> {
  const shape = `{ ${known.join(', ')} }`;
  if (describe(value) !== 'an Object') {
    throw new TypeError(`${name} must be an object, ${shape}, not ${describe(value)}`);
  }
  for (const key in value as object) {
    if (!known.includes(key as Key)) throw new TypeError(`${name}.${key} is not one of ${shape}`);
  }
  return value as Record<Key, unknown>;
}

/** Throws unless `options` is absent or an object with none but the `known` keys. */
export function checkOptions(options: unknown, known: readonly string[], usage: string): void {
  if (options === undefined) return;
  if (describe(options) !== 'an Object') {
    throw new TypeError(`options must be an object, not ${describe(options)}${citeUsage(usage)}`);
  }
  for (const key in options as object) {
    if (!known.includes(key)) {
      throw new TypeError(`options.${key} is not an option${citeUsage(usage)}`);
    }
  }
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

/** {@link readEntries}, for an object that may have only the `known` fields. */
export function readKnownEntries(
  value: unknown,
  name: string,
  known: readonly string[],
): Map<string, unknown> {
  const fields = readEntries(value, name);
  for (const key of fields.keys()) {
    if (known.includes(key)) continue;
    throw new TypeError(
      `${name} has the unknown field ${quote(key)}; it takes ${known.join(', ')}`,
    );
  }
  return fields;
}
