/** The client's half of issuance over HTTP, for either token type. */

import { checkFields } from '../../../shared/arguments.js';
import { fromBase64url } from '../../../shared/base64url.js';
import { equal } from '../../../shared/bytes.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import type { OwnedBytes } from '../../../shared/types.js';
import { checkServerName, parseUrl } from '../names.js';
import { DIRECTORY_PATH, DIRECTORY_TYPE, type MediaTypes } from '../wire/issuer-http.js';
import { cleaned, contentOf, type Expected, textOf } from './answers.js';
import type { Transport } from './exchange.js';
import { throwIfAborted } from './signals.js';

/** Room for 256 keys, which is all that truncated ids can tell apart. */
const MAX_DIRECTORY_LENGTH = 2 * 1024 * 1024;

/** An issuer that a client is willing to ask. */
export interface TrustedIssuer {
  /** The name by which challenges refer to it. */
  name: string;
  /** Its scheme, host, port and base path. By default `https://` and the name. */
  url?: string | URL | undefined;
  /** Headers for the token request, such as the credentials that its hook wants. */
  headers?: RequestInit['headers'] | undefined;
  /** Whether a browser sends its cookies with the token request, as in `fetch`. By default `omit`. */
  credentials?: 'omit' | 'same-origin' | 'include' | undefined;
}

export interface RemoteIssuer {
  name: string;
  directory: URL;
  headers: Headers;
  credentials: NonNullable<TrustedIssuer['credentials']>;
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

/** Posts to the issuer, and gives its answer. */
export type Post = (body: OwnedBytes, types: MediaTypes, expected: Expected) => Promise<OwnedBytes>;

/** A token type, as a client sees it while it talks to an issuer. */
export interface IssuanceFlow<Result> {
  readonly tokenType: number;
  /** Picks from the directory's keys of that type, or throws. */
  chooseKey(listed: ListedKey[]): OwnedBytes;
  run(key: OwnedBytes, post: Post): Promise<Result>;
}

function directoryAt(url: unknown, name: string): URL {
  const base = parseUrl(url);
  if (base && base.href === base.origin + base.pathname) {
    return new URL(base.href.replace(/\/$/, '') + DIRECTORY_PATH);
  }
  throw new TypeError(`${name} must be an http or https URL with no user, query or fragment`);
}

function headersOf(value: unknown, name: string): Headers {
  try {
    return new Headers(value as RequestInit['headers']);
  } catch {
    // The platform's message would show the value, which may be a secret.
    throw new TypeError(`${name} must hold valid HTTP headers`);
  }
}

/** @param more - Fields of one token type, which the caller reads. */
export function remoteIssuerOf(value: unknown, name: string, more: string[] = []): RemoteIssuer {
  const short = typeof value === 'string';
  const known = ['name', 'url', 'headers', 'credentials', ...more];
  const fields = checkFields(short ? { name: value } : value, name, known);
  const issuerName = checkServerName(fields.name, short ? name : `${name}.name`);
  const { credentials = 'omit' } = fields;
  if (credentials !== 'omit' && credentials !== 'same-origin' && credentials !== 'include') {
    throw new TypeError(`${name}.credentials must be 'omit', 'same-origin' or 'include'`);
  }
  return {
    name: issuerName,
    directory: directoryAt(fields.url ?? `https://${issuerName}`, `${name}.url`),
    headers: headersOf(fields.headers, `${name}.headers`),
    credentials,
  };
}

/** An issuer gets no referrer and no cookie unasked, and cannot send the client elsewhere. */
async function send(
  { transport, signal }: IssuerLink,
  url: URL,
  { credentials = 'omit', ...init }: RequestInit,
): Promise<Response> {
  throwIfAborted(signal);
  const bare = { credentials, referrerPolicy: 'no-referrer', redirect: 'manual', signal } as const;
  return transport(new Request(url, { ...init, ...bare }), bare);
}

interface Directory {
  url: URL;
  keys: ListedKey[];
}

/** The request URL and the listed keys of one token type. No message quotes the directory. */
function parseDirectory(text: string, location: URL, tokenType: number): Directory {
  let directory: Record<string, unknown> | null;
  try {
    directory = JSON.parse(text);
  } catch {
    throw new Error('its directory is not JSON');
  }
  const [uri, entries] = [directory?.['issuer-request-uri'], directory?.['token-keys']];
  if (typeof uri !== 'string' || !Array.isArray(entries)) {
    throw new Error('its directory lacks issuer-request-uri or token-keys');
  }
  const url = parseUrl(uri, location);
  if (!url || url.username || url.password) {
    throw new Error("its directory's issuer-request-uri is not a plain http or https URL");
  }
  if (url.origin !== location.origin) {
    throw new Error('its directory sends token requests to another server');
  }
  const keys = entries.flatMap((entry) => {
    const key = entry?.['token-type'] === tokenType ? entry['token-key'] : undefined;
    const bytes = typeof key === 'string' ? fromBase64url(key) : undefined;
    return bytes ? [{ bytes, due: !(entry['not-before'] > Date.now() / 1000) }] : [];
  });
  return { url, keys };
}

async function readDirectory(
  link: IssuerLink,
  tokenType: number,
  init?: RequestInit,
): Promise<Directory> {
  const location = link.issuer.directory;
  const response = await send(link, location, { ...init, headers: { accept: DIRECTORY_TYPE } });
  // A directory is often a static file, which a server labels as it likes.
  const body = await contentOf(response, { maxLength: MAX_DIRECTORY_LENGTH });
  return parseDirectory(await textOf(body), location, tokenType);
}

function poster(link: IssuerLink, url: URL): Post {
  return async (body, types, expected) => {
    const { credentials } = link.issuer;
    const headers = new Headers(link.issuer.headers);
    headers.set('content-type', types.request);
    headers.set('accept', types.response);
    const response = await send(link, url, { method: 'POST', headers, body, credentials });
    return contentOf(response, { ...expected, mediaType: types.response });
  };
}

/** Whether an issuer's answer is one that an outdated key or request URL would bring. */
function mayBeStale(error: unknown): boolean {
  const { status = 0, code } = Object(error) as { status?: number; code?: string };
  // Another key with the same truncated id signs in place of one that is gone.
  return [400, 404, 410, 422].includes(status) || code === 'INVALID_SIGNATURE';
}

/** A cache may hold an outdated directory, so a failure has it read again, once (RFC 9578, 4). */
async function runFlow<Result>(link: IssuerLink, flow: IssuanceFlow<Result>): Promise<Result> {
  const cached = await readDirectory(link, flow.tokenType);
  let tried: OwnedBytes | undefined;
  try {
    tried = flow.chooseKey(cached.keys);
    return await flow.run(tried, poster(link, cached.url));
  } catch (error) {
    if (tried && !mayBeStale(error)) throw error;
    const fresh = await readDirectory(link, flow.tokenType, { cache: 'no-cache' });
    const key = flow.chooseKey(fresh.keys);
    if (tried && equal(key, tried) && fresh.url.href === cached.url.href) throw error;
    return flow.run(key, poster(link, fresh.url));
  }
}

/**
 * Reads the directory, and runs the issuance protocol.
 * @throws `ZkDilithiumError` `ISSUANCE_FAILED`, or the signal's reason.
 */
export async function askIssuer<Result>(
  link: IssuerLink,
  flow: IssuanceFlow<Result>,
): Promise<Result> {
  try {
    return await runFlow(link, flow);
  } catch (cause) {
    throwIfAborted(link.signal);
    const reason = cleaned(cause instanceof Error ? cause.message : String(cause));
    throw new ZkDilithiumError('ISSUANCE_FAILED', `no token from ${link.issuer.name}: ${reason}`, {
      cause,
    });
  }
}
