/** The client's half of issuance, over HTTP. */

import { ZkDilithiumError } from '../../shared/errors.js';
import type { OwnedBytes } from '../../shared/types.js';
import { fieldsOf, serverNameOf } from '../options.js';
import { fromBase64url } from '../wire/base64url.js';
import {
  DIRECTORY_PATH,
  DIRECTORY_TYPE,
  discardBody,
  hasMediaType,
  readBody,
} from '../wire/issuer-http.js';
import type { Transport } from './exchange.js';

/** Room for 256 keys, which is all that truncated ids can tell apart. */
const MAX_DIRECTORY_LENGTH = 2 * 1024 * 1024;
const MAX_QUOTED_LENGTH = 200;

/** An issuer that a client is willing to ask. */
export interface TrustedIssuer {
  /** The name by which challenges refer to it. */
  name: string;
  /** Its scheme, host and port. By default `https://` and the name. */
  url?: string | URL | undefined;
  /** Headers for the token request, such as the credentials that its `authorize` hook wants. */
  headers?: RequestInit['headers'] | undefined;
}

export interface RemoteIssuer {
  name: string;
  directory: URL;
  headers: Headers;
}

/** How one call reaches an issuer. */
export interface IssuerLink {
  issuer: RemoteIssuer;
  transport: Transport;
  signal: AbortSignal | null;
}

export interface ListedKey {
  bytes: OwnedBytes;
  /** Whether its `not-before` has passed. */
  due: boolean;
}

/** Posts to the issuer, and gives an answer of at most `limit` bytes. */
export type Post = (
  body: OwnedBytes,
  mediaTypes: { request: string; response: string },
  limit: number,
) => Promise<OwnedBytes>;

/** A token type, as a client sees it while it talks to an issuer. */
export interface IssuanceFlow<Result> {
  readonly tokenType: number;
  /** Picks from the directory's keys of that type, or throws. */
  chooseKey(listed: ListedKey[]): OwnedBytes;
  run(key: OwnedBytes, post: Post): Promise<Result>;
}

/** An issuer gets no cookie and no referrer, and cannot send the client elsewhere. */
const NOTHING_AMBIENT = {
  credentials: 'omit',
  referrerPolicy: 'no-referrer',
  redirect: 'manual',
} as const;

function directoryAt(url: unknown, name: string): URL {
  try {
    const base = new URL(url as string);
    if (/^https?:$/.test(base.protocol) && base.href === `${base.origin}/`) {
      return new URL(DIRECTORY_PATH, base);
    }
  } catch {
    // It is not a URL.
  }
  throw new TypeError(`${name} must be an http or https URL with only a host and a port`);
}

function headersOf(value: unknown, name: string): Headers {
  try {
    return new Headers(value as RequestInit['headers']);
  } catch {
    // The platform's message would show the value, which may be a secret.
    throw new TypeError(`${name} must hold valid HTTP headers`);
  }
}

export function remoteIssuerOf(value: unknown, name: string): RemoteIssuer {
  const short = typeof value === 'string';
  const fields = fieldsOf(short ? { name: value } : value, name, ['name', 'url', 'headers']);
  const issuerName = serverNameOf(fields.name, short ? name : `${name}.name`);
  return {
    name: issuerName,
    directory: directoryAt(fields.url ?? `https://${issuerName}`, `${name}.url`),
    headers: headersOf(fields.headers, `${name}.headers`),
  };
}

/** An error with the response's `status` and `headers`. It quotes a body that is a short text. */
async function refusalIn(response: Response): Promise<Error> {
  const { status, headers } = response;
  const body = hasMediaType(response, 'text/plain')
    ? await readBody(response, MAX_QUOTED_LENGTH).catch(() => undefined)
    : undefined;
  const text = new TextDecoder()
    .decode(body)
    .replace(/\p{C}+/gu, ' ')
    .trim();
  const error = new Error(`it answered with status ${status}${text && `: ${text}`}`);
  return Object.assign(error, { status, headers });
}

/** The body of a 200 response of the given media type. */
async function contentOf(response: Response, type: string, limit: number): Promise<OwnedBytes> {
  try {
    if (response.status !== 200) throw await refusalIn(response);
    // A directory is often a static file, which a server labels as it likes.
    if (type !== DIRECTORY_TYPE && !hasMediaType(response, type)) {
      throw new Error(`its answer is not ${type}`);
    }
    const body = await readBody(response, limit);
    if (body) return body;
    throw new Error(`its answer has more than ${limit} bytes`);
  } finally {
    discardBody(response);
  }
}

/** The request URL and the listed keys of one token type, with when each may first be used. */
function parseDirectory(
  body: Uint8Array,
  location: URL,
  tokenType: number,
): { url: URL; keys: ListedKey[] } {
  const directory = JSON.parse(new TextDecoder().decode(body));
  const [uri, entries] = [directory?.['issuer-request-uri'], directory?.['token-keys']];
  if (typeof uri !== 'string' || !Array.isArray(entries)) {
    throw new Error('its directory lacks issuer-request-uri or token-keys');
  }
  const url = new URL(uri, location);
  if (url.origin !== location.origin) {
    throw new Error('its directory sends token requests to another server');
  }
  const keys = entries.flatMap((entry) => {
    const text = entry?.['token-type'] === tokenType ? entry['token-key'] : undefined;
    const bytes = typeof text === 'string' ? fromBase64url(text) : undefined;
    if (!bytes) return [];
    return [{ bytes, due: !(entry['not-before'] > Date.now() / 1000) }];
  });
  return { url, keys };
}

/**
 * Reads the directory, and runs the issuance protocol.
 * @throws `ZkDilithiumError` `ISSUANCE_FAILED`, or the signal's reason.
 */
export async function askIssuer<Result>(
  { issuer, transport, signal }: IssuerLink,
  flow: IssuanceFlow<Result>,
): Promise<Result> {
  const send = async (url: URL, init: RequestInit): Promise<Response> => {
    signal?.throwIfAborted();
    const bare = { ...NOTHING_AMBIENT, signal };
    return transport(new Request(url, { ...init, ...bare }), bare);
  };
  try {
    const listing = await send(issuer.directory, { headers: { accept: DIRECTORY_TYPE } });
    const body = await contentOf(listing, DIRECTORY_TYPE, MAX_DIRECTORY_LENGTH);
    const { url, keys } = parseDirectory(body, issuer.directory, flow.tokenType);
    return await flow.run(flow.chooseKey(keys), async (body, mediaTypes, limit) => {
      const headers = new Headers(issuer.headers);
      headers.set('content-type', mediaTypes.request);
      headers.set('accept', mediaTypes.response);
      const response = await send(url, { method: 'POST', headers, body });
      return contentOf(response, mediaTypes.response, limit);
    });
  } catch (cause) {
    signal?.throwIfAborted();
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new ZkDilithiumError('ISSUANCE_FAILED', `no token from ${issuer.name}: ${reason}`, {
      cause,
    });
  }
}
