/** The issuer: it signs commitments, and serves its directory. */

import { ZkDilithiumError } from '../../shared/errors.js';
import type { Bytes, OwnedBytes, SigningKey } from '../../shared/types.js';
import { bytesOf } from '../../signer/arguments.js';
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
import { type IssuerDirectory, REQUEST_TYPE, RESPONSE_TYPE } from '../wire/issuer-http.js';
import { askHook, IssuerService, issued, refusal } from './issuer-service.js';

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

/** Signs token requests without seeing the tokens. */
export class Issuer {
  /** The name by which challenges refer to this issuer. */
  readonly name: string;
  readonly #tokenType: number;
  readonly #authorize: IssuerOptions['authorize'];
  readonly #service: IssuerService;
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
    const single = {
      mediaType: REQUEST_TYPE,
      maxLength: REQUEST_LENGTH,
      tooLong: WRONG_LENGTH,
      answer: this.#answer.bind(this),
    };
    this.#service = new IssuerService(
      { tokenType: this.#tokenType, formats: [single], publicKeys: () => this.#listedKeys() },
      booleanOf(cors, 'options.cors'),
    );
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
    return this.#service.directory();
  }

  /** Serves the directory and `/token-request`. It is bound, so it can be passed as a handler. */
  readonly fetch = (request: Request): Promise<Response> => this.#service.fetch(request);

  #listedKeys(): string[] {
    this.#publicKeys ??= Array.from(this.#keys.values(), (key) =>
      toBase64url(key.verifyingKey.toBytes()),
    );
    return this.#publicKeys;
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

  async #answer(body: Uint8Array, request: Request): Promise<Response> {
    const key = this.#keyFor(body);
    if (typeof key === 'string') return refusal(422, key);
    return (await this.#denial(request)) ?? issued(await this.issue(body), RESPONSE_TYPE);
  }

  async #denial(request: Request): Promise<Response | undefined> {
    const authorize = this.#authorize;
    if (!authorize) return undefined;
    const verdict = await askHook(
      'authorize',
      () => authorize(request),
      (answer) => answer === true,
    );
    return verdict === true ? undefined : verdict;
  }
}
