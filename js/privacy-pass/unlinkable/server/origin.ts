/** The origin of unlinkable tokens: it checks proofs, and accepts each tag once. */

import { MAX_LIMIT } from '../../../credentials/limits.js';
import { verifyPresentation } from '../../../credentials/on-wasm.js';
import { RULE_FIELDS, type RuleFields } from '../../../credentials/rules.js';
import type {
  Attributes,
  IssuerInfo,
  RevocationList,
  VerifyPresentation,
} from '../../../credentials/types.js';
import { checkFields, checkFunction, checkInteger } from '../../../shared/arguments.js';
import { toBase64url } from '../../../shared/base64url.js';
import { viewBytes } from '../../../shared/byte-arguments.js';
import { readBe16 } from '../../../shared/bytes.js';
import { allowProxies, unwrap } from '../../../shared/proxies.js';
import type { Bytes, OwnedBytes } from '../../../shared/types.js';
import { canonicalName } from '../../common/names.js';
import {
  guard,
  type ProtectedHandler,
  ROUTE_OPTIONS,
  type RouteOptions,
} from '../../common/server/guard.js';
import { BODY_TIMEOUT, checkRequest } from '../../common/server/http.js';
import {
  COMMON_OPTIONS,
  type CommonOriginOptions,
  checkOriginOptions,
} from '../../common/server/origin-options.js';
import { Redeemer, type Refusal, refuse, type TokenCheck } from '../../common/server/redeemer.js';
import type { TimeWindow } from '../../common/server/windows.js';
import type { SpentTokenStore } from '../../stores/store.js';
import { hasExpired } from '../wire/expiry.js';
import {
  buildPolicy,
  DIGEST_AT,
  encodeDemand,
  KEY_ID_AT,
  MAX_DURATION,
  MAX_TOKEN_LENGTH,
  PRESENTATION_AT,
  TOKEN_TYPE,
} from '../wire/messages.js';
import { encodeRules, type RoutePolicy, type RouteRules, readRouteRules } from '../wire/policy.js';
import { selectFittingKeys } from './credential-keys.js';
import { checkEntranceOptions, ENTRANCE_OPTIONS } from './entrance.js';
import { takeForm } from './entry-form.js';
import { Intake } from './intake.js';
import { explainFailure, Keyring, type ServedKey } from './keyring.js';
import { KEYRING_OPTIONS, type KeyringOptions, readKeyringOptions } from './keyring-options.js';
import { answerListRequest, isListRequest, refuseListRequest } from './list-requests.js';
import { Gatehouse, PassGate } from './pass-gate.js';
import type { Finish, PassRoute } from './pass-route.js';
import type { RefusalPage } from './refusal-page.js';

/** Options for {@link UnlinkableOrigin}. An unknown option is a `TypeError`. */
export interface UnlinkableOriginOptions extends CommonOriginOptions, KeyringOptions {
  /**
   * Where visits are counted: `sqliteStore(db)`, `redisStore(client)`, `memoryStore()` or your own. A
   * visit takes two records: its tag and its pass.
   */
  store: SpentTokenStore;
  /** How many tokens one holder may spend in a window, over all routes. From 1 to 261,983. */
  limit: number;
  /**
   * The length of a window in seconds, up to a day. Windows are aligned to the epoch. A window's
   * tokens are taken for 30 seconds after its end, plus `clockSkew`.
   */
  window: number;
  /** Checks proofs. That of `zkdilithium/credentials/native` does so off the event loop. */
  verify?: VerifyPresentation | undefined;
  /**
   * How many proofs may wait or be checked at once. Further ones are refused. By default 64. It also
   * caps the bodies that are still arriving, at the size of `2 × maxPending` tokens: past that, the
   * slowest gives way.
   */
  maxPending?: number | undefined;
  /** How many milliseconds a client has to send its token. By default 10,000. */
  bodyTimeout?: number | undefined;
}

/** Options for {@link UnlinkableOrigin.protect}. An unknown option is a `TypeError`. */
export interface UnlinkableRouteOptions extends RoutePolicy, RouteOptions<UnlinkableRefusalReason> {
  /**
   * For how many seconds, up to a day, a pass can be used again. Its requests are then linkable to
   * each other, and are not counted. By default a program's pass works once, and a browser's opens
   * one path and query for ten minutes.
   *
   * A pass carries the shown attributes, and is bound to the origin, the issuer and the policy. One
   * that works once lasts one to two minutes, plus `clockSkew`. Keep a lifetime well above the
   * difference between your machines' clocks.
   */
  passLifetime?: number | undefined;
  /**
   * The URLs of the wallets' pages that may send browsers in. A browser that is refused then gets a
   * page with a link to each. {@link UnlinkableOrigin.enter} takes their answers. Each must be HTTPS
   * except on loopback, and not on the origin's own host.
   */
  wallets?: readonly string[] | undefined;
  /** Gives the HTML for a browser that is refused, in place of the built-in page. */
  refusalPage?: RefusalPage | undefined;
}

/**
 * Why a token or a pass was refused. Later releases may add reasons.
 *
 * The answer's text is the reason. Its status is 401, except for `foreign-return` (400),
 * `policy-not-met` and `unknown-wallet` (403), `too-slow` (408), `too-long` (413), a `spent` tag
 * (429), and `busy` and the reasons after it (503).
 */
export type UnlinkableRefusalReason =
  /** There is neither a token nor a pass. */
  | 'missing'
  /** The token has more than 72,066 bytes, or it shows more than a pass holds, which is about 5 KB. */
  | 'too-long'
  /** The token did not arrive within `bodyTimeout`. */
  | 'too-slow'
  /** The token is too short, is of another format or is not bytes, or its body broke off. */
  | 'malformed'
  /** The token is of another type. */
  | 'wrong-type'
  /** The token's key is not the issuer's, has no revocation list in force, or does not fit the policy. */
  | 'unknown-key'
  /** The challenge has expired, or is not this origin's. */
  | 'unknown-challenge'
  /** The proof does not hold for this origin, window, policy and revocation list. */
  | 'invalid-proof'
  /** The pass has expired, or is not for this route, or a step was taken by another holder. */
  | 'invalid-pass'
  /** A value that a browser has shown to one guard is outside the bound or set of a nested one. */
  | 'policy-not-met'
  /** A form was posted from a page that is not one of `wallets`. */
  | 'unknown-wallet'
  /** A form's return address is not on this origin. */
  | 'foreign-return'
  /** The tag or the pass has been accepted before. Every token past the limit repeats a tag. */
  | 'spent'
  /** Too many tokens are arriving or waiting. This one may be sent again: `Retry-After` is 1. */
  | 'busy'
  /** A `memoryStore` holds its `capacity` of records that are still needed. */
  | 'store-full'
  /** The store failed or is unsafe, or another process uses it with other settings. */
  | 'store-failed'
  /** The issuer's keys have not been read yet, or no revocation list is in force. */
  | 'no-list'
  /** The platform failed, or no key fits the policy. */
  | 'internal';

/** A visit that is let in, with the attributes that it showed. */
export interface Visit {
  ok: true;
  attributes: Attributes;
}

/** The verdict on an unlinkable token. */
export type UnlinkableRedemption =
  Visit | { ok: false; reason: UnlinkableRefusalReason; cause?: unknown };

const OPTIONS = [
  ...COMMON_OPTIONS,
  ...KEYRING_OPTIONS,
  'limit',
  'window',
  'verify',
  'maxPending',
  'bodyTimeout',
] as const;

/** How long after its window a token is still taken, in milliseconds: the time to prove and send. */
const IN_FLIGHT = 30_000;

/**
 * Asks for unlinkable tokens, and accepts at most `limit` from one holder in each window.
 *
 * It checks a token's size, shape, key and challenge first, and that no token with its tag is being
 * checked. Only then does the proof take a place among `maxPending`. After the proof, it reads the
 * clock again and spends the tag.
 */
export class UnlinkableOrigin {
  /** The configured name, and never the `Host` header: a relay could choose that. */
  readonly #audience: string;
  readonly #issuerName: string;
  readonly #quota: { limit: number; windowLength: number };
  readonly #clockSkew: number;
  readonly #verify: VerifyPresentation;
  readonly #intake: Intake;
  readonly #redeemer: Redeemer;
  readonly #gatehouse: Gatehouse;
  readonly #keyring: Keyring;

  constructor(options: UnlinkableOriginOptions) {
    allowProxies(this);
    const fields = checkFields(options, 'options', OPTIONS);
    const { verify = verifyPresentation, maxPending = 64, bodyTimeout = BODY_TIMEOUT } = fields;
    if (fields.store === undefined) {
      throw new TypeError(
        "options.store is required: write store: sqliteStore(db), or redisStore(client), from 'zkdilithium/privacy-pass'. With memoryStore(), a restart gives everyone a new quota",
      );
    }
    const settings = checkOriginOptions(fields, 300);
    this.#audience = canonicalName(settings.name);
    this.#issuerName = canonicalName(settings.issuerName);
    const sources = readKeyringOptions(fields);
    const limit = checkInteger(fields.limit, 'options.limit', 1, MAX_LIMIT);
    const windowLength = checkInteger(fields.window, 'options.window', 1, MAX_DURATION);
    this.#quota = { limit, windowLength };
    this.#clockSkew = settings.behind;
    checkFunction(verify, 'options.verify');
    this.#verify = verify as VerifyPresentation;
    this.#intake = new Intake(
      checkInteger(maxPending, 'options.maxPending', 1, 4096),
      checkInteger(bodyTimeout, 'options.bodyTimeout', 1, 300_000),
    );
    this.#redeemer = new Redeemer(
      TOKEN_TYPE,
      settings,
      {
        length: 1000 * windowLength,
        early: settings.ahead,
        late: IN_FLIGHT + settings.behind,
        context: (start) => `zkdilithium unlinkable context ${start} ${windowLength} ${limit}`,
      },
      { limit, window: windowLength },
    );
    this.#gatehouse = new Gatehouse(this.#audience, this.#redeemer);
    // This comes last, because it starts a timer.
    this.#keyring = new Keyring(sources, settings);
  }

  /**
   * Resolves if the origin can serve. It rejects if the store fails or is unsafe, if another process
   * uses it with other settings, or if there is no key with a list in force. Requests make the same
   * checks, so this only lets a start fail early.
   */
  async ready(): Promise<void> {
    const self = unwrap(this);
    await self.#redeemer.ready();
    await self.#keyring.ready();
  }

  /** Replaces the issuer's keys, or with `issuerUrl` the pins. Challenges and spent tags stay as they are. */
  setKeys(keys: readonly IssuerInfo[]): void {
    unwrap(this).#keyring.setKeys(keys);
  }

  /**
   * Takes newer revocation lists, each for one of the keys, and gives them to the other processes
   * through the store. It rejects with the cause if one is refused, and the others are still taken.
   *
   * A list is refused if it is older than the one in force, is not signed by its key, or has over
   * 100,000 entries. A store that has only `spend` cannot share lists, so with `issuerUrl` its
   * processes refresh at the same moments instead.
   */
  setLists(lists: readonly (RevocationList | Bytes)[]): Promise<void> {
    return unwrap(this).#keyring.setLists(lists);
  }

  /** Reads the keys and lists from `issuerUrl` now. It rejects with the cause if any is refused. */
  refresh(): Promise<void> {
    return unwrap(this).#keyring.refresh();
  }

  /** Stops the timer that reads from `issuerUrl`. A process can end without this. */
  close(): void {
    unwrap(this).#keyring.close();
  }

  /**
   * Wraps a handler of `Request` and `Response`, so that it sees only visits that meet the policy and
   * are within the limit. The wrapper sends the challenge, takes the token and gives the pass, all at
   * the route's own URL, so it must get every method.
   *
   * The handler gets `(request, { attributes }, ...rest)`. A route accepts those of the origin's keys
   * whose schema fits its policy.
   */
  protect<Rest extends unknown[] = []>(
    handler: ProtectedHandler<Visit, Rest>,
    options: UnlinkableRouteOptions = {},
  ): (request: Request, ...rest: Rest) => Promise<Response> {
    const self = unwrap(this);
    const known = [...RULE_FIELDS, 'passLifetime', ...ENTRANCE_OPTIONS, ...ROUTE_OPTIONS] as const;
    const fields = checkFields(options, 'options', known);
    const rules = self.#readRules(fields, 'options');
    const lifetime = checkInteger(
      fields.passLifetime ?? 0,
      'options.passLifetime',
      0,
      MAX_DURATION,
    );
    const route = self.#openRoute(rules, lifetime);
    const gate = new PassGate(self.#gatehouse, route, checkEntranceOptions(fields));
    return guard(gate, handler, fields);
  }

  /**
   * Serves `/.well-known/zkdilithium/enter`, where a wallet posts the token for any route with
   * `wallets`. A guard that gets requests for that path does so by itself.
   *
   * It takes the form `{ token, challenge, return }`, sets the pass as a cookie (`HttpOnly`,
   * `SameSite=Lax`, and `Secure` on HTTPS), and answers 303. The cookie follows up to three redirects
   * within the site. A form spends nothing if its `Origin` is no listed wallet, or if `return` is on
   * another host.
   */
  readonly enter = async (request: Request): Promise<Response> => {
    checkRequest(request);
    return takeForm(request, this.#gatehouse.entrances);
  };

  /**
   * The current challenge, its `WWW-Authenticate` value, and the revocation lists that a client needs
   * with it, for a transport of your own. It rejects while no list is in force.
   */
  async challenge(
    policy: RoutePolicy = {},
  ): Promise<{ challenge: OwnedBytes; header: string; lists: OwnedBytes }> {
    const self = unwrap(this);
    const rules = self.#readRules(checkFields(policy, 'policy', RULE_FIELDS), 'policy');
    const window = await self.#redeemer.loadCurrent();
    const refused = await self.#keyring.prepare(true);
    if (refused) throw refused.cause;
    const header = self.#writeChallenge(window, rules, 0);
    return { challenge: window.challenge.slice(), header, lists: self.#keyring.joinLists() };
  }

  /** Checks a token, and spends its tag. It throws only for a bad `policy`. */
  async redeem(token: Bytes, policy: RoutePolicy = {}): Promise<UnlinkableRedemption> {
    const self = unwrap(this);
    const rules = self.#readRules(checkFields(policy, 'policy', RULE_FIELDS), 'policy');
    let bytes: Uint8Array;
    try {
      // A copy, which the caller cannot change. One byte too many is enough to refuse it.
      bytes = viewBytes(token, 'token').slice(0, MAX_TOKEN_LENGTH + 1);
    } catch (cause) {
      return { ok: false, reason: 'malformed', cause };
    }
    return self.#redeem<Visit>(bytes, rules, (attributes, _, id) => ({
      ok: true,
      id,
      verdict: { ok: true, attributes },
    }));
  }

  #readRules(fields: RuleFields, name: string): RouteRules {
    const rules = readRouteRules(fields, name);
    // While a module loads in Workers, which is when routes are made, the clock says 1970.
    const time = Date.now() || Date.UTC(2027, 0);
    const { given } = this.#keyring;
    if (given) selectFittingKeys(given, rules, time, name);
    return rules;
  }

  /** @param lifetime - Of a pass, in seconds. */
  #openRoute(rules: RouteRules, lifetime: number): PassRoute {
    return {
      binding: JSON.stringify([
        this.#audience,
        this.#issuerName,
        this.#quota,
        encodeRules(rules),
        lifetime,
      ]),
      rules,
      lifetime: 1000 * lifetime,
      clockSkew: this.#clockSkew,
      intake: this.#intake,
      redeemer: this.#redeemer,
      screen: (request) => this.#screen(request),
      challenge: () => this.#writeChallenge(this.#redeemer.current(), rules, lifetime),
      redeem: (token, finish) => this.#redeem(token, rules, finish),
      trusts: (keyId) => this.#keyring.keys.some(({ id }) => toBase64url(id) === keyId),
      vary: (others) => this.#openRoute(others, lifetime),
    };
  }

  async #screen(request: Request): Promise<Response | Refusal<string> | undefined> {
    const wantsLists = isListRequest(request);
    const refused = (await this.#redeemer.prepare()) ?? (await this.#keyring.prepare(wantsLists));
    if (!wantsLists) return refused;
    return refused
      ? refuseListRequest(refused.reason)
      : answerListRequest(this.#keyring.joinLists());
  }

  #writeChallenge(
    { challenge, start }: TimeWindow,
    rules: RouteRules,
    passLifetime: number,
  ): string {
    const keyring = this.#keyring;
    const served = keyring.serve(selectFittingKeys(keyring.keys, rules, start));
    const terms = { ...this.#quota, rules, passLifetime, needsList: keyring.needsLists };
    const keyIds = served.map(({ id }) => id);
    return encodeDemand({ challenge, keyIds, windowStart: start / 1000, ...terms });
  }

  async #redeem<Verdict extends { ok: true }>(
    token: Uint8Array,
    rules: RouteRules,
    finish: Finish<Verdict>,
  ): Promise<Verdict | Refusal<UnlinkableRefusalReason>> {
    if (token.length > MAX_TOKEN_LENGTH) return refuse('too-long');
    if (token.length >= 2 && readBe16(token) !== TOKEN_TYPE) return refuse('wrong-type');
    if (token.length <= PRESENTATION_AT) return refuse('malformed');
    try {
      const refused = await this.#keyring.prepare(true);
      if (refused) return refused;
      const fitting = selectFittingKeys(this.#keyring.keys, rules, this.#redeemer.now());
      const keys = this.#keyring.serve(fitting);
      return await this.#redeemer.redeem(token, keys, this.#createProofCheck(rules, finish));
    } catch (cause) {
      return explainFailure(cause);
    }
  }

  #createProofCheck<Verdict extends { ok: true }>(
    rules: RouteRules,
    finish: Finish<Verdict>,
  ): TokenCheck<ServedKey['key'], Verdict, UnlinkableRefusalReason> {
    const verify = this.#verify;
    return {
      digestAt: DIGEST_AT,
      keyIdAt: KEY_ID_AT,
      verify: async (token, { info, list }, { challenge, start }) => {
        const demand = { challenge, windowStart: start / 1000, ...this.#quota, rules };
        const parties = { audience: this.#audience, issuerName: this.#issuerName };
        const policy = buildPolicy(demand, parties, info.schema, list);
        const presentation = token.subarray(PRESENTATION_AT);
        const checked = await this.#intake.run(presentation, () =>
          verify(presentation, info, policy),
        );
        if (typeof checked === 'string') return refuse(checked);
        if (checked.ok !== true || !checked.tag) return refuse('invalid-proof');
        if (hasExpired(info.schema, checked.attributes, start)) return refuse('invalid-proof');
        return finish(checked.attributes, toBase64url(info.id), `tag:${toBase64url(checked.tag)}`);
      },
    };
  }
}
