/** The three kinds of source that a stream can have, behind one interface. */

import { citeUsage, describe } from '../shared/describe.js';

/** The chunks of a source, which have not been checked. */
export interface Chunks {
  next(): PromiseLike<{ done?: boolean | undefined; value?: unknown }>;
  /** Tells the source that the rest will not be read. */
  cancel(reason: unknown): unknown;
}

interface NodeStream {
  readableDidRead: boolean;
  readableEnded: boolean;
  listenerCount(event: string): number;
}

/** Every member that tells the kinds apart. They may come from any realm, or from a polyfill. */
type Source = Partial<Blob & ReadableStream & AsyncIterable<unknown> & NodeStream>;

/** An iterator cannot say whether it has been read, so those that were given here are remembered. */
const usedIterators = /* @__PURE__ */ new WeakSet<object>();

/** What is left of a source that has been read would pass for the whole message. */
function refuseUsedSource(): never {
  throw new TypeError('source has been read already, or has another reader: make a new stream');
}

/**
 * Whether anyone has read from a web stream or cancelled it, even if they have released it since.
 * The standard shows that in one way only: a `Response` refuses such a stream as its body. Node also
 * shows it under a symbol, which spares loading its Fetch API, and the wasm that comes with that.
 */
function isDisturbed(stream: object): boolean {
  const shown: unknown = Reflect.get(stream, Symbol.for('nodejs.stream.disturbed'));
  if (typeof shown === 'boolean') return shown;
  if (typeof Response !== 'function') return false;
  try {
    new Response(stream as ReadableStream);
    return false;
  } catch {
    return true;
  }
}

/** Whether a Node stream has given out bytes, has ended, or is being iterated. */
function isUsedNodeStream(stream: Source): boolean {
  return Boolean(
    stream.readableDidRead || stream.readableEnded || stream.listenerCount?.('readable'),
  );
}

export function openSource(value: unknown, usage: string): Chunks {
  const given: Source = Object(value);
  const source: Source = typeof given.stream === 'function' ? given.stream() : given;
  // Not every browser can iterate a `ReadableStream`. It stays locked, so it cannot be read twice.
  if (typeof source.getReader === 'function') {
    if (source.locked || isDisturbed(source)) refuseUsedSource();
    const reader = source.getReader();
    return { next: () => reader.read(), cancel: (reason) => reader.cancel(reason) };
  }
  if (isUsedNodeStream(source)) refuseUsedSource();
  const iterator = source[Symbol.asyncIterator]?.();
  if (!iterator) {
    throw new TypeError(
      `source must be a Blob with stream(), a ReadableStream or an async iterable of bytes, not ${describe(value)}${citeUsage(usage)}`,
    );
  }
  if (usedIterators.has(iterator)) refuseUsedSource();
  usedIterators.add(iterator);
  return { next: () => iterator.next(), cancel: () => iterator.return?.() };
}
