/** The issuer of credentials, over HTTP. */

import { HOLDER_LENGTH, ISSUER_ID_LENGTH } from '../../../credentials/limits.js';
import type { Attributes, CredentialIssuer, IssuerInfo } from '../../../credentials/types.js';
import { checkFields, checkFunction } from '../../../shared/arguments.js';
import { toBase64url } from '../../../shared/base64url.js';
import { matchesAt } from '../../../shared/bytes.js';
import { describe } from '../../../shared/describe.js';
import { logFailure } from '../../common/hooks.js';
import { checkServerName } from '../../common/names.js';
import { buildIssued, buildRefusal } from '../../common/server/http.js';
import {
  askHook,
  type CommonIssuerOptions,
  IssuerService,
} from '../../common/server/issuer-service.js';
import type { IssuerDirectory } from '../../common/wire/issuer-http.js';
import { CREDENTIAL, TOKEN_TYPE } from '../wire/messages.js';
import { readCredentialIssuers } from './credential-keys.js';

/** A request is a version byte, the issuer's id, and the holder. */
const ID_AT = 1;
const REQUEST_LENGTH = ID_AT + ISSUER_ID_LENGTH + HOLDER_LENGTH;
const WRONG_LENGTH = `request must have ${REQUEST_LENGTH} bytes`;

/** Options for {@link UnlinkableIssuer}. An unknown option is a `TypeError`. */
export interface UnlinkableIssuerOptions extends CommonIssuerOptions {
  /** One to four keys, the preferred one first. */
  keys: readonly CredentialIssuer[];
  /**
   * Decides who gets a credential, and what it says. It sees only well-formed requests, whose bodies
   * have been read. A `Response` is sent as it is. Anything else but attributes gives 403. An
   * exception is logged, and gives 500.
   * @param holder - 48 characters that stand for the client's secret. Each secret has a quota of its
   * own, so keep one holder for each account, and refuse any other.
   * @param info - The key that was asked for, with its schema.
   */
  attributes(
    request: Request,
    holder: string,
    info: IssuerInfo,
  ): AttributesOrRefusal | PromiseLike<AttributesOrRefusal>;
}

type AttributesOrRefusal = Attributes | Response | false | null | undefined;

const isAttributes = (answer: unknown): answer is Attributes => describe(answer) === 'an Object';

/** Issues the credentials from which clients make unlinkable tokens. It never loads the prover. */
export class UnlinkableIssuer {
  /** The name by which challenges refer to this issuer. */
  readonly name: string;
  readonly #attributes: UnlinkableIssuerOptions['attributes'];
  readonly #service: IssuerService;
  #keys: CredentialIssuer[];

  constructor(options: UnlinkableIssuerOptions) {
    const fields = checkFields(options, 'options', [
      'name',
      'keys',
      'attributes',
      'basePath',
      'cors',
    ]);
    this.name = checkServerName(fields.name, 'options.name');
    this.#keys = readCredentialIssuers(fields.keys, 'options.keys');
    checkFunction(fields.attributes, 'options.attributes');
    this.#attributes = fields.attributes as UnlinkableIssuerOptions['attributes'];
    const format = {
      mediaType: CREDENTIAL.request,
      maxLength: REQUEST_LENGTH,
      tooLong: WRONG_LENGTH,
      answer: this.#answer.bind(this),
    };
    const publicKeys = (): string[] => this.#keys.map(({ info }) => toBase64url(info.toBytes()));
    this.#service = new IssuerService(
      { tokenType: TOKEN_TYPE, formats: [format], publicKeys },
      fields,
    );
  }

  /** Replaces the keys. */
  setKeys(keys: readonly CredentialIssuer[]): void {
    this.#keys = readCredentialIssuers(keys, 'keys');
  }

  /** The issuer directory, whose keys are the bytes of each `IssuerInfo`. */
  async directory(): Promise<IssuerDirectory> {
    return this.#service.directory();
  }

  /** Serves the directory and `/token-request`. It is bound, so it can be passed as a handler. */
  readonly fetch = (request: Request): Promise<Response> => this.#service.fetch(request);

  /** The key that a request asks for and its holder, or what is wrong with the request. */
  #read(request: Uint8Array): { key: CredentialIssuer; holder: string } | string {
    if (request.length !== REQUEST_LENGTH) return WRONG_LENGTH;
    const key = this.#keys.find(({ info }) => matchesAt(request, info.id, ID_AT));
    if (!key) return 'request names an unknown key';
    try {
      return { key, holder: toBase64url(key.holderOf(request)) };
    } catch (error) {
      return (error as Error).message;
    }
  }

  async #answer(body: Uint8Array, request: Request): Promise<Response> {
    const read = this.#read(body);
    if (typeof read === 'string') return buildRefusal(422, read);
    const [hook, { key, holder }] = [this.#attributes, read];
    const given = await askHook('attributes', () => hook(request, holder, key.info), isAttributes);
    if (given instanceof Response) return given;
    try {
      return buildIssued(await key.issue(body, given), CREDENTIAL.response);
    } catch (error) {
      if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
      logFailure("the hook's attributes do not fit the schema", error);
      return buildRefusal(503, `the hook's attributes do not fit the schema: ${error.message}`);
    }
  }
}
