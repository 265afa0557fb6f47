/** One call of a client's `fetch`: the request, which can be sent again, and its ways out. */

import { checkFunction } from '../../../shared/arguments.js';
import type { OwnedBytes } from '../../../shared/types.js';
import type { MediaTypes } from '../wire/issuer-http.js';
import { choosePrivacySettings, requestCacheMode } from './privacy.js';

/** Sends every request, in place of the global `fetch`. */
export type Transport = (request: Request, init: RequestInit) => Response | Promise<Response>;

export function checkTransport(value: unknown): Transport {
  const transport = value ?? fetch;
  checkFunction(transport, 'options.fetch');
  return transport as Transport;
}

function onlyReads({ method }: Request): boolean {
  return method === 'GET' || method === 'HEAD';
}

/** The body as bytes, which unlike a stream can be sent twice. */
async function readWholeBody(
  request: Request,
  signal: AbortSignal | null,
): Promise<ArrayBuffer | null> {
  if (request.body === null || onlyReads(request)) return null;
  // A `Request` in Firefox has no `body`, and its content is in memory already.
  if (!request.body || !signal) return request.arrayBuffer();
  const abortable = request.body.pipeThrough(new TransformStream(), { signal });
  return new Response(abortable).arrayBuffer().finally(() => signal?.throwIfAborted());
}

/** Node 20 cannot send bytes again after a 307, but can a `Blob`. `blob()` would add a type in Bun. */
async function makeBlob(bytes: ArrayBuffer): Promise<Blob> {
  // Under jsdom, the global class is not the one that `Request` knows.
  const NativeBlob = (await new Response('').blob()).constructor as typeof Blob;
  return new NativeBlob([bytes]);
}

/** A gateway may need the caller's headers, but not those about its body, its resource or its user. */
const NOT_POSTED = /^(content-|if-|(range|accept|authorization|cookie)$)/;

export interface Exchange {
  readonly method: string;
  readonly signal: AbortSignal | null;
  /** Sends the caller's request. A retry goes to `url`, with `authorization`. */
  send(retry?: { url: URL; authorization: string }): Promise<Response>;
  /**
   * Posts a body of the package's own, with the caller's settings and other headers, but none of
   * its cookies, not its `Authorization`, and no redirect.
   */
  post(url: URL, body: OwnedBytes, types: MediaTypes, authorization?: string): Promise<Response>;
  /** Asks for a public document as `post` would, and with no cache or referrer whatever the caller set. */
  get(url: URL, mediaType: string): Promise<Response>;
  /** Where the request may be sent again, given the redirects that led to `response`. */
  findRetryUrl(response: Response): URL | undefined;
}

/** Takes the arguments of `fetch`, and reads the body. */
export async function openExchange(
  input: string | URL | Request,
  init: RequestInit | undefined,
  transport: Transport,
): Promise<Exchange> {
  const request = new Request(input, init);
  const { body: _, headers: __, ...extras } = init ?? {};
  // Each `fetch` is handed the caller's own signal, because Node loses an abort that must pass
  // through a `Request` which has been collected.
  const { signal = input instanceof Request ? input.signal : null } = init ?? {};
  // A `Request` drops options such as Bun's `proxy`, so each `fetch` is handed these too.
  const kept = { ...extras, ...choosePrivacySettings(input, init), signal };
  const body = await readWholeBody(request, signal).then((bytes) => bytes && makeBlob(bytes));

  function sendOwn(
    url: URL,
    own: RequestInit,
    headers: Headers,
    content?: OwnedBytes,
  ): Response | Promise<Response> {
    signal?.throwIfAborted();
    request.headers.forEach((value, name) => {
      if (!NOT_POSTED.test(name)) headers.set(name, value);
    });
    const bare = {
      credentials: 'omit',
      redirect: 'manual',
      integrity: '',
      keepalive: false,
    } as const;
    const settings = { ...kept, ...own, ...bare };
    return transport(new Request(url, { ...settings, headers, body: content ?? null }), settings);
  }

  return {
    method: request.method,
    signal,
    async send(retry) {
      const headers = new Headers(request.headers);
      if (retry) {
        signal?.throwIfAborted();
        headers.set('authorization', retry.authorization);
      }
      const moved = retry && retry.url.href !== request.url;
      const target = moved ? new Request(retry.url, request) : request;
      return transport(new Request(target, { ...kept, headers, body }), kept);
    },
    async post(url, content, types, authorization) {
      const headers = new Headers({ 'content-type': types.request, accept: types.response });
      if (authorization) headers.set('authorization', authorization);
      return sendOwn(url, { method: 'POST' }, headers, content);
    },
    async get(url, accept) {
      const own = { method: 'GET', referrer: '', referrerPolicy: 'no-referrer' } as const;
      return sendOwn(url, { ...own, ...requestCacheMode('no-store') }, new Headers({ accept }));
    },
    findRetryUrl(response) {
      const asked = new URL(request.url);
      if (!response.redirected) return asked;
      const reached = new URL(response.url);
      // Another server must not get the caller's headers, and a redirected POST may have taken effect.
      return reached.origin === asked.origin && onlyReads(request) ? reached : undefined;
    },
  };
}
