/** An issuer's info, and its attributes' values as bytes and as places. */

import { isUtf8 } from 'node:buffer';
import { shake256 } from '@noble/hashes/sha3.js';
import { be16, drawElements, join, packField, Reader, Refusal } from './bytes.js';
import { range } from './field.js';

export type Value = string | number | boolean;

const TYPES = ['text', 'integer', 'date', 'boolean'] as const;

export interface Attribute {
  name: string;
  type: (typeof TYPES)[number];
  entry: Uint8Array;
}

const DAY = 86_400_000;
const FIRST_DAY = Date.parse('1900-01-01');
const countDays = (date: string) => (Date.parse(date) - FIRST_DAY) / DAY;

export const LARGEST = { text: 0, integer: 261_982, date: countDays('2599-12-31'), boolean: 1 };

export const hashToField = (label: string, bytes: Uint8Array, count: number) =>
  drawElements(shake256.create().update(join(label, bytes)), count);

/** The info is trusted, so this only takes it apart. */
export function readInfo(info: Uint8Array) {
  const reader = new Reader(info);
  if (reader.take(1)[0] !== 1) throw new Error('the info has an unknown format');
  const publicKey = reader.take(3104);
  const attributes = range(reader.take(1)[0]).map((): Attribute => {
    const name = reader.take(reader.take(1)[0]);
    const [type] = reader.take(1);
    return { name: name.toString(), type: TYPES[type], entry: join([name.length], name, [type]) };
  });
  return { publicKey, attributes };
}

export function toNumber({ type }: Attribute, value: Value) {
  if (type === 'text') return 0;
  return type === 'date' ? countDays(value as string) : Number(value);
}

export function encodeValue(attribute: Attribute, value: Value) {
  if (attribute.type !== 'text') return packField([toNumber(attribute, value)]);
  const text = join(value as string);
  return join(be16(text.length), text);
}

export function readValue({ type }: Attribute, reader: Reader): Value {
  if (type === 'text') {
    const text = reader.take(reader.take(2).readUInt16BE());
    if (text.length > 1024 || !isUtf8(text)) throw new Refusal('malformed', 'impossible value');
    return text.toString();
  }
  const number = reader.take(3).readUIntLE(0, 3);
  if (number > LARGEST[type]) throw new Refusal('malformed', 'impossible value');
  if (type === 'date') return new Date(FIRST_DAY + number * DAY).toISOString().slice(0, 10);
  return type === 'boolean' ? number === 1 : number;
}

export const buildPlace = ({ entry }: Attribute, number: number, text = '') => [
  number,
  ...hashToField('zkdilithium attribute', join(entry, text), 11),
];

export const placeValue = (attribute: Attribute, value: Value) =>
  buildPlace(
    attribute,
    toNumber(attribute, value),
    attribute.type === 'text' ? (value as string) : '',
  );
