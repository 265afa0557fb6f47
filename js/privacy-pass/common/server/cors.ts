/** Opening an issuer or a route to pages of other origins. */

import { checkList, checkString } from '../../../shared/arguments.js';
import { describe } from '../../../shared/describe.js';
import { parseUrl } from '../names.js';

/** `true` for pages of any origin, without cookies; or the origins whose pages may send cookies. */
export type Cors = boolean | readonly string[];

/** The headers of a refusal that a page of another origin needs to read. */
export const EXPOSED = 'www-authenticate, retry-after';

function checkWebOrigin(value: unknown, name: string): string {
  const text = checkString(value, name);
  const url = parseUrl(text);
  if (url && url.href === `${url.origin}/`) return url.origin;
  throw new TypeError(`${name} must be a scheme, a host and a port, such as https://example.com`);
}

export function checkCors(value: unknown = false): Cors {
  if (typeof value === 'boolean') return value;
  if (Array.isArray(value)) return checkList(value, 'options.cors', 0, checkWebOrigin);
  throw new TypeError(
    `options.cors must be a boolean or an array of origins, not ${describe(value)}`,
  );
}

/** Adds to a header that is a list, unless an earlier guard has added the same. */
export function appendOnce(headers: Headers, name: string, items: string): void {
  if (!`, ${headers.get(name)}, `.includes(`, ${items}, `)) headers.append(name, items);
}

/** Adds the headers that let an allowed page read the answer to `request`. */
export function addCorsHeaders(cors: Cors, request: Request, headers: Headers): void {
  if (cors === false) return;
  if (cors === true) {
    headers.set('access-control-allow-origin', '*');
  } else {
    appendOnce(headers, 'vary', 'origin');
    const page = request.headers.get('origin') ?? '';
    if (!cors.includes(page)) return;
    headers.set('access-control-allow-origin', page);
    headers.set('access-control-allow-credentials', 'true');
  }
  appendOnce(headers, 'access-control-expose-headers', EXPOSED);
}

function answerPreflight(cors: Cors, { headers }: Request): Response {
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

/**
 * Answers a preflight request by itself, and opens the answers of `serve` to the allowed pages.
 * @param serve - Gives a response whose headers can change.
 */
export async function serveWithCors(
  cors: Cors,
  request: Request,
  serve: () => Promise<Response>,
): Promise<Response> {
  const isPreflight = cors !== false && request.method === 'OPTIONS';
  const response = isPreflight ? answerPreflight(cors, request) : await serve();
  addCorsHeaders(cors, request, response.headers);
  return response;
}
