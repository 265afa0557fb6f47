/** The client's half of issuance, over HTTP. */

import { wasm } from '../../engine/wasm.js';
import { lengths } from '../../shared/lengths.js';
import type { OwnedBytes, VerifyingKey, VerifyingKeyClass } from '../../shared/types.js';
import { keyClasses } from '../../signer/keys.js';
import { fieldsOf, serverNameOf } from '../options.js';
import { fromBase64url } from '../wire/base64url.js';
import { holds } from '../wire/bytes.js';
import type { ChallengeParameters } from '../wire/headers.js';
import {
  DIRECTORY_PATH,
  DIRECTORY_TYPE,
  discardBody,
  hasMediaType,
  REQUEST_TYPE,
  RESPONSE_TYPE,
  readBody,
} from '../wire/issuer-http.js';
import { createTokenRequest } from './token-request.js';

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

/** Sends a request to an issuer. */
export type Send = (url: URL, init: RequestInit) => Promise<Response>;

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
): { url: URL; keys: { bytes: Uint8Array; due: boolean }[] } {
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
    if (bytes?.length !== lengths.publicKey) return [];
    return [{ bytes, due: !(entry['not-before'] > Date.now() / 1000) }];
  });
  return { url, keys };
}

let keyClass: VerifyingKeyClass | undefined;

function importKey(bytes: Uint8Array): VerifyingKey {
  keyClass ??= keyClasses(() => wasm.best()).VerifyingKey;
  return keyClass.fromBytes(bytes);
}

/** Runs the issuance protocol for one challenge. */
export async function obtainToken(
  issuer: RemoteIssuer,
  { challenge, tokenKey }: ChallengeParameters,
  tokenType: number,
  send: Send,
): Promise<OwnedBytes> {
  const listing = await send(issuer.directory, { headers: { accept: DIRECTORY_TYPE } });
  const body = await contentOf(listing, DIRECTORY_TYPE, MAX_DIRECTORY_LENGTH);
  const { url, keys } = parseDirectory(body, issuer.directory, tokenType);
  // An origin could tell its clients apart by giving each a key of its own.
  const key = keys.find(({ bytes, due }) =>
    tokenKey ? tokenKey.length === bytes.length && holds(tokenKey, bytes) : due,
  );
  if (!key) {
    const wanted = tokenKey ? "the challenge's key" : 'a current key of this token type';
    throw new Error(`its directory does not list ${wanted}`);
  }
  const { request, finalize } = await createTokenRequest(challenge, importKey(key.bytes));
  const headers = new Headers(issuer.headers);
  headers.set('content-type', REQUEST_TYPE);
  headers.set('accept', RESPONSE_TYPE);
  const response = await send(url, { method: 'POST', headers, body: request });
  return finalize(await contentOf(response, RESPONSE_TYPE, lengths.signature));
}
