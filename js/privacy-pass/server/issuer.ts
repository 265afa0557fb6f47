/** The issuer: it signs commitments, and serves its directory. */

import { ZkDilithiumError } from '../../shared/errors.js';
import type { Bytes, OwnedBytes, SigningKey } from '../../shared/types.js';
import { bytesOf, describe } from '../../signer/arguments.js';
import { signingKeyOf, truncatedKeyId } from '../key-ids.js';
import { isInField } from '../opening.js';
import {
  booleanOf,
  checkFunction,
  fieldsOf,
  listOf,
  serverNameOf,
  tokenTypeOf,
} from '../options.js';
import { toBase64url } from '../wire/base64url.js';
import { readBe16 } from '../wire/bytes.js';
import {
  DIRECTORY_PATH,
  DIRECTORY_TYPE,
  hasMediaType,
  type IssuerDirectory,
  REQUEST_TYPE,
  RESPONSE_TYPE,
  readBody,
} from '../wire/issuer-http.js';

const REQUEST_PATH = '/token-request';
const MU_AT = 3;
const REQUEST_LENGTH = 75;
const WRONG_LENGTH = `request must have ${REQUEST_LENGTH} bytes`;

/** Options for {@link Issuer}. An unknown option is a `TypeError`. */
export interface IssuerOptions {
  /** The issuer's host, with an optional port. */
  name: string;
  /** The keys, the preferred one first. Use them for nothing else: a client chooses what is signed. */
  keys: readonly SigningKey[];
  /** By default 0x5A44, which is unregistered. */
  tokenType?: number | undefined;
  /**
   * Decides who may have a token from {@link Issuer.fetch}; without it, everyone may. It sees only
   * well-formed requests, whose bodies have been read. `true` allows, a `Response` is sent as it
   * is, and anything else, an exception included, gives 403.
   */
  authorize?:
    | ((request: Request) => boolean | Response | PromiseLike<boolean | Response>)
    | undefined;
  /** Lets pages of any origin call {@link Issuer.fetch}, without cookies. By default they cannot. */
  cors?: boolean | undefined;
}

function refusal(status: number, reason: string, headers?: Record<string, string>): Response {
  return new Response(`${reason}\n`, {
    status,
    headers: { 'content-type': 'text/plain; charset=utf-8', ...headers },
  });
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

/** Signs token requests without seeing the tokens. */
export class Issuer {
  /** The name by which challenges refer to this issuer. */
  readonly name: string;
  readonly #tokenType: number;
  readonly #authorize: IssuerOptions['authorize'];
  readonly #cors: boolean;
  /** By truncated id, in order of preference. */
  readonly #keys = new Map<number, SigningKey>();
  #publicKeys: string[] | undefined;

  /** @throws `ZkDilithiumError` `INVALID_KEY` if two keys have the same truncated id. */
  constructor(options: IssuerOptions) {
    const known = ['name', 'keys', 'tokenType', 'authorize', 'cors'] as const;
    const { name, keys, tokenType, authorize, cors = false } = fieldsOf(options, 'options', known);
    this.name = serverNameOf(name, 'options.name');
    this.#tokenType = tokenTypeOf(tokenType);
    if (authorize !== undefined) checkFunction(authorize, 'options.authorize');
    this.#authorize = authorize as IssuerOptions['authorize'];
    this.#cors = booleanOf(cors, 'options.cors');
    for (const [index, key] of listOf(keys, 'options.keys', 1, signingKeyOf).entries()) {
      const id = truncatedKeyId(key.verifyingKey);
      const earlier = [...this.#keys.keys()].indexOf(id);
      if (earlier >= 0) {
        throw new ZkDilithiumError(
          'INVALID_KEY',
          `options.keys[${index}] has the same truncated id as options.keys[${earlier}]: generate another key`,
        );
      }
      this.#keys.set(id, key);
    }
  }

  /**
   * The 2340-byte response to a 75-byte token request. It does not call `authorize`.
   * @throws `ZkDilithiumError` `INVALID_TOKEN_REQUEST` or `KEY_DESTROYED`.
   */
  async issue(request: Bytes): Promise<OwnedBytes> {
    const bytes = bytesOf(request, 'request');
    const key = this.#keyFor(bytes);
    if (typeof key === 'string') throw new ZkDilithiumError('INVALID_TOKEN_REQUEST', key);
    return key.signMu(bytes.subarray(MU_AT), { extraEntropy: true });
  }

  /** The issuer directory. */
  async directory(): Promise<IssuerDirectory> {
    this.#publicKeys ??= Array.from(this.#keys.values(), (key) =>
      toBase64url(key.verifyingKey.toBytes()),
    );
    return {
      'issuer-request-uri': REQUEST_PATH,
      'token-keys': this.#publicKeys.map((key) => ({
        'token-type': this.#tokenType,
        'token-key': key,
      })),
    };
  }

  /** Serves the directory and `/token-request`. It is bound, so it can be passed as a handler. */
  readonly fetch = async (request: Request): Promise<Response> => {
    if (typeof request?.headers?.get !== 'function') {
      throw new TypeError(`request must be a Request, not ${describe(request)}`);
    }
    if (!this.#cors) return this.#serve(request);
    const response = request.method === 'OPTIONS' ? preflight() : await this.#serve(request);
    response.headers.set('access-control-allow-origin', '*');
    return response;
  };

  async #serve(request: Request): Promise<Response> {
    const path = pathOf(request);
    if (path === DIRECTORY_PATH) return this.#serveDirectory(request);
    if (path === REQUEST_PATH) return this.#serveToken(request);
    if (path === undefined) return refusal(400, 'the URL is malformed');
    return refusal(404, 'the issuer has nothing at this path');
  }

  /** The key that a request asks for, or what is wrong with the request. */
  #keyFor(request: Uint8Array): SigningKey | string {
    if (request.length !== REQUEST_LENGTH) return WRONG_LENGTH;
    if (readBe16(request) !== this.#tokenType) return 'request has an unsupported token type';
    if (!isInField(request, MU_AT, REQUEST_LENGTH)) {
      return 'request holds a value outside the field';
    }
    return this.#keys.get(request[2] as number) ?? 'request names an unknown key';
  }

  async #serveDirectory({ method }: Request): Promise<Response> {
    if (method !== 'GET' && method !== 'HEAD') {
      return refusal(405, 'the method must be GET', { allow: 'GET, HEAD' });
    }
    return new Response(method === 'GET' ? JSON.stringify(await this.directory()) : null, {
      headers: { 'content-type': DIRECTORY_TYPE, 'cache-control': 'max-age=300' },
    });
  }

  async #serveToken(request: Request): Promise<Response> {
    if (request.method !== 'POST') {
      return refusal(405, 'the method must be POST', { allow: 'POST' });
    }
    if (!hasMediaType(request, REQUEST_TYPE)) {
      return refusal(415, `the content type must be ${REQUEST_TYPE}`);
    }
    const body = await readBody(request, REQUEST_LENGTH).catch(() => null);
    if (body === null) return refusal(400, 'the body cannot be read');
    if (body === undefined) return refusal(422, WRONG_LENGTH);
    const key = this.#keyFor(body);
    if (typeof key === 'string') return refusal(422, key);
    const denial = await this.#denial(request);
    if (denial) return denial;
    try {
      return new Response(await this.issue(body), {
        headers: { 'content-type': RESPONSE_TYPE, 'cache-control': 'no-store' },
      });
    } catch (error) {
      return refusal(503, `the issuer cannot sign: ${(error as ZkDilithiumError).code}`);
    }
  }

  async #denial(request: Request): Promise<Response | undefined> {
    const authorize = this.#authorize;
    try {
      const verdict = authorize ? await authorize(request) : true;
      if (verdict === true) return undefined;
      if (!(verdict instanceof Response)) return refusal(403, 'you may not have a token');
      // A copy, whose headers can change. This throws for a response that cannot be sent.
      return new Response(verdict.body, verdict);
    } catch {
      // Bad credentials can make a hook throw, and its message is not for the client.
      return refusal(403, 'the authorize hook failed');
    }
  }
}
