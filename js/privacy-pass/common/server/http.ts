/** What the handlers of issuers and origins have in common, CORS included. */

import { checkList, checkString } from '../../../shared/arguments.js';
import { describe } from '../../../shared/describe.js';
import { parseUrl } from '../names.js';

/** `true` for pages of any origin, without cookies; or the origins whose pages may send cookies. */
export type Cors = boolean | readonly string[];

/** The headers of a refusal that a page of another origin needs to read. */
export const EXPOSED = 'www-authenticate, retry-after';

/** How long a request's body may take by default, in milliseconds. */
export const BODY_TIMEOUT = 10_000;

export function refusal(
  status: number,
  reason: string,
  headers?: Record<string, string>,
): Response {
  return new Response(`${reason}\n`, {
    status,
    headers: { 'content-type': 'text/plain; charset=utf-8', ...headers },
  });
}

export function checkRequest(request: Request): void {
  if (typeof request?.headers?.get === 'function') return;
  const advice = "in node:http and Express, use the adapters of 'zkdilithium/privacy-pass/node'";
  throw new TypeError(`request must be a Request, not ${describe(request)}: ${advice}`);
}

/** Some servers build `request.url` from a `Host` header that they have not checked. */
export function pathOf(request: Request): string | undefined {
  try {
    return new URL(request.url).pathname;
  } catch {
    return undefined;
  }
}

function webOriginOf(value: unknown, name: string): string {
  const text = checkString(value, name);
  const url = parseUrl(text);
  if (url && url.href === `${url.origin}/`) return url.origin;
  throw new TypeError(`${name} must be a scheme, a host and a port, such as https://example.com`);
}

export function corsOf(value: unknown = false): Cors {
  if (typeof value === 'boolean') return value;
  if (Array.isArray(value)) return checkList(value, 'options.cors', 0, webOriginOf);
  throw new TypeError(
    `options.cors must be a boolean or an array of origins, not ${describe(value)}`,
  );
}

function preflight(cors: Cors, { headers }: Request): Response {
  return new Response(null, {
    status: 204,
    headers: {
      'access-control-allow-methods': headers.get('access-control-request-method') ?? 'GET',
      // The wildcard covers neither `Authorization` nor a request with cookies.
      'access-control-allow-headers':
        cors === true ? 'authorization, *' : (headers.get('access-control-request-headers') ?? ''),
      'access-control-max-age': '600',
    },
  });
}

/** Answers a preflight request by itself, and opens the answers of `serve` to the allowed pages. */
export async function withCors(
  cors: Cors,
  request: Request,
  serve: () => Promise<Response>,
): Promise<Response> {
  if (cors === false) return serve();
  const answer = request.method === 'OPTIONS' ? preflight(cors, request) : await serve();
  // The headers of a redirect, or of what `fetch` gave, cannot be changed.
  const response = new Response(answer.body, answer);
  const { headers } = response;
  if (cors === true) {
    headers.set('access-control-allow-origin', '*');
  } else {
    headers.append('vary', 'origin');
    const page = request.headers.get('origin') ?? '';
    if (!cors.includes(page)) return response;
    headers.set('access-control-allow-origin', page);
    headers.set('access-control-allow-credentials', 'true');
  }
  const exposed = 'access-control-expose-headers';
  if (headers.get(exposed) !== EXPOSED) headers.append(exposed, EXPOSED);
  return response;
}
