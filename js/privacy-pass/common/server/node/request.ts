/**
 * A Node request as a `Request`. The bundled adapter's own starts to read the body at once, which
 * would take it from the handler behind a guard, and knows nothing of Express.
 */

import type { IncomingMessage, ServerResponse } from 'node:http';
import { finished } from 'node:stream';
import { createHeaders } from '@remix-run/node-fetch-server';
import { parseUrl } from '../../names.js';
import { BodyTakenError } from '../../wire/body.js';
import { ENTER_PATH, FORM_TYPE } from '../../wire/entry.js';
import { SAME_REQUEST } from '../visits.js';

/** What Express and its body parsers add to a request. */
type Incoming = IncomingMessage & { originalUrl?: string; body?: unknown };

/** A wallet's form, if `express.urlencoded()` has read it. Many sites mount that in front of all routes. */
function restoreForm({
  originalUrl,
  readableEnded,
  headers,
  body,
}: Incoming): BodyInit | undefined {
  const isForm = originalUrl === ENTER_PATH && headers['content-type']?.startsWith(FORM_TYPE);
  if (!isForm || !readableEnded || !body) return undefined;
  return new URLSearchParams(body as Record<string, string>);
}

/** The body as a stream that leaves `incoming` alone until it is read. */
function openBody(incoming: Incoming, outgoing: ServerResponse): BodyInit {
  if (incoming.readableEnded && incoming.body instanceof Uint8Array) {
    return incoming.body as Uint8Array<ArrayBuffer>;
  }
  const form = restoreForm(incoming);
  if (form) return form;
  let stop: (() => void) | undefined;
  // Node drops what is unread when the answer has been sent. The part that came is not the body.
  const late = (): Error => new Error('the answer was sent before the body was read');
  function start(stream: ReadableStreamDefaultController<Uint8Array>): void {
    if (outgoing.writableFinished) throw late();
    if (incoming.readableDidRead) throw new BodyTakenError();
    const forward = (chunk: Uint8Array): void => {
      incoming.pause();
      stream.enqueue(chunk);
    };
    incoming.on('data', forward);
    const unwatch = finished(incoming, (error) => {
      outgoing.off('finish', drop);
      if (error) stream.error(error);
      else stream.close();
    });
    // What is left is dropped as it comes. Unread, it would block the connection's next request.
    stop = () => {
      unwatch();
      incoming.off('data', forward).resume();
    };
    function drop(): void {
      stop?.();
      stream.error(late());
    }
    outgoing.once('finish', drop);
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

/** Node loses an abort that must pass through a `Request` which has been collected. */
const keptAlive = /* @__PURE__ */ new WeakMap<AbortController, Request>();

/** `undefined` for what a `Request` cannot hold, such as `OPTIONS *` or `TRACE`. */
export function convertRequest(incoming: Incoming, outgoing: ServerResponse): Request | undefined {
  const { method = 'GET', socket } = incoming;
  const target = incoming.originalUrl ?? incoming.url ?? '';
  const scheme = 'encrypted' in socket ? 'https' : 'http';
  const url = parseUrl(target.startsWith('/') ? `${scheme}://localhost${target}` : target);
  if (!url) return undefined;
  // Set apart from the rest, a `Host` header cannot change the path.
  url.host = incoming.headers.host ?? url.host;
  const controller = new AbortController();
  let request: Request;
  try {
    const body = method === 'GET' || method === 'HEAD' ? null : openBody(incoming, outgoing);
    const init = { method, headers: createHeaders(incoming), body, signal: controller.signal };
    request = new Request(url, { ...init, duplex: 'half' } as RequestInit);
  } catch {
    return undefined;
  }
  keptAlive.set(controller, request);
  const abortIfUnanswered = (): void => {
    if (!outgoing.writableFinished) controller.abort();
  };
  if (outgoing.destroyed) abortIfUnanswered();
  else outgoing.once('close', abortIfUnanswered);
  return Object.defineProperty(request, SAME_REQUEST, { value: incoming });
}
