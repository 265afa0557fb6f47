/** Lists of field elements. */

import { describe } from '../shared/describe.js';
import type { OwnedBytes } from '../shared/types.js';

/** The field's modulus q. */
export const MODULUS = 7_340_033;
/** Elements in a commitment's `m`, and in its `r`. */
export const OPENING_LENGTH = 12;

/** Fills `elements` from the argument called `name`, which must list as many field elements. */
export function readElements(value: unknown, name: string, elements: Uint32Array): void {
  const { length } = elements;
  const list = value as ArrayLike<unknown> | null;
  if (typeof list !== 'object' || typeof list?.length !== 'number') {
    throw new TypeError(`${name} must be a list of numbers, not ${describe(value)}`);
  }
  if (list.length !== length) {
    throw new RangeError(`${name} must have ${length} elements, not ${list.length}`);
  }
  for (let i = 0; i < length; i++) {
    const element = list[i];
    if (typeof element !== 'number') {
      throw new TypeError(`${name}[${i}] must be a number, not ${describe(element)}`);
    }
    if (!Number.isInteger(element) || element < 0 || element >= MODULUS) {
      throw new RangeError(
        `${name}[${i}] is outside the field: it must be an integer from 0 to ${MODULUS - 1}`,
      );
    }
    elements[i] = element;
  }
}

/** `PackField`: three bytes for each element, low first. */
export function packElements(elements: ArrayLike<number>): OwnedBytes {
  const bytes = new Uint8Array(3 * elements.length);
  for (let i = 0, at = 0; i < elements.length; i++) {
    for (let shift = 0; shift < 24; shift += 8) bytes[at++] = (elements[i] as number) >> shift;
  }
  return bytes;
}

/** Reverses {@link packElements}. The values may lie outside the field. */
export function unpackElements(bytes: Uint8Array): Uint32Array {
  const elements = new Uint32Array(bytes.length / 3);
  for (let i = 0, at = 0; i < elements.length; i++) {
    let element = 0;
    for (let shift = 0; shift < 24; shift += 8) element |= (bytes[at++] as number) << shift;
    elements[i] = element;
  }
  return elements;
}
