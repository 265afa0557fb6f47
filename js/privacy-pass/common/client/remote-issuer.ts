/** The client's half of issuance over HTTP, for either token type. */

import { checkFields } from '../../../shared/arguments.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import type { OwnedBytes } from '../../../shared/types.js';
import { checkServerName } from '../names.js';
import { cleanText, type Expected, readContent } from '../wire/answers.js';
import { type Directory, locateDirectory, readDirectoryAnswer } from '../wire/directory.js';
import { DIRECTORY_TYPE, type MediaTypes } from '../wire/issuer-http.js';
import type { Transport } from './exchange.js';

/** An issuer that a client is willing to ask. */
export interface TrustedIssuer {
  /** The name by which challenges refer to it. */
  name: string;
  /** Its scheme, host, port and base path. By default `https://` and the name. */
  url?: string | URL | undefined;
  /** Headers for the token request, such as the credentials that its hook wants. */
  headers?: RequestInit['headers'] | undefined;
  /**
   * Whether a browser sends its cookies with the token request, as in `fetch`. By default `omit`. They
   * never go with the request for the directory.
   */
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

/** Posts to the issuer, and gives its answer. */
export type Post = (body: OwnedBytes, types: MediaTypes, expected: Expected) => Promise<OwnedBytes>;

function checkHeaders(value: unknown, name: string): Headers {
  try {
    return new Headers(value as RequestInit['headers']);
  } catch {
    // The platform's message would show the value, which may be a secret.
    throw new TypeError(`${name} must hold valid HTTP headers`);
  }
}

/** @param more - Fields of one token type, which the caller reads. */
export function checkIssuer(value: unknown, name: string, more: string[] = []): RemoteIssuer {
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
    directory: locateDirectory(fields.url ?? `https://${issuerName}`, `${name}.url`),
    headers: checkHeaders(fields.headers, `${name}.headers`),
    credentials,
  };
}

/** An issuer gets no referrer and no cookie unasked, and cannot send the client elsewhere. */
async function send(
  { transport, signal }: IssuerLink,
  url: URL,
  { credentials = 'omit', ...init }: RequestInit,
): Promise<Response> {
  signal?.throwIfAborted();
  const bare = { credentials, referrerPolicy: 'no-referrer', redirect: 'manual', signal } as const;
  return transport(new Request(url, { ...init, ...bare }), bare);
}

export async function readDirectory(
  link: IssuerLink,
  tokenType: number,
  init?: RequestInit,
): Promise<Directory> {
  const location = link.issuer.directory;
  const response = await send(link, location, { ...init, headers: { accept: DIRECTORY_TYPE } });
  return readDirectoryAnswer(response, location, tokenType);
}

/** A GET with the issuer's `headers`. */
export async function getFromIssuer(
  link: IssuerLink,
  url: URL,
  expected: Expected,
): Promise<OwnedBytes> {
  return readContent(await send(link, url, { headers: link.issuer.headers }), expected);
}

export function makePost(link: IssuerLink, url: URL): Post {
  return async (body, types, expected) => {
    const { credentials } = link.issuer;
    const headers = new Headers(link.issuer.headers);
    headers.set('content-type', types.request);
    headers.set('accept', types.response);
    const response = await send(link, url, { method: 'POST', headers, body, credentials });
    return readContent(response, { ...expected, mediaType: types.response });
  };
}

/**
 * Runs `talk`, and blames the issuer for whatever goes wrong in it.
 * @param wanted - What is being asked for, such as `token`.
 * @throws `ZkDilithiumError` `ISSUANCE_FAILED`, or the signal's reason.
 */
export async function askIssuer<Result>(
  link: IssuerLink,
  wanted: string,
  talk: () => Promise<Result>,
): Promise<Result> {
  try {
    return await talk();
  } catch (cause) {
    link.signal?.throwIfAborted();
    const reason = cleanText(cause instanceof Error ? cause.message : String(cause));
    const message = `no ${wanted} from ${link.issuer.name}: ${reason}`;
    throw new ZkDilithiumError('ISSUANCE_FAILED', message, { cause });
  }
}
