/** A `fetch` that answers a Privacy Pass challenge. */

import { ZkDilithiumError } from '../../shared/errors.js';
import { canonicalName, checkFunction, fieldsOf, listOf, tokenTypeOf } from '../options.js';
import { decodeTokenChallenge, type TokenChallenge } from '../wire/challenge.js';
import {
  type ChallengeParameters,
  decodeWwwAuthenticate,
  encodeAuthorization,
  MAX_WWW_AUTHENTICATE,
} from '../wire/headers.js';
import { discardBody } from '../wire/issuer-http.js';
import {
  obtainToken,
  type RemoteIssuer,
  remoteIssuerOf,
  type Send,
  type TrustedIssuer,
} from './remote-issuer.js';

/** Options for {@link fetchWithToken}. An unknown option is a `TypeError`. */
export interface FetchWithTokenOptions {
  /** The only issuers that will be asked. A string is an issuer's name. */
  issuers: readonly (string | TrustedIssuer)[];
  /** By default 0x5A44, which is unregistered. */
  tokenType?: number | undefined;
  /** Sends every request, in place of the global `fetch`. */
  fetch?: ((request: Request, init: RequestInit) => Response | Promise<Response>) | undefined;
}

/** An issuer gets no cookie and no referrer, and cannot send the client elsewhere. */
const NOTHING_AMBIENT = {
  credentials: 'omit',
  referrerPolicy: 'no-referrer',
  redirect: 'manual',
} as const;

/** An issuer may ration its tokens, so a chain of redirects must not use them up. */
const MAX_TOKENS = 3;

function onlyReads({ method }: Request): boolean {
  return method === 'GET' || method === 'HEAD';
}

/** The body as bytes, which unlike a stream can be sent twice. */
async function wholeBody(
  request: Request,
  signal: AbortSignal | null,
): Promise<ArrayBuffer | null> {
  if (request.body === null || onlyReads(request)) return null;
  // A `Request` in Firefox has no `body`, and its content is in memory already.
  if (!request.body || !signal) return request.arrayBuffer();
  const abortable = request.body.pipeThrough(new TransformStream(), { signal });
  return new Response(abortable).arrayBuffer().finally(() => signal.throwIfAborted());
}

/** Node 20 cannot send bytes again after a 307, but can a `Blob`. `blob()` would add a type in Bun. */
async function blobOf(bytes: ArrayBuffer): Promise<Blob> {
  // Under jsdom, the global class is not the one that `Request` knows.
  const NativeBlob = (await new Response('').blob()).constructor as typeof Blob;
  return new NativeBlob([bytes]);
}

function fieldsIn({ challenge }: ChallengeParameters): TokenChallenge | undefined {
  try {
    return decodeTokenChallenge(challenge);
  } catch {
    return undefined;
  }
}

/** The first challenge that a listed issuer can answer, and that is for the server at `url`. */
function chooseChallenge(
  response: Response,
  url: URL,
  issuers: RemoteIssuer[],
  tokenType: number,
): { issuer: RemoteIssuer; offer: ChallengeParameters } | undefined {
  const header = response.headers.get('www-authenticate') ?? '';
  if (header.length > MAX_WWW_AUTHENTICATE) return undefined;
  const server = canonicalName(
    `${url.hostname}:${url.port || (url.protocol === 'http:' ? 80 : 443)}`,
  );
  let foreign: string[] | undefined;
  for (const offer of decodeWwwAuthenticate(header)) {
    const fields = fieldsIn(offer);
    if (fields?.tokenType !== tokenType) continue;
    const issuer = issuers.find((i) => canonicalName(i.name) === canonicalName(fields.issuerName));
    if (!issuer) continue;
    const names = fields.originInfo.map(canonicalName);
    if (names.length === 0 || names.includes(server)) return { issuer, offer };
    foreign = names;
  }
  if (!foreign) return undefined;
  discardBody(response);
  throw new ZkDilithiumError(
    'INVALID_CHALLENGE',
    `the challenge is for ${foreign.join(', ').slice(0, 200)}, but it came from ${server}`,
  );
}

/** Where a request may be sent again, given the redirects that led to `response`. */
function retryUrl(request: Request, response: Response): URL | undefined {
  const asked = new URL(request.url);
  if (!response.redirected) return asked;
  const reached = new URL(response.url);
  // Another server must not get the caller's headers, and a redirected POST may have taken effect.
  return reached.origin === asked.origin && onlyReads(request) ? reached : undefined;
}

/**
 * Fetches `input`. If the answer is 401 with a challenge for one of the `issuers`, it gets a token
 * and sends the request once more. Any other answer is returned as it is. A `GET` or `HEAD` that is
 * then redirected to another challenge on the same origin gets another token, up to three in all.
 * @throws `ZkDilithiumError` `INVALID_CHALLENGE` if the challenge is for another origin, or
 * `ISSUANCE_FAILED`; and whatever `fetch` throws.
 */
export async function fetchWithToken(
  input: string | URL | Request,
  init: RequestInit | undefined,
  options: FetchWithTokenOptions,
): Promise<Response> {
  const fields = fieldsOf(options, 'options', ['issuers', 'tokenType', 'fetch']);
  const issuers = listOf(fields.issuers, 'options.issuers', 1, remoteIssuerOf);
  const tokenType = tokenTypeOf(fields.tokenType);
  const transport = (fields.fetch ?? fetch) as NonNullable<FetchWithTokenOptions['fetch']>;
  checkFunction(transport, 'options.fetch');

  const request = new Request(input, init);
  const { body: _, headers: __, ...extras } = init ?? {};
  // Each `fetch` is handed the caller's own signal, because Node loses an abort that must pass
  // through a `Request` which has been collected.
  const { signal = input instanceof Request ? input.signal : null } = init ?? {};
  // A `Request` drops options such as Bun's `proxy`, and any `init` resets the referrer.
  const { referrer, referrerPolicy } = request;
  const kept = { ...extras, signal, referrer, referrerPolicy };
  const headers = new Headers(request.headers);
  const body = await wholeBody(request, signal).then((bytes) => bytes && blobOf(bytes));
  const toOrigin = (target: Request): Response | Promise<Response> =>
    transport(new Request(target, { ...kept, headers, body }), kept);
  const toIssuer: Send = async (url, settings) => {
    signal?.throwIfAborted();
    const bare = { ...NOTHING_AMBIENT, signal };
    return transport(new Request(url, { ...settings, ...bare }), bare);
  };

  let response = await toOrigin(request);
  for (let tokens = 0; tokens < MAX_TOKENS && response.status === 401; tokens++) {
    // A token that was refused is not replaced. One that was spent on a redirect is.
    if (tokens > 0 && !response.redirected) break;
    const url = retryUrl(request, response);
    const chosen = url && chooseChallenge(response, url, issuers, tokenType);
    if (!chosen) break;
    discardBody(response);
    const { issuer, offer } = chosen;
    const token = await obtainToken(issuer, offer, tokenType, toIssuer).catch((cause: unknown) => {
      signal?.throwIfAborted();
      const reason = cause instanceof Error ? cause.message : String(cause);
      throw new ZkDilithiumError('ISSUANCE_FAILED', `no token from ${issuer.name}: ${reason}`, {
        cause,
      });
    });
    signal?.throwIfAborted();
    headers.set('authorization', encodeAuthorization(token));
    response = await toOrigin(response.redirected ? new Request(url, request) : request);
  }
  return response;
}
