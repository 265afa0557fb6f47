/** A schema as a list of attributes, sorted by name, and its encoding. */

import { readEntries } from '../shared/arguments.js';
import { ascii, concat } from '../shared/bytes.js';
import { describe, quote } from '../shared/describe.js';
import { MAX_ATTRIBUTES } from './limits.js';
import type { Reader } from './reader.js';
import type { AttributeType, Schema } from './types.js';

export interface Attribute {
  readonly name: string;
  readonly type: AttributeType;
}

/** The byte of a type is its place in this list. */
const TYPES: readonly AttributeType[] = ['text', 'integer', 'date', 'boolean'];
const NAME = /^[\w.-]{1,64}$/;

/** Throws unless a name in the argument called `where` is one that an attribute can have. */
export function checkAttributeName(name: string, where: string): void {
  if (NAME.test(name)) return;
  throw new RangeError(
    `${where} has the name ${quote(name)}: a name is 1 to 64 ASCII letters, digits, '_', '-' or '.'`,
  );
}

/** The attributes of the caller's schema. */
export function readSchema(schema: unknown): Attribute[] {
  const fields = readEntries(schema, 'schema');
  if (fields.size > MAX_ATTRIBUTES) {
    throw new RangeError(`schema may have ${MAX_ATTRIBUTES} attributes, not ${fields.size}`);
  }
  return [...fields.keys()].sort().map((name) => {
    checkAttributeName(name, 'schema');
    const given = fields.get(name);
    const type = TYPES.find((known) => known === given);
    if (type) return { name, type };
    const what = typeof given === 'string' ? quote(given) : describe(given);
    throw new TypeError(`schema.${name} must be one of ${TYPES.join(', ')}, not ${what}`);
  });
}

export function toSchema(attributes: readonly Attribute[]): Schema {
  // Unlike assignment, this makes `__proto__` an ordinary field.
  return Object.freeze(Object.fromEntries(attributes.map(({ name, type }) => [name, type])));
}

/** The attribute that a name in the argument called `where` refers to. */
export function findAttribute(
  attributes: readonly Attribute[],
  name: string,
  where: string,
): Attribute {
  const found = attributes.find((attribute) => attribute.name === name);
  if (found) return found;
  const known = attributes.map((attribute) => attribute.name).join(', ') || 'none';
  throw new TypeError(`${where} names ${quote(name)}, which the schema lacks; it has ${known}`);
}

export function encodeEntry({ name, type }: Attribute): Uint8Array {
  return concat([name.length], ascii(name), [TYPES.indexOf(type)]);
}

export function encodeSchema(attributes: readonly Attribute[]): Uint8Array {
  return concat([attributes.length], ...attributes.map(encodeEntry));
}

export function decodeSchema(reader: Reader): Attribute[] {
  const count = reader.number(1);
  if (count > MAX_ATTRIBUTES) reader.fail(`has more than ${MAX_ATTRIBUTES} attributes`);
  let previous = '';
  return Array.from({ length: count }, () => {
    const name = String.fromCharCode(...reader.take(reader.number(1)));
    if (!NAME.test(name)) reader.fail('has an attribute with a malformed name');
    if (name <= previous) reader.fail('has attributes that are repeated or out of order');
    previous = name;
    return { name, type: TYPES[reader.number(1)] ?? reader.fail(`has no known type for ${name}`) };
  });
}
