/** An issuer of any token type over HTTP: its routes, its directory and its refusals. */

import type { ZkDilithiumError } from '../../shared/errors.js';
import type { OwnedBytes } from '../../shared/types.js';
import { describe } from '../../signer/arguments.js';
import {
  DIRECTORY_PATH,
  DIRECTORY_TYPE,
  hasMediaType,
  type IssuerDirectory,
  readBody,
} from '../wire/issuer-http.js';

const REQUEST_PATH = '/token-request';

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

function preflight(): Response {
  // The wildcard does not cover `Authorization`.
  const allowed = { 'access-control-allow-headers': 'authorization, *' };
  return new Response(null, { status: 204, headers: allowed });
}

/** Some servers build `request.url` from a `Host` header that they have not checked. */
function pathOf(request: Request): string | undefined {
  try {
    return new URL(request.url).pathname;
  } catch {
    return undefined;
  }
}

export class IssuerService {
  readonly #issuance: Issuance;
  readonly #cors: boolean;

  constructor(issuance: Issuance, cors: boolean) {
    this.#issuance = issuance;
    this.#cors = cors;
  }

  directory(): IssuerDirectory {
    const { tokenType } = this.#issuance;
    return {
      'issuer-request-uri': REQUEST_PATH,
      'token-keys': this.#issuance
        .publicKeys()
        .map((key) => ({ 'token-type': tokenType, 'token-key': key })),
    };
  }

  async fetch(request: Request): Promise<Response> {
    if (typeof request?.headers?.get !== 'function') {
      throw new TypeError(`request must be a Request, not ${describe(request)}`);
    }
    if (!this.#cors) return this.#serve(request);
    const response = request.method === 'OPTIONS' ? preflight() : await this.#serve(request);
    response.headers.set('access-control-allow-origin', '*');
    return response;
  }

  async #serve(request: Request): Promise<Response> {
    const path = pathOf(request);
    if (path === DIRECTORY_PATH) return this.#serveDirectory(request);
    if (path === REQUEST_PATH) return this.#serveRequest(request);
    if (path === undefined) return refusal(400, 'the URL is malformed');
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
    const body = await readBody(request, format.maxLength).catch(() => null);
    if (body === null) return refusal(400, 'the body cannot be read');
    if (body === undefined) return refusal(422, format.tooLong);
    try {
      return await format.answer(body, request);
    } catch (error) {
      return refusal(503, `the issuer cannot sign: ${(error as ZkDilithiumError).code}`);
    }
  }
}
