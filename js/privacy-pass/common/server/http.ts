/** What the handlers of issuers and origins have in common. */

import { describe } from '../../../shared/describe.js';
import type { OwnedBytes } from '../../../shared/types.js';

/** How long a request's body may take by default, in milliseconds. */
export const BODY_TIMEOUT = 10_000;

export function buildRefusal(
  status: number,
  reason: string,
  headers?: Record<string, string>,
): Response {
  return new Response(`${reason}\n`, {
    status,
    headers: { 'content-type': 'text/plain; charset=utf-8', ...headers },
  });
}

/** The answer that hands over a signature, a credential or a pass. */
export function buildIssued(body: OwnedBytes, mediaType: string, status = 200): Response {
  return new Response(body, {
    status,
    headers: { 'content-type': mediaType, 'cache-control': 'no-store' },
  });
}

export function checkRequest(request: Request): void {
  if (typeof request?.headers?.get === 'function') return;
  const advice = "in node:http and Express, use the adapters of 'zkdilithium/privacy-pass/node'";
  throw new TypeError(`request must be a Request, not ${describe(request)}: ${advice}`);
}

/** Some servers build `request.url` from a `Host` header that they have not checked. */
export function readUrl(request: Request): URL | undefined {
  try {
    return new URL(request.url);
  } catch {
    return undefined;
  }
}

/** Whether `fetch` undoes this content coding. That of Node has known zstd since undici 7.11. */
function isDecodedByFetch(coding: string): boolean {
  if (coding !== 'zstd') return ['gzip', 'x-gzip', 'deflate', 'br'].includes(coding);
  const undici = globalThis.process?.versions?.undici;
  return undici === undefined || undici.localeCompare('7.11', 'en', { numeric: true }) >= 0;
}

/**
 * A copy whose headers can change, as those of a redirect or of what `fetch` gave cannot. What was
 * fetched loses the headers that describe the bytes on its own connection, and not its body.
 * It throws for a response that cannot be sent.
 */
export function copyResponse(response: Response, statusText = response?.statusText): Response {
  if (typeof response?.headers?.get !== 'function') {
    throw new TypeError(`the handler must give a Response, not ${describe(response)}`);
  }
  const { body, status, type } = response;
  const copy = new Response(body, { status, statusText, headers: response.headers });
  if (type !== 'basic' && type !== 'cors') return copy;
  const { headers } = copy;
  for (const name of ['connection', 'keep-alive', 'transfer-encoding']) headers.delete(name);
  const codings = headers.get('content-encoding')?.toLowerCase().split(',');
  if (codings?.every((coding) => isDecodedByFetch(coding.trim()))) {
    headers.delete('content-encoding');
    headers.delete('content-length');
  }
  return copy;
}
