/** The values of attributes: as the caller gives them, as they are signed, and as bytes. */

import { checkSecretInteger, readEntries } from '../shared/arguments.js';
import { encodeText } from '../shared/byte-arguments.js';
import { be16, concat } from '../shared/bytes.js';
import { describe } from '../shared/describe.js';
import { fromUtf8 } from '../shared/utf8.js';
import { packElements, unpackElements } from '../signer/elements.js';
import { MAX_INTEGER, MAX_TEXT_LENGTH } from './limits.js';
import type { Reader } from './reader.js';
import { type Attribute, findAttribute } from './schema.js';
import type { Attributes, AttributeType, AttributeValue } from './types.js';

/** A value as it is signed. Text has the number 0, and the other types have no text. */
export interface Value {
  readonly attribute: Attribute;
  readonly number: number;
  readonly text: Uint8Array;
}

/** The largest number of each type. A date's counts the days from 1900-01-01 to 2599-12-31. */
export const LARGEST: Readonly<Record<AttributeType, number>> = {
  text: 0,
  integer: MAX_INTEGER,
  date: 255_669,
  boolean: 1,
};

const DAY_MS = 86_400_000;
/** Days from 1900-01-01 to 1970-01-01, from which `Date` counts. */
const EPOCH = 25_567;

function formatDays(days: number): string {
  return new Date((days - EPOCH) * DAY_MS).toISOString().slice(0, 10);
}

/** The days from 1900-01-01 to the date in the argument called `name`. */
export function readDays(value: unknown, name: string): number {
  if (typeof value !== 'string') {
    // Which day a `Date` falls on depends on the time zone, so the caller has to say.
    throw new TypeError(`${name} must be a string of the form YYYY-MM-DD, not ${describe(value)}`);
  }
  const days = value.length === 10 ? Date.parse(value) / DAY_MS + EPOCH : Number.NaN;
  // `Date.parse` takes other forms too, and may roll 30 February over. Neither converts back.
  if (days >= 0 && days <= LARGEST.date && formatDays(days) === value) return days;
  throw new RangeError(`${name} must be a real date as YYYY-MM-DD, from 1900-01-01 to 2599-12-31`);
}

function readNumber(type: Exclude<AttributeType, 'text'>, value: unknown, name: string): number {
  if (type === 'date') return readDays(value, name);
  if (type === 'integer') return checkSecretInteger(value, name, 0, MAX_INTEGER);
  if (typeof value === 'boolean') return Number(value);
  throw new TypeError(`${name} must be true or false, not ${describe(value)}`);
}

/** The argument called `name` as a value of an attribute. An error does not repeat it. */
export function readValue(attribute: Attribute, value: unknown, name: string): Value {
  return attribute.type === 'text'
    ? { attribute, number: 0, text: encodeText(value, name, 0, MAX_TEXT_LENGTH) }
    : { attribute, number: readNumber(attribute.type, value, name), text: new Uint8Array(0) };
}

/** The caller's value for each attribute. */
export function readValues(given: unknown, attributes: readonly Attribute[]): Value[] {
  const fields = readEntries(given, 'attributes');
  for (const name of fields.keys()) findAttribute(attributes, name, 'attributes');
  return attributes.map((attribute) => {
    const [value, name] = [fields.get(attribute.name), `attributes.${attribute.name}`];
    if (value !== undefined) return readValue(attribute, value, name);
    throw new TypeError(`${name} is missing: each attribute needs a value`);
  });
}

function toPlainValue({ attribute: { type }, number, text }: Value): AttributeValue {
  if (type === 'text') return fromUtf8(text) as string;
  if (type === 'date') return formatDays(number);
  return type === 'boolean' ? number === 1 : number;
}

/** Reverses {@link readValues}. */
export function toAttributes(values: readonly Value[]): Attributes {
  const entries = values.map((value) => [value.attribute.name, toPlainValue(value)]);
  return Object.freeze(Object.fromEntries(entries));
}

export function encodeValues(values: readonly Value[]): Uint8Array {
  return concat(
    ...values.flatMap(({ attribute, number, text }): ArrayLike<number>[] =>
      attribute.type === 'text' ? [be16(text.length), text] : [packElements([number])],
    ),
  );
}

export function decodeValues(reader: Reader, attributes: readonly Attribute[]): Value[] {
  return attributes.map((attribute) => {
    const isText = attribute.type === 'text';
    const text = reader.take(isText ? reader.number(2) : 0);
    const number = isText ? 0 : (unpackElements(reader.take(3))[0] as number);
    const fits = number <= LARGEST[attribute.type] && text.length <= MAX_TEXT_LENGTH;
    if (fits && fromUtf8(text) !== undefined) return { attribute, number, text };
    return reader.fail(`has a value for ${attribute.name} that is no valid ${attribute.type}`);
  });
}
