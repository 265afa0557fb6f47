/** The head of an answer that a Node handler writes behind a guard. */

import type { OutgoingHttpHeader, ServerResponse } from 'node:http';
import { type HeaderAccess, markPrivate } from '../caching.js';

type Method = (...args: unknown[]) => unknown;

/** The pairs in any form of `writeHead`'s headers: an object, a flat list, or a list of pairs. */
function listHeaders(given: unknown): [string, OutgoingHttpHeader][] {
  if (!Array.isArray(given)) return Object.entries(given ?? {});
  if (Array.isArray(given[0])) return given;
  return given.flatMap((name, at) => (at % 2 === 0 ? [[name, given[at + 1]]] : []));
}

/**
 * Watches for the head, to make it private, and to hold a redirect back until it is recorded. Its
 * head waits too, because the guard may have a cookie to add for the target.
 */
export class ProtectedHead {
  /** Resolves to the status and `Location` once the head is fixed, or the client has left. */
  readonly written: Promise<Response>;
  readonly #outgoing: ServerResponse;
  /** The calls that wait for {@link ProtectedHead.release}. */
  #held: (() => void)[] | undefined;

  constructor(outgoing: ServerResponse) {
    this.#outgoing = outgoing;
    this.written = new Promise((resolve) => {
      outgoing.once('close', () => resolve(new Response()));
      // Node calls `writeHead` itself if the handler does not. `writeHeader` is its older name.
      for (const name of ['writeHead', 'writeHeader']) {
        this.#wrap(name, (writeHead, [status, ...rest]) => {
          if (this.#held) return outgoing;
          if (outgoing.headersSent) return writeHead(status, ...rest);
          const line = this.#takeHeaders(status, rest);
          const location = this.#findRedirect(Number(status));
          if (location === undefined) {
            const result = this.#writePrivately(writeHead, line);
            resolve(new Response());
            return result;
          }
          const redirect = new Response(null, { status: Number(status), headers: { location } });
          this.#held = [() => this.#writePrivately(writeHead, line)];
          outgoing.statusCode = redirect.status;
          // To the handler, and to whatever might answer after it, the head has gone.
          Object.defineProperty(outgoing, 'headersSent', { value: true, configurable: true });
          resolve(redirect);
          return outgoing;
        });
      }
    });
    for (const name of ['write', 'end', 'flushHeaders']) {
      this.#wrap(name, (send, args) => {
        if (!outgoing.headersSent && this.#findRedirect(outgoing.statusCode) !== undefined) {
          outgoing.writeHead(outgoing.statusCode);
        }
        if (!this.#held) return send(...args);
        this.#held.push(() => send(...args));
        return name === 'write' ? true : outgoing;
      });
    }
  }

  /** Sends what was held back, with the cookies that the guard has put on `written`. */
  release(answer: Response): void {
    const held = this.#held;
    if (!held) return;
    this.#held = undefined;
    Reflect.deleteProperty(this.#outgoing, 'headersSent');
    for (const cookie of answer.headers.getSetCookie()) {
      this.#outgoing.appendHeader('set-cookie', cookie);
    }
    for (const send of held) send();
  }

  #findRedirect(status: number): string | undefined {
    if (!(status >= 300 && status <= 399)) return undefined;
    return this.#outgoing.getHeader('location')?.toString();
  }

  #wrap(name: string, wrapper: (original: Method, args: unknown[]) => unknown): void {
    const methods = this.#outgoing as unknown as Record<string, Method | undefined>;
    const original = methods[name]?.bind(methods);
    if (original) methods[name] = (...args) => wrapper(original, args);
  }

  /** Sets the headers among `writeHead`'s arguments, and gives the other arguments. */
  #takeHeaders(status: unknown, [second, third]: unknown[]): unknown[] {
    const outgoing = this.#outgoing;
    const hasReason = typeof second === 'string';
    const given = listHeaders(hasReason ? third : (third ?? second));
    for (const [name] of given) outgoing.removeHeader(name);
    for (const [name, value] of given) outgoing.appendHeader(name, value as string);
    return hasReason ? [status, second] : [status];
  }

  #writePrivately(writeHead: Method, line: unknown[]): unknown {
    const outgoing = this.#outgoing;
    const { setHeader, appendHeader } = outgoing;
    const headers: HeaderAccess = {
      keys: () => outgoing.getHeaderNames(),
      get: (name) => outgoing.getHeader(name)?.toString() ?? null,
      set: (name, value) => setHeader.call(outgoing, name, value),
      delete: (name) => outgoing.removeHeader(name),
    };
    markPrivate(headers);
    // Middleware in front of the guard may have wrapped `writeHead` too, and set headers in there.
    for (const name of ['setHeader', 'appendHeader']) {
      this.#wrap(name, (set, args) => {
        set(...args);
        markPrivate(headers);
        return outgoing;
      });
    }
    try {
      return writeHead(...line);
    } finally {
      Object.assign(outgoing, { setHeader, appendHeader });
    }
  }
}
