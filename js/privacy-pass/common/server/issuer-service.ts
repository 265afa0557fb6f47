/** An issuer of any token type over HTTP: its routes, its directory and its refusals. */

import { checkString } from '../../../shared/arguments.js';
import type { ZkDilithiumError } from '../../../shared/errors.js';
import type { OwnedBytes } from '../../../shared/types.js';
import { parseUrl } from '../names.js';
import { hasMediaType, readBody } from '../wire/body.js';
import { DIRECTORY_PATH, DIRECTORY_TYPE, type IssuerDirectory } from '../wire/issuer-http.js';
import {
  BODY_TIMEOUT,
  type Cors,
  checkRequest,
  corsOf,
  pathOf,
  refusal,
  withCors,
} from './http.js';

const REQUEST_PATH = '/token-request';

/** What issuers of both token types take. */
export interface CommonIssuerOptions {
  /** The issuer's host, with an optional port. */
  name: string;
  /** The path under which clients reach the issuer, such as `/api/pp`. By default none. */
  basePath?: string | undefined;
  /**
   * `true` lets pages of any origin call the issuer, without cookies. A list names the origins whose
   * pages may, with cookies. By default none can.
   */
  cors?: boolean | readonly string[] | undefined;
}

/** One kind of request that an issuer takes. */
export interface RequestFormat {
  readonly mediaType: string;
  /** Reading stops past this many bytes, and the answer is `tooLong`. */
  readonly maxLength: number;
  readonly tooLong: string;
  /** If it throws, the issuer could not sign. */
  answer(body: OwnedBytes, request: Request): Promise<Response>;
}

/** A token type, as an issuer sees it. */
export interface Issuance {
  readonly tokenType: number;
  readonly formats: readonly RequestFormat[];
  /** In base64url, the preferred one first. */
  publicKeys(): readonly string[];
}

export function issued(body: OwnedBytes, mediaType: string, status = 200): Response {
  return new Response(body, {
    status,
    headers: { 'content-type': mediaType, 'cache-control': 'no-store' },
  });
}

/** What the application's hook gives, if `allows` holds for it. Otherwise the refusal to send. */
export async function askHook<T>(
  name: string,
  hook: () => unknown,
  allows: (answer: unknown) => answer is T,
): Promise<T | Response> {
  try {
    const answer = await hook();
    // A copy, whose headers can change. This throws for a response that cannot be sent.
    if (answer instanceof Response) return new Response(answer.body, answer);
    return allows(answer) ? answer : refusal(403, 'you may not have a token');
  } catch {
    // Bad credentials can make a hook throw, and its message is not for the client.
    return refusal(403, `the ${name} hook failed`);
  }
}

/** Without its closing slash. */
function basePathOf(value: unknown = '/'): string {
  const path = checkString(value, 'options.basePath');
  const isPlain = /^\/(?!\/)/.test(path) && parseUrl(`http://host${path}`)?.pathname === path;
  if (isPlain) return path.replace(/\/$/, '');
  throw new TypeError('options.basePath must be a path as a URL spells it, such as /api/pp');
}

export class IssuerService {
  readonly #issuance: Issuance;
  readonly #basePath: string;
  readonly #cors: Cors;

  constructor(issuance: Issuance, options: { basePath: unknown; cors: unknown }) {
    this.#issuance = issuance;
    this.#basePath = basePathOf(options.basePath);
    this.#cors = corsOf(options.cors);
  }

  directory(): IssuerDirectory {
    const { tokenType } = this.#issuance;
    return {
      'issuer-request-uri': this.#basePath + REQUEST_PATH,
      'token-keys': this.#issuance
        .publicKeys()
        .map((key) => ({ 'token-type': tokenType, 'token-key': key })),
    };
  }

  async fetch(request: Request): Promise<Response> {
    checkRequest(request);
    return withCors(this.#cors, request, () => this.#serve(request));
  }

  async #serve(request: Request): Promise<Response> {
    const path = pathOf(request);
    if (path === undefined) return refusal(400, 'the URL is malformed');
    // A proxy or a framework may have taken the base path off.
    const isAt = (route: string): boolean => path === route || path === this.#basePath + route;
    if (isAt(DIRECTORY_PATH)) return this.#serveDirectory(request);
    if (isAt(REQUEST_PATH)) return this.#serveRequest(request);
    return refusal(404, 'the issuer has nothing at this path');
  }

  #serveDirectory({ method }: Request): Response {
    if (method !== 'GET' && method !== 'HEAD') {
      return refusal(405, 'the method must be GET', { allow: 'GET, HEAD' });
    }
    return new Response(method === 'GET' ? JSON.stringify(this.directory()) : null, {
      headers: { 'content-type': DIRECTORY_TYPE, 'cache-control': 'max-age=300' },
    });
  }

  async #serveRequest(request: Request): Promise<Response> {
    if (request.method !== 'POST') {
      return refusal(405, 'the method must be POST', { allow: 'POST' });
    }
    const { formats } = this.#issuance;
    const format = formats.find(({ mediaType }) => hasMediaType(request, mediaType));
    if (!format) {
      const types = formats.map(({ mediaType }) => mediaType);
      return refusal(415, `the content type must be ${types.join(' or ')}`);
    }
    const limits = { maxLength: format.maxLength, timeout: BODY_TIMEOUT };
    const body = await readBody(request, limits).catch(() => null);
    if (body === null) return refusal(400, 'the body cannot be read');
    if (body === 'too-slow') return refusal(408, 'the body came too slowly');
    if (typeof body === 'string') return refusal(422, format.tooLong);
    try {
      return await format.answer(body, request);
    } catch (error) {
      return refusal(503, `the issuer cannot sign: ${(error as ZkDilithiumError).code}`);
    }
  }
}
