/** Handlers of `Request` and `Response`, under `node:http` and Express. */

/// <reference types="node" preserve="true" />

import type { IncomingMessage, ServerResponse } from 'node:http';
import { checkFunction } from '../../../../shared/arguments.js';
import { logFailure } from '../../hooks.js';
import { addCorsHeaders, checkCors } from '../cors.js';
import type { ProtectedHandler } from '../guard.js';
import { buildRefusal } from '../http.js';
import { ProtectedHead } from './protected-head.js';
import { convertRequest } from './request.js';
import { keepEarlierLists, sendAnswer } from './response.js';

const refuseUnusable = (): Response => buildRefusal(400, 'the request is malformed');

/** Logs an error that has nowhere else to go, and ends the answer. It never rejects. */
async function reportFailure(what: string, error: unknown, to: ServerResponse): Promise<void> {
  logFailure(what, error);
  if (to.writableEnded) return;
  if (to.headersSent) return void to.destroy();
  // The handler may have described another body.
  for (const name of ['content-length', 'content-encoding']) to.removeHeader(name);
  await sendAnswer(buildRefusal(500, what), to).catch(() => to.destroy());
}

/**
 * Serves a handler of `Request` and `Response`, such as `issuer.fetch`, under `createServer` or
 * `app.use`. If the handler throws, Express gets the error; `node:http` logs it and answers 500.
 *
 * `request.signal` aborts when the client leaves. A handler may return what `fetch` gave, whose body
 * is then labelled as decoded. If you put that body in a `Response` of your own, leave out
 * `Content-Encoding` and `Content-Length`.
 */
export function nodeHandler(
  handler: (request: Request) => Response | PromiseLike<Response>,
): (request: IncomingMessage, response: ServerResponse, next?: (error: unknown) => void) => void {
  checkFunction(handler, 'handler');
  return async (incoming, outgoing, next) => {
    const request = convertRequest(incoming, outgoing);
    try {
      await sendAnswer(request ? await handler(request) : refuseUnusable(), outgoing);
    } catch (error) {
      // A handler that stops because its client has left has not failed.
      if (request?.signal.aborted && (error as Error | undefined)?.name === 'AbortError') return;
      // Express would take a false value for "go on to the next handler".
      if (next && error) return next(error);
      await reportFailure('the handler failed', error, outgoing);
    }
  };
}

/** Hands a request that was let in to the next handler, and resolves to the head of its answer. */
type Proceed = (verdict: { ok: true }) => Promise<Response>;

/** An `Origin` or an `UnlinkableOrigin`. */
export interface Protector<Options> {
  protect(
    handler: ProtectedHandler<{ ok: true }, [Proceed]>,
    options?: Options,
  ): (request: Request, proceed: Proceed) => Promise<Response>;
}

/**
 * Middleware that calls `next()` only for a request that `origin` lets in, with the verdict in
 * `request.privacyPass`, and makes the answer `private`. It answers every other request itself, and
 * never passes an error to `next`. The body of a request that it lets in is untouched.
 * @param options - Those of `origin.protect`.
 */
export function nodeGuard<Options>(
  origin: Protector<Options>,
  options?: NoInfer<Options>,
): (request: IncomingMessage, response: ServerResponse, next: () => void) => void {
  checkFunction(origin?.protect, 'origin.protect');
  const route = origin.protect((_, verdict, proceed) => proceed(verdict), options);
  const cors = checkCors((options as { cors?: unknown } | undefined)?.cors);
  return async (incoming, outgoing, next) => {
    const request = convertRequest(incoming, outgoing);
    let head: ProtectedHead | undefined;
    const proceed: Proceed = async (verdict) => {
      // The client may have left, or a timeout may have answered, while the store was asked.
      if (outgoing.destroyed || outgoing.headersSent) return new Response();
      const headers = new Headers();
      addCorsHeaders(cors, request as Request, headers);
      keepEarlierLists(outgoing, headers);
      for (const [name, value] of headers) outgoing.setHeader(name, value);
      head = new ProtectedHead(outgoing);
      Object.assign(incoming, { privacyPass: verdict });
      // Under `node:http`, `next` is the protected handler, and nobody else catches what it throws.
      new Promise((resolve) => resolve(next())).catch((error) =>
        reportFailure('the handler failed', error, outgoing),
      );
      return head.written;
    };
    try {
      const response = request ? await route(request, proceed) : refuseUnusable();
      if (head) head.release(response);
      else await sendAnswer(response, outgoing);
    } catch (error) {
      // `next` could take an error for a yes.
      await reportFailure('the guard failed', error, outgoing);
    }
  };
}
