/** Handlers of `Request` and `Response`, under `node:http` and Express. */

/// <reference types="node" preserve="true" />

import type { IncomingMessage, ServerResponse } from 'node:http';
import { finished } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { checkFunction } from '../../../shared/arguments.js';
import { parseUrl } from '../names.js';
import { discardBody } from '../wire/body.js';
import type { ProtectedHandler } from './guard.js';
import { refusal } from './http.js';

/** What Express and its body parsers add to a request. */
type Incoming = IncomingMessage & { originalUrl?: string; body?: unknown };

/**
 * The body as a stream that leaves `incoming` alone until it is read, so that a request which is let
 * in still has its body for the next handler.
 */
function bodyOf(incoming: Incoming, outgoing: ServerResponse): BodyInit {
  if (incoming.readableEnded && incoming.body instanceof Uint8Array) {
    return incoming.body as Uint8Array<ArrayBuffer>;
  }
  let stop: (() => void) | undefined;
  function start(stream: ReadableStreamDefaultController<Uint8Array>): void {
    if (incoming.readableDidRead) throw new Error('a body parser has read the body already');
    const forward = (chunk: Uint8Array): void => {
      incoming.pause();
      stream.enqueue(chunk);
    };
    incoming.on('data', forward);
    const unwatch = finished(incoming, (error) => (error ? stream.error(error) : stream.close()));
    // What is left is dropped as it comes. Unread, it would block the connection's next request.
    stop = () => {
      unwatch();
      incoming.off('data', forward).resume();
    };
    outgoing.once('finish', stop);
  }
  const source: UnderlyingDefaultSource<Uint8Array> = {
    pull(stream) {
      if (!stop) start(stream);
      incoming.resume();
    },
    cancel: () => stop?.(),
  };
  return new ReadableStream(source, { highWaterMark: 0 });
}

/** `undefined` for what a `Request` cannot hold, such as `OPTIONS *` or `TRACE`. */
function requestOf(incoming: Incoming, outgoing: ServerResponse): Request | undefined {
  const { method = 'GET', headers: fields, socket } = incoming;
  const target = incoming.originalUrl ?? incoming.url ?? '';
  const scheme = 'encrypted' in socket ? 'https' : 'http';
  const url = parseUrl(target.startsWith('/') ? `${scheme}://localhost${target}` : target);
  if (!url) return undefined;
  // Set apart from the rest, a `Host` header cannot change the path.
  url.host = fields.host ?? url.host;
  try {
    const headers = Object.entries(fields).flatMap(([name, value = []]) =>
      name.startsWith(':') ? [] : [value].flat().map((each): [string, string] => [name, each]),
    );
    const body = method === 'GET' || method === 'HEAD' ? null : bodyOf(incoming, outgoing);
    return new Request(url, { method, headers, body, duplex: 'half' } as RequestInit);
  } catch {
    return undefined;
  }
}

const ADDITIVE = ['set-cookie', 'vary', 'access-control-expose-headers'];

/** Keeps what earlier middleware has put in the headers that are lists. */
function copyHeaders({ headers }: Response, outgoing: ServerResponse): void {
  headers.forEach((value, name) => {
    if (ADDITIVE.includes(name)) outgoing.appendHeader(name, value);
    else outgoing.setHeader(name, value);
  });
}

async function send(response: Response, outgoing: ServerResponse): Promise<void> {
  // Other middleware, such as a timeout, may have answered in the meantime.
  if (outgoing.headersSent) return discardBody(response);
  outgoing.statusCode = response.status;
  copyHeaders(response, outgoing);
  // Nobody waits for the rest of a body that was too slow.
  if (response.status === 408) outgoing.shouldKeepAlive = false;
  if (!response.body) return void outgoing.end();
  // If the client has left or the body breaks, the connection is closed, which is all there is to do.
  await pipeline(response.body as unknown as AsyncIterable<Uint8Array>, outgoing).catch(() => {});
}

const unusable = (): Response => refusal(400, 'the request is malformed');

/**
 * Serves a handler of `Request` and `Response`, such as `issuer.fetch`, under `createServer` or
 * `app.use`. If the handler throws, Express gets the error; `node:http` logs it and answers 500.
 */
export function nodeHandler(
  handler: (request: Request) => Response | PromiseLike<Response>,
): (request: IncomingMessage, response: ServerResponse, next?: (error: unknown) => void) => void {
  checkFunction(handler, 'handler');
  return async (incoming, outgoing, next) => {
    try {
      const request = requestOf(incoming, outgoing);
      await send(request ? await handler(request) : unusable(), outgoing);
    } catch (error) {
      if (next) return next(error);
      console.error(error);
      await send(refusal(500, 'the handler failed'), outgoing);
    }
  };
}

/** An `Origin` or an `UnlinkableOrigin`. */
export interface Protector<Options> {
  protect(
    handler: ProtectedHandler<{ ok: true }, [(verdict: { ok: true }) => void]>,
    options?: Options,
  ): (request: Request, admit: (verdict: { ok: true }) => void) => Promise<Response>;
}

/**
 * Middleware that calls `next()` only for a request that `origin` lets in, with the verdict in
 * `request.privacyPass`. It answers every other request itself, and never passes an error to `next`.
 * @param options - Those of `origin.protect`.
 */
export function nodeGuard<Options>(
  origin: Protector<Options>,
  options?: NoInfer<Options>,
): (request: IncomingMessage, response: ServerResponse, next: () => void) => void {
  checkFunction(origin?.protect, 'origin.protect');
  const protect = origin.protect((_, verdict, admit) => {
    admit(verdict);
    return new Response();
  }, options);
  return async (incoming, outgoing, next) => {
    let verdict: { ok: true } | undefined;
    try {
      const request = requestOf(incoming, outgoing);
      const response = request ? await protect(request, (given) => (verdict = given)) : unusable();
      if (!verdict) return await send(response, outgoing);
      copyHeaders(response, outgoing);
    } catch (error) {
      // Under `node:http`, `next` is the protected handler, which would take an error for a yes.
      console.error(error);
      return send(refusal(500, 'the guard failed'), outgoing);
    }
    Object.assign(incoming, { privacyPass: verdict });
    next();
  };
}
