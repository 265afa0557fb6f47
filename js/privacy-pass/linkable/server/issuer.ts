/** The issuer: it signs commitments, and serves its directory. */

import { checkFields, checkFunction, checkList } from '../../../shared/arguments.js';
import { toBase64url } from '../../../shared/base64url.js';
import { viewBytes } from '../../../shared/byte-arguments.js';
import { readBe16 } from '../../../shared/bytes.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import { allowProxies, unwrap } from '../../../shared/proxies.js';
import type { Bytes, OwnedBytes, SigningKey } from '../../../shared/types.js';
import { checkServerName } from '../../common/names.js';
import { buildIssued, buildRefusal } from '../../common/server/http.js';
import {
  askHook,
  type CommonIssuerOptions,
  IssuerService,
} from '../../common/server/issuer-service.js';
import { type IssuerDirectory, SINGLE } from '../../common/wire/issuer-http.js';
import { checkSigningKey, truncatedKeyId } from '../key-ids.js';
import { isInField } from '../opening.js';
import {
  BATCH,
  batchRequestLength,
  decodeBatchRequest,
  encodeBatchResponse,
  MAX_BATCH,
} from '../wire/batch.js';
import { MU_AT, REQUEST_LENGTH } from '../wire/token.js';
import { checkTokenType } from '../wire/token-type.js';

const WRONG_LENGTH = `request must have ${REQUEST_LENGTH} bytes`;
const NO_HOOK =
  'the Issuer needs options.authorize: to sign for everyone, write authorize: () => true';

/** Options for {@link Issuer}. An unknown option is a `TypeError`. */
export interface IssuerOptions extends CommonIssuerOptions {
  /** The keys, the preferred one first. Use them for nothing else: a client chooses what is signed. */
  keys: readonly SigningKey[];
  /** By default 0x5A44, which is unregistered. */
  tokenType?: number | undefined;
  /**
   * Decides who may have a token from {@link Issuer.fetch}; without it, nobody may. It sees only
   * well-formed requests, whose bodies have been read. `true` allows, a `Response` is sent as it
   * is, and anything else gives 403. An exception is logged, and gives 500. A batch calls it once
   * for each token, until it refuses.
   */
  authorize?:
    | ((request: Request) => boolean | Response | PromiseLike<boolean | Response>)
    | undefined;
}

/** By truncated id, in order of preference. */
function indexKeys(value: unknown, name: string): Map<number, SigningKey> {
  const keys = new Map<number, SigningKey>();
  for (const [index, key] of checkList(value, name, 1, checkSigningKey).entries()) {
    const id = truncatedKeyId(key.verifyingKey);
    const earlier = [...keys.keys()].indexOf(id);
    if (earlier >= 0) {
      throw new ZkDilithiumError(
        'INVALID_KEY',
        `${name}[${index}] has the same truncated id as ${name}[${earlier}]: generate another key`,
      );
    }
    keys.set(id, key);
  }
  return keys;
}

const sign = (key: SigningKey, request: Uint8Array): OwnedBytes =>
  key.signMu(request.subarray(MU_AT), { extraEntropy: true });

/** Signs the requests at the indexes that each key was granted, with one batch for each key. */
function signGranted(
  requests: readonly Uint8Array[],
  granted: ReadonlyMap<SigningKey, number[]>,
): (Uint8Array | undefined)[] {
  const signatures = requests.map((): Uint8Array | undefined => undefined);
  for (const [key, indexes] of granted) {
    const mus = indexes.map((index) => (requests[index] as Uint8Array).subarray(MU_AT));
    const signed = key.signMuBatch(mus, { extraEntropy: true });
    for (const [at, index] of indexes.entries()) signatures[index] = signed[at];
  }
  return signatures;
}

/** Signs requests for linkable tokens, without seeing the tokens. */
export class Issuer {
  /** The name by which challenges refer to this issuer. */
  readonly name: string;
  readonly #tokenType: number;
  readonly #authorize: IssuerOptions['authorize'];
  readonly #service: IssuerService;
  #keys: Map<number, SigningKey>;
  #publicKeys: string[] | undefined;

  /** @throws `ZkDilithiumError` `INVALID_KEY` if two keys have the same truncated id. */
  constructor(options: IssuerOptions) {
    allowProxies(this);
    const known = ['name', 'keys', 'tokenType', 'authorize', 'basePath', 'cors'] as const;
    const fields = checkFields(options, 'options', known);
    const { name, keys, tokenType, authorize } = fields;
    this.name = checkServerName(name, 'options.name');
    this.#tokenType = checkTokenType(tokenType);
    if (authorize !== undefined) checkFunction(authorize, 'options.authorize');
    this.#authorize = authorize as IssuerOptions['authorize'];
    this.#keys = indexKeys(keys, 'options.keys');
    const single = {
      mediaType: SINGLE.request,
      maxLength: REQUEST_LENGTH,
      tooLong: WRONG_LENGTH,
      answer: this.#answer.bind(this),
    };
    const batch = {
      mediaType: BATCH.request,
      maxLength: batchRequestLength(MAX_BATCH),
      tooLong: `a batch must have at most ${MAX_BATCH} requests`,
      answer: this.#answerBatch.bind(this),
    };
    this.#service = new IssuerService(
      {
        tokenType: this.#tokenType,
        formats: [single, batch],
        publicKeys: () => this.#listKeys(),
      },
      fields,
    );
  }

  /**
   * Replaces the keys.
   * @throws `ZkDilithiumError` `INVALID_KEY` if two have the same truncated id.
   */
  setKeys(keys: readonly SigningKey[]): void {
    const self = unwrap(this);
    self.#keys = indexKeys(keys, 'keys');
    self.#publicKeys = undefined;
  }

  /**
   * The 2340-byte response to a 75-byte token request. It does not call `authorize`. The signature is
   * hedged.
   * @throws `ZkDilithiumError` `INVALID_TOKEN_REQUEST` or `KEY_DESTROYED`.
   */
  async issue(request: Bytes): Promise<OwnedBytes> {
    const bytes = viewBytes(request, 'request');
    const key = unwrap(this).#findKey(bytes);
    if (typeof key === 'string') throw new ZkDilithiumError('INVALID_TOKEN_REQUEST', key);
    return sign(key, bytes);
  }

  /** The issuer directory. */
  async directory(): Promise<IssuerDirectory> {
    return unwrap(this).#service.directory();
  }

  /**
   * Serves the directory and `/token-request`. It is bound, so it can be passed as a handler.
   *
   * - 206: only some of a batch was signed.
   * - 400: the URL is malformed, the body broke off, or no request in a batch can be signed.
   * - 403: `authorize` is missing, or did not give `true`.
   * - 404 and 405: another path, or another method.
   * - 408: the body took more than 10 seconds.
   * - 415: the type is neither `application/private-token-request` nor
   *   `application/private-token-generic-batch-request`.
   * - 422: the wrong length or token type, an unknown key, a value outside the field, or a batch that
   *   is malformed or has over 100 requests. Reading stops at the limit, whatever `Content-Length`
   *   says.
   * - 500: `authorize` threw, or a body parser has taken the body. The error is logged.
   * - 503: the key has been destroyed, or the platform failed.
   */
  readonly fetch = (request: Request): Promise<Response> => this.#service.fetch(request);

  #listKeys(): string[] {
    this.#publicKeys ??= Array.from(this.#keys.values(), (key) =>
      toBase64url(key.verifyingKey.toBytes()),
    );
    return this.#publicKeys;
  }

  /** The key that a request asks for, or what is wrong with the request. */
  #findKey(request: Uint8Array): SigningKey | string {
    if (request.length !== REQUEST_LENGTH) return WRONG_LENGTH;
    if (readBe16(request) !== this.#tokenType) return 'request has an unsupported token type';
    if (!isInField(request, MU_AT, REQUEST_LENGTH)) {
      return 'request holds a value outside the field';
    }
    return this.#keys.get(request[2] as number) ?? 'request names an unknown key';
  }

  async #answer(body: Uint8Array, request: Request): Promise<Response> {
    const key = this.#findKey(body);
    if (typeof key === 'string') return buildRefusal(422, key);
    return (await this.#askAuthorize(request)) ?? buildIssued(sign(key, body), SINGLE.response);
  }

  async #answerBatch(body: Uint8Array, request: Request): Promise<Response> {
    const items = decodeBatchRequest(body, this.#tokenType);
    if (!items)
      return buildRefusal(422, 'the batch is malformed, or has an unsupported token type');
    const granted = new Map<SigningKey, number[]>();
    let denial: Response | undefined;
    for (const [index, item] of items.entries()) {
      const key = this.#findKey(item);
      if (typeof key === 'string') continue;
      // A hook that counts its calls must not let a whole batch by as one token.
      denial ??= await this.#askAuthorize(request);
      if (!denial) granted.set(key, [...(granted.get(key) ?? []), index]);
    }
    const signatures = signGranted(items, granted);
    if (!signatures.some(Boolean)) return denial ?? buildRefusal(400, 'no request can be signed');
    const status = signatures.every(Boolean) ? 200 : 206;
    return buildIssued(encodeBatchResponse(signatures, this.#tokenType), BATCH.response, status);
  }

  async #askAuthorize(request: Request): Promise<Response | undefined> {
    const authorize = this.#authorize;
    if (!authorize) return buildRefusal(403, NO_HOOK);
    // webpack 5.114's minifier would move a closure into `askHook`, and confuse its variables there.
    const ask = authorize.bind(undefined, request);
    const verdict = await askHook('authorize', ask, (answer) => answer === true);
    return verdict === true ? undefined : verdict;
  }
}
