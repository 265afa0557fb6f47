/** An issuer of any token type over HTTP: its routes, its directory and its refusals. */

import { checkString } from '../../../shared/arguments.js';
import type { ZkDilithiumError } from '../../../shared/errors.js';
import type { OwnedBytes } from '../../../shared/types.js';
import { logFailure } from '../hooks.js';
import { parseUrl } from '../names.js';
import { type BodyFault, hasMediaType, isBodyTaken, readBody } from '../wire/body.js';
import { DIRECTORY_PATH, DIRECTORY_TYPE, type IssuerDirectory } from '../wire/issuer-http.js';
import { type Cors, checkCors, serveWithCors } from './cors.js';
import { BODY_TIMEOUT, buildRefusal, checkRequest, copyResponse, readUrl } from './http.js';

const REQUEST_PATH = '/token-request';

/** What issuers of both token types take. */
export interface CommonIssuerOptions {
  /** The issuer's host, with an optional port, in up to 255 characters. */
  name: string;
  /**
   * The path under which clients reach the issuer, such as `/api/pp`. By default none.
   *
   * The issuer answers with and without that prefix, so a proxy may strip it. Other Privacy Pass
   * clients look for the directory only at `/.well-known/private-token-issuer-directory`: to serve
   * them, route that path to the issuer too. To issue both token types from one host, give each issuer
   * its own path.
   */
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

export type Handler = (request: Request) => Response | Promise<Response>;

/**
 * Further routes, which take no cookie and so are open to pages of any origin, whatever `cors` says.
 * The directory that leads to them is then open too.
 */
export interface OpenRoutes {
  /** Each path is without the base path. */
  listRoutes(): [path: string, serve: Handler][];
  /** The directory, with the routes' addresses in it. */
  announce(directory: IssuerDirectory, basePath: string): IssuerDirectory;
}

/** A token type, as an issuer sees it. */
export interface Issuance {
  readonly tokenType: number;
  readonly formats: readonly RequestFormat[];
  /** In base64url, the preferred one first. */
  readonly publicKeys: () => readonly string[];
  readonly open?: OpenRoutes;
}

/** What the application's hook gives, if `allows` accepts it. Otherwise the refusal to send. */
export async function askHook<T>(
  name: string,
  hook: () => unknown,
  allows: (answer: unknown) => answer is T,
): Promise<T | Response> {
  try {
    const answer = await hook();
    if (answer instanceof Response) return copyResponse(answer);
    return allows(answer) ? answer : buildRefusal(403, 'you may not have a token');
  } catch (error) {
    // The error's message is not for the client.
    logFailure(`the ${name} hook failed`, error);
    return buildRefusal(500, `the ${name} hook failed`);
  }
}

/** Without its closing slash. */
function checkBasePath(value: unknown = '/'): string {
  const path = checkString(value, 'options.basePath');
  const isPlain = /^\/(?!\/)/.test(path) && parseUrl(`http://host${path}`)?.pathname === path;
  if (isPlain) return path.replace(/\/$/, '');
  throw new TypeError('options.basePath must be a path as a URL spells it, such as /api/pp');
}

/** The refusal of a request that is neither a GET nor a HEAD. */
export function refuseUnlessGet({ method }: Request): Response | undefined {
  if (method === 'GET' || method === 'HEAD') return undefined;
  return buildRefusal(405, 'the method must be GET', { allow: 'GET, HEAD' });
}

/** Reads a POST in one of the `formats`, and has that format answer it. */
export async function servePost(
  request: Request,
  formats: readonly RequestFormat[],
): Promise<Response> {
  if (request.method !== 'POST') {
    return buildRefusal(405, 'the method must be POST', { allow: 'POST' });
  }
  const format = formats.find(({ mediaType }) => hasMediaType(request, mediaType));
  if (!format) {
    const types = formats.map(({ mediaType }) => mediaType);
    return buildRefusal(415, `the content type must be ${types.join(' or ')}`);
  }
  const limits = { maxLength: format.maxLength, timeout: BODY_TIMEOUT };
  let body: OwnedBytes | BodyFault;
  try {
    body = await readBody(request, limits);
  } catch (error) {
    if (!isBodyTaken(error)) return buildRefusal(400, 'the body cannot be read');
    logFailure('the issuer cannot read a request', error);
    return buildRefusal(500, (error as Error).message);
  }
  if (body === 'too-slow') return buildRefusal(408, 'the body came too slowly');
  if (typeof body === 'string') return buildRefusal(422, format.tooLong);
  try {
    return await format.answer(body, request);
  } catch (error) {
    logFailure('the issuer cannot sign', error);
    return buildRefusal(503, `the issuer cannot sign: ${(error as ZkDilithiumError).code}`);
  }
}

export class IssuerService {
  readonly #issuance: Issuance;
  readonly #basePath: string;
  readonly #cors: Cors;

  constructor(issuance: Issuance, options: { basePath: unknown; cors: unknown }) {
    this.#issuance = issuance;
    this.#basePath = checkBasePath(options.basePath);
    this.#cors = checkCors(options.cors);
  }

  directory(): IssuerDirectory {
    const { tokenType, publicKeys, open } = this.#issuance;
    const directory = {
      'issuer-request-uri': this.#basePath + REQUEST_PATH,
      'token-keys': publicKeys().map((key) => ({ 'token-type': tokenType, 'token-key': key })),
    };
    return open?.announce(directory, this.#basePath) ?? directory;
  }

  async fetch(request: Request): Promise<Response> {
    checkRequest(request);
    const [cors, serve] = this.#route(readUrl(request)?.pathname);
    return serveWithCors(cors, request, async () => serve(request));
  }

  /** Which pages may call a path, and what serves it. */
  #route(path: string | undefined): [Cors, Handler] {
    const [cors, { formats, open }] = [this.#cors, this.#issuance];
    if (path === undefined) return [cors, () => buildRefusal(400, 'the URL is malformed')];
    // A proxy or a framework may have taken the base path off.
    const isAt = (route: string): boolean => path === route || path === this.#basePath + route;
    if (isAt(DIRECTORY_PATH))
      return [open ? true : cors, (request) => this.#serveDirectory(request)];
    if (isAt(REQUEST_PATH)) return [cors, (request) => servePost(request, formats)];
    const handler = open?.listRoutes().find(([route]) => isAt(route))?.[1];
    if (handler) return [true, handler];
    return [cors, () => buildRefusal(404, 'the issuer has nothing at this path')];
  }

  #serveDirectory(request: Request): Response {
    return (
      refuseUnlessGet(request) ??
      new Response(request.method === 'GET' ? JSON.stringify(this.directory()) : null, {
        headers: { 'content-type': DIRECTORY_TYPE, 'cache-control': 'max-age=300' },
      })
    );
  }
}
