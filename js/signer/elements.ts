/** Lists of field elements, on their way into and out of the engine. */

import type { Workspace } from '../engine/engine.js';
import { describe } from './arguments.js';

/** The field's modulus q. */
export const MODULUS = 7_340_033;

/** A copy of the argument called `name`, which must list `length` elements of the field. */
export function elementsOf(value: unknown, name: string, length: number): number[] {
  const list = value as ArrayLike<unknown> | null;
  if (typeof list !== 'object' || typeof list?.length !== 'number') {
    throw new TypeError(`${name} must be a list of numbers, not ${describe(value)}`);
  }
  if (list.length !== length) {
    throw new RangeError(`${name} must have ${length} elements, not ${list.length}`);
  }
  const elements: number[] = [];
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
    elements.push(element);
  }
  return elements;
}

function words({ window }: Workspace): DataView {
  return new DataView(window.buffer, window.byteOffset, window.length);
}

export function putElements(w: Workspace, elements: readonly number[]): void {
  const view = words(w);
  for (const [i, element] of elements.entries()) view.setUint32(4 * i, element, true);
}

/** Each call of the result reads the next `count` elements of the output. */
export function elementReader(w: Workspace): (count: number) => number[] {
  const view = words(w);
  let at = 0;
  return (count) => {
    const elements: number[] = [];
    for (; elements.length < count; at += 4) elements.push(view.getUint32(at, true));
    return elements;
  };
}
