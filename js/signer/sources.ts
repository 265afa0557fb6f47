/** The three kinds of source that a stream can have, behind one interface. */

import { citeUsage, describe } from '../shared/describe.js';

/** The chunks of a source, which have not been checked. */
export interface Chunks {
  next(): PromiseLike<{ done?: boolean | undefined; value?: unknown }>;
  /** Tells the source that the rest will not be read. */
  cancel(reason: unknown): unknown;
}

/** Every member that tells the kinds apart. They may come from any realm, or from a polyfill. */
type Source = Partial<Blob & ReadableStream & AsyncIterable<unknown> & { readableEnded: boolean }>;

export function openSource(value: unknown, usage: string): Chunks {
  const given: Source = Object(value);
  const source: Source = typeof given.stream === 'function' ? given.stream() : given;
  // A Node stream that has ended would pass for an empty message.
  if (source.locked || source.readableEnded) {
    throw new TypeError('source has been read already, or has another reader: make a new stream');
  }
  // Not every browser can iterate a `ReadableStream`. It stays locked, so it cannot be read twice.
  if (typeof source.getReader === 'function') {
    const reader = source.getReader();
    return { next: () => reader.read(), cancel: (reason) => reader.cancel(reason) };
  }
  const iterator = source[Symbol.asyncIterator]?.();
  if (iterator) return { next: () => iterator.next(), cancel: () => iterator.return?.() };
  throw new TypeError(
    `source must be a Blob with stream(), a ReadableStream or an async iterable of bytes, not ${describe(value)}${citeUsage(usage)}`,
  );
}
