/** Bodies from the network, read within limits. */

import type { OwnedBytes } from '../../../shared/types.js';

export function hasMediaType({ headers }: Request | Response, type: string): boolean {
  return headers.get('content-type')?.split(';', 1)[0]?.trim().toLowerCase() === type;
}

export interface BodyLimits {
  maxLength: number;
  /** For the whole body, in milliseconds. */
  timeout?: number;
  /** Is told before the buffer grows by so many bytes. */
  onGrow?(bytes: number): void;
  /** Ends the reading early, as `too-slow`. */
  signal?: AbortSignal;
}

export type BodyFault = 'too-long' | 'too-slow';

/** Something in front of the handler has read the body: the server's fault, and not the client's. */
export class BodyTakenError extends Error {
  override readonly name = 'BodyTakenError';

  constructor() {
    super('a body parser has read the body already');
  }
}

/** By name, since the adapter may come from the other of the package's ESM and CJS copies. */
export const isBodyTaken = (error: unknown): boolean =>
  (error as Error | undefined)?.name === 'BodyTakenError';

/** The body, or the first limit that it passes. The rest stays unread. It throws if the body breaks. */
export async function readBody(
  message: Request | Response,
  { maxLength, timeout, onGrow, signal }: BodyLimits,
): Promise<OwnedBytes | BodyFault> {
  if (message.bodyUsed || message.body?.locked) throw new BodyTakenError();
  // A `Request` in Firefox has no `body`, and its content is in memory already.
  const stream = message.body ?? (await message.blob()).stream();
  const reader = stream.getReader();
  let giveUp: (() => void) | undefined;
  const timer = timeout === undefined ? undefined : setTimeout(() => giveUp?.(), timeout);
  signal?.addEventListener('abort', () => giveUp?.());
  let bytes = new Uint8Array(0);
  let length = 0;
  let chunk: ReadableStreamReadResult<Uint8Array> | undefined;
  try {
    for (;;) {
      // A race of each read against one promise would hold on to memory for every chunk.
      chunk = await new Promise((resolve, reject) => {
        giveUp = () => resolve(undefined);
        reader.read().then(resolve, reject);
      });
      if (!chunk || signal?.aborted) return 'too-slow';
      if (chunk.done) return bytes.slice(0, length);
      const end = length + chunk.value.length;
      if (end > maxLength) return 'too-long';
      if (end > bytes.length) {
        const size = Math.min(bytes.length + end, maxLength);
        onGrow?.(size - bytes.length);
        const larger = new Uint8Array(size);
        larger.set(bytes);
        bytes = larger;
      }
      bytes.set(chunk.value, length);
      length = end;
    }
  } finally {
    clearTimeout(timer);
    // A read that still waits keeps its lock, and must not keep the buffer too.
    bytes = new Uint8Array(0);
    if (chunk) reader.releaseLock();
  }
}

/** Frees a body that nobody will read. */
export function discardBody(response: Response): void {
  response.body?.cancel().catch(() => {});
}
