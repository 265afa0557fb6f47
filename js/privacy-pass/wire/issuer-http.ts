/** What an issuer and its clients agree on (RFC 9578). */

import type { OwnedBytes } from '../../shared/types.js';
import { concat } from './bytes.js';

export const DIRECTORY_PATH = '/.well-known/private-token-issuer-directory';
export const DIRECTORY_TYPE = 'application/private-token-issuer-directory';
export const REQUEST_TYPE = 'application/private-token-request';
export const RESPONSE_TYPE = 'application/private-token-response';

/** An issuer's configuration, as JSON. */
export interface IssuerDirectory {
  /** Where token requests go: a URL that may be relative to the directory's. */
  'issuer-request-uri': string;
  /** The public keys in base64url, the preferred one first. */
  'token-keys': { 'token-type': number; 'token-key': string }[];
}

export function hasMediaType({ headers }: Request | Response, type: string): boolean {
  return headers.get('content-type')?.split(';', 1)[0]?.trim().toLowerCase() === type;
}

/** The body, or `undefined` as soon as more than `limit` bytes have come. The rest stays unread. */
export async function readBody(
  message: Request | Response,
  limit: number,
): Promise<OwnedBytes | undefined> {
  // A `Request` in Firefox has no `body`, and its content is in memory already.
  const stream = message.body ?? (await message.blob()).stream();
  const reader = stream.getReader();
  let bytes = new Uint8Array(0);
  try {
    for (let length = 0; ; ) {
      const { done, value } = await reader.read();
      if (done) return bytes.slice(0, length);
      const end = length + value.length;
      if (end > limit) return undefined;
      if (end > bytes.length) bytes = concat(bytes, new Uint8Array(end));
      bytes.set(value, length);
      length = end;
    }
  } finally {
    reader.releaseLock();
  }
}

/** Frees a body that nobody will read. */
export function discardBody(response: Response): void {
  response.body?.cancel().catch(() => {});
}
