/** The issuer of credentials, which keeps track of its members' holders. */

import type {
  Attributes,
  CredentialIssuer,
  IssuerInfo,
  RevocationList,
} from '../../../credentials/types.js';
import { checkFields, checkFunction, checkInteger } from '../../../shared/arguments.js';
import { allowProxies, unwrap } from '../../../shared/proxies.js';
import { checkServerName } from '../../common/names.js';
import { type CommonIssuerOptions, IssuerService } from '../../common/server/issuer-service.js';
import type { IssuerDirectory } from '../../common/wire/issuer-http.js';
import type { MemberStore } from '../../stores/store.js';
import type { EnrolmentLinkOptions } from '../members/codes.js';
import { ListFullError } from '../members/lists.js';
import type { KnownHolder } from '../members/loading.js';
import { Members } from '../members/members.js';
import { DAY } from '../members/terms.js';
import { readCredentialIssuers } from './credential-keys.js';
import { describeIssuance, type IssuerParts } from './issuer-routes.js';

/** What a hook gives. A `Response` is sent as it is, and `false`, `null` or `undefined` is 403. */
type HookAnswer<T> = T | Response | false | null | undefined;

/** Options for {@link UnlinkableIssuer}. An unknown option is a `TypeError`. */
export interface UnlinkableIssuerOptions extends CommonIssuerOptions {
  /** One to four keys, the preferred one first. */
  keys: readonly CredentialIssuer[];
  /** Where holders and revocations are kept: `sqliteStore(db)`, `redisStore(client)` or `memoryStore()`. */
  store: MemberStore;
  /**
   * Says who is asking, by a string of up to 1,024 UTF-8 bytes that stays the same for that member. It
   * sees only well-formed requests, whose bodies have been read, and none that has an enrolment code.
   * An exception is logged, and gives 500.
   */
  account(request: Request): HookAnswer<string> | PromiseLike<HookAnswer<string>>;
  /**
   * Decides whether an account gets a credential, and what it says. It may give the attributes of all
   * keys, and each takes its own. An exception is logged, and gives 500.
   * @param holder - 48 characters that stand for the client's secret.
   * @param info - The key that was asked for, with its schema.
   * @param account - From the `account` hook, or from an enrolment code.
   */
  attributes(
    request: Request,
    holder: string,
    info: IssuerInfo,
    account: string,
  ): HookAnswer<Attributes> | PromiseLike<HookAnswer<Attributes>>;
  /** How many holders an account may have at once, up to 100. Each has its own quota. By default 1. */
  devices?: number | undefined;
  /** For how many seconds a revocation list lasts, up to a week. By default 3600. */
  listLifetime?: number | undefined;
}

const OPTIONS = [
  'name',
  'keys',
  'store',
  'account',
  'attributes',
  'devices',
  'listLifetime',
  'basePath',
  'cors',
] as const;

function checkMemberOptions({ store, account }: Record<'store' | 'account', unknown>): void {
  if (store === undefined || account === undefined) {
    throw new TypeError(
      `options.${store === undefined ? 'store' : 'account'} is required, so that an account cannot have as many quotas as it likes. Write new UnlinkableIssuer({ name, keys, attributes, store: sqliteStore(db), account: (request) => the member's id as a string, or false }), and give the holders that you have kept to issuer.loadHolders([{ account, holder }])`,
    );
  }
  checkFunction(account, 'options.account');
  checkFunction((store as MemberStore | null)?.read, 'options.store.read');
  checkFunction((store as MemberStore).swap, 'options.store.swap');
}

/** Issues the credentials from which clients make unlinkable tokens. It never loads the prover. */
export class UnlinkableIssuer {
  /** The name by which challenges refer to this issuer. */
  readonly name: string;
  readonly #members: Members;
  readonly #service: IssuerService;
  #keys: CredentialIssuer[];

  constructor(options: UnlinkableIssuerOptions) {
    allowProxies(this);
    const fields = checkFields(options, 'options', OPTIONS);
    this.name = checkServerName(fields.name, 'options.name');
    this.#keys = readCredentialIssuers(fields.keys, 'options.keys');
    checkFunction(fields.attributes, 'options.attributes');
    checkMemberOptions(fields);
    const getKeys = (): CredentialIssuer[] => this.#keys;
    this.#members = new Members({
      name: this.name,
      store: fields.store as MemberStore,
      devices: checkInteger(fields.devices ?? 1, 'options.devices', 1, 100),
      listLifetime: checkInteger(fields.listLifetime ?? 3600, 'options.listLifetime', 2, 7 * DAY),
      getKeys,
    });
    const { account, attributes } = fields as Pick<IssuerParts, 'account' | 'attributes'>;
    const issuance = describeIssuance({ members: this.#members, getKeys, account, attributes });
    this.#service = new IssuerService(issuance, fields);
  }

  /** Replaces the keys. */
  setKeys(keys: readonly CredentialIssuer[]): void {
    unwrap(this).#keys = readCredentialIssuers(keys, 'keys');
  }

  /** The issuer directory, whose keys are the bytes of each `IssuerInfo`. */
  async directory(): Promise<IssuerDirectory> {
    return unwrap(this).#service.directory();
  }

  /**
   * Serves the directory, `/token-request`, `/token-enrolment` and `/token-revocations/…`. It is bound,
   * so it can be passed as a handler.
   *
   * Its statuses are those of the linkable `Issuer.fetch`. A failing store gives 503, as do attributes
   * that do not fit the schema. The directory, the lists and enrolment by code take no cookie, and are
   * open to all pages whatever `cors` says.
   */
  readonly fetch = (request: Request): Promise<Response> => this.#service.fetch(request);

  /**
   * Puts every holder of an account on the lists, and withdraws its enrolment links. The account may
   * enrol anew if the hooks allow it, so to expel a member, make them refuse first.
   * @returns How many holders it revoked.
   * @throws `RangeError` if a list is now too long to serve. The revocation is stored all the same.
   */
  async revoke(account: string): Promise<number> {
    return unwrap(this).#members.revoke(account);
  }

  /**
   * A short-lived link to a wallet's page, with which one wallet enrols or renews as `account`. Its
   * code serves the first holder that is issued to, under every key. It ends after `lifetime`, with
   * `revoke`, or when the account has 16 newer ones.
   */
  async enrolmentLink(account: string, options: EnrolmentLinkOptions): Promise<string> {
    return unwrap(this).#members.createLink(account, options);
  }

  /**
   * Binds holders that were issued to before there was a store, whatever `devices` says, so that they
   * count and can be revoked. Loading one again changes nothing, and reinstates nobody.
   * @throws `RangeError` if some belong to other accounts, after it has loaded the rest.
   */
  async loadHolders(holders: Iterable<KnownHolder>): Promise<void> {
    return unwrap(this).#members.load(holders);
  }

  /** The current list of each key, in their order, for origins that are given their lists by hand. */
  async revocationLists(): Promise<RevocationList[]> {
    const self = unwrap(this);
    const made = await Promise.all(self.#keys.map((key) => self.#members.lists.get(key)));
    return made.map((each) => {
      if (each instanceof ListFullError) throw each;
      return each.list;
    });
  }
}
