/** Reading and writing bytes, and the ways to refuse them. */

import { createHash } from 'node:crypto';
import { Q, range } from './field.js';

export type Reason = 'unsupported-format' | 'malformed' | 'invalid-proof';

/** A fault of the presentation. A fault of the info or of the policy is an ordinary error. */
export class Refusal extends Error {
  constructor(
    readonly reason: Reason,
    message: string,
  ) {
    super(message);
  }
}

/** Strings count as their UTF-8 bytes. */
export const join = (...parts: (Uint8Array | number[] | string)[]) =>
  Buffer.concat(parts.map((part) => Buffer.from(part)));

export const be16 = (x: number) => [x >>> 8, x & 255];

export const be32 = (x: number) => [...be16(x >>> 16), ...be16(x & 65535)];

export const packField = (elements: number[]) =>
  join(elements.flatMap((x) => [x & 255, (x >> 8) & 255, x >> 16]));

export const sha256 = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest();

export const split = <T>(list: T[], size: number) =>
  range(Math.ceil(list.length / size)).map((i) => list.slice(i * size, (i + 1) * size));

/** The extended output of a hash. */
export interface Stream {
  xof(length: number): Uint8Array;
}

export const drawNumber = (stream: Stream) => Buffer.from(stream.xof(3)).readUIntLE(0, 3);

export function drawElements(stream: Stream, count: number) {
  const elements: number[] = [];
  while (elements.length < count) {
    const candidate = drawNumber(stream) % 2 ** 23;
    if (candidate < Q) elements.push(candidate);
  }
  return elements;
}

export class Reader {
  #rest: Buffer;

  constructor(bytes: Uint8Array) {
    this.#rest = Buffer.from(bytes);
  }

  get remaining() {
    return this.#rest.length;
  }

  take(length: number) {
    if (length > this.remaining) throw new Refusal('malformed', 'too short');
    const bytes = this.#rest.subarray(0, length);
    this.#rest = this.#rest.subarray(length);
    return bytes;
  }

  /** `count` elements of `width` bits each, and zeros up to a whole byte. */
  takeElements(count: number, width: 23 | 24) {
    const bytes = this.take(Math.ceil((count * width) / 8));
    const readBits = (start: number, length: number) => {
      let value = 0;
      for (let i = 0; i < length; i++) {
        value |= ((bytes[(start + i) >> 3] >> ((start + i) & 7)) & 1) << i;
      }
      return value;
    };
    const elements = range(count).map((i) => readBits(i * width, width));
    if (elements.some((x) => x >= Q)) throw new Refusal('malformed', 'element not below q');
    if (readBits(count * width, 8 * bytes.length - count * width) !== 0) {
      throw new Refusal('malformed', 'padding');
    }
    return { bytes, elements };
  }
}
