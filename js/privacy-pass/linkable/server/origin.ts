/** The origin: it challenges clients, and accepts each token once. */

import { checkBoolean, checkFields, checkInteger, checkList } from '../../../shared/arguments.js';
import { toBase64url } from '../../../shared/base64url.js';
import { viewBytes } from '../../../shared/byte-arguments.js';
import { readBe16 } from '../../../shared/bytes.js';
import { allowProxies, unwrap } from '../../../shared/proxies.js';
import type { Bytes, OwnedBytes, VerifyingKey } from '../../../shared/types.js';
import type { LoadableKey } from '../../../signer/key-brand.js';
import {
  guard,
  type ProtectedHandler,
  ROUTE_OPTIONS,
  type RouteOptions,
} from '../../common/server/guard.js';
import {
  COMMON_OPTIONS,
  type CommonOriginOptions,
  checkOriginOptions,
} from '../../common/server/origin-options.js';
import {
  Redeemer,
  refuse,
  type TokenCheck,
  type TrustedKey,
} from '../../common/server/redeemer.js';
import { type Ticket, Visits } from '../../common/server/visits.js';
import type { TimeWindow } from '../../common/server/windows.js';
import { encodeWwwAuthenticate, MAX_AUTHORIZATION } from '../../common/wire/headers.js';
import { checkVerifyingKey, keyId } from '../key-ids.js';
import { isInField, isSigned } from '../opening.js';
import { findToken } from '../wire/authorization.js';
import { DIGEST_AT, KEY_ID_AT, NONCE_AT, R_AT, SIGNATURE_AT, TOKEN_LENGTH } from '../wire/token.js';
import { checkTokenType } from '../wire/token-type.js';
import { createTokenGate } from './token-gate.js';

/** Options for {@link Origin}. An unknown option is a `TypeError`. */
export interface OriginOptions extends CommonOriginOptions {
  /** The issuer's keys. Challenges name the first, and tokens may be of any. */
  keys: readonly VerifyingKey[];
  /** How many spent tokens are kept in memory when there is no `store`. By default 1,000,000. */
  capacity?: number | undefined;
  /** By default 0x5A44, which is unregistered. */
  tokenType?: number | undefined;
  /**
   * A challenge is honoured for at least this many seconds, and at most twice. By default 300.
   * `clockSkew` adds to both.
   */
  maxAge?: number | undefined;
  /**
   * Whether challenges carry the key, which takes 4,154 characters. By default those of
   * {@link Origin.challenge} do, and those of {@link Origin.protect} do not. Without it, clients take
   * the directory's first key that is due.
   */
  includeKey?: boolean | undefined;
}

/** Why a token was refused. Later releases may add reasons. */
export type RefusalReason =
  /** There is no value, or it has no `PrivateToken` credentials. */
  | 'missing'
  /** The value has more than 16,384 characters. */
  | 'too-long'
  /** The syntax, the base64url, the token's length, its `r` or the argument's type is wrong. */
  | 'malformed'
  /** The token is of another type. */
  | 'wrong-type'
  /** The token's key is not one of `keys`. */
  | 'unknown-key'
  /** The challenge has expired, or is not this origin's. */
  | 'unknown-challenge'
  /** The signature does not verify. */
  | 'invalid-signature'
  /** The token has been accepted before. */
  | 'spent'
  /** The memory holds `capacity` tokens whose challenges are still honoured. */
  | 'store-full'
  /**
   * The store failed or is unsafe, or another process uses it with other settings. The token may have
   * been recorded.
   */
  | 'store-failed'
  /** The platform failed, through no fault of the token. */
  | 'internal';

/** The verdict on a token. `cause` is the error behind `store-failed`, `internal` or a wrong type. */
export type Redemption = { ok: true } | { ok: false; reason: RefusalReason; cause?: unknown };

const OPTIONS = [...COMMON_OPTIONS, 'keys', 'tokenType', 'maxAge', 'includeKey'] as const;

const checkSignature = (
  onGenuine?: (ticket: Ticket) => void,
): TokenCheck<LoadableKey, Redemption, 'malformed' | 'invalid-signature'> => ({
  digestAt: DIGEST_AT,
  keyIdAt: KEY_ID_AT,
  verify(token, key, { expiry }) {
    if (!isInField(token, R_AT, SIGNATURE_AT)) return refuse('malformed');
    if (!isSigned(key, token)) return refuse('invalid-signature');
    const id = toBase64url(token.subarray(NONCE_AT, DIGEST_AT));
    onGenuine?.({ id, expiry, redirects: 0 });
    return { ok: true, id, verdict: { ok: true } };
  },
});

/** The bytes of a token, which the caller cannot change any more, or why there are none. */
function readToken(presented: unknown, tokenType: number): Uint8Array | Redemption {
  if (presented === null || presented === undefined) return refuse('missing');
  if (typeof presented === 'string') {
    if (presented.length > MAX_AUTHORIZATION) return refuse('too-long');
    const found = findToken(presented, tokenType);
    return typeof found === 'string' ? refuse(found) : found;
  }
  try {
    const usage = 'redeem(token or Authorization value)';
    // One byte too many is enough to refuse it.
    const token = viewBytes(presented, 'token', usage).slice(0, TOKEN_LENGTH + 1);
    return token.length < 2 || readBe16(token) === tokenType ? token : refuse('wrong-type');
  } catch (cause) {
    return { ok: false, reason: 'malformed', cause };
  }
}

function checkKeys(keys: unknown, name: string): TrustedKey<LoadableKey>[] {
  return checkList(keys, name, 1, checkVerifyingKey).map((key) => ({ key, id: keyId(key) }));
}

/** Asks for linkable tokens, and accepts each once. */
export class Origin {
  readonly #tokenType: number;
  readonly #maxAge: number;
  readonly #includeKey: boolean | undefined;
  readonly #redeemer: Redeemer;
  readonly #visits: Visits<true>;
  #keys: TrustedKey<LoadableKey>[];
  /** The last `WWW-Authenticate` value that was made with the key. */
  #long: { window: TimeWindow; header: string } | undefined;

  constructor(options: OriginOptions) {
    allowProxies(this);
    const fields = checkFields(options, 'options', OPTIONS);
    const { includeKey } = fields;
    const settings = checkOriginOptions(fields, 0);
    this.#keys = checkKeys(fields.keys, 'options.keys');
    this.#maxAge = checkInteger(fields.maxAge ?? 300, 'options.maxAge', 1, 31_536_000);
    this.#includeKey =
      includeKey === undefined ? includeKey : checkBoolean(includeKey, 'options.includeKey');
    this.#tokenType = checkTokenType(fields.tokenType);
    const length = 1000 * this.#maxAge;
    this.#redeemer = new Redeemer(this.#tokenType, settings, {
      length,
      early: Math.max(length, settings.ahead),
      late: length + settings.behind,
      // The context fixes the expiry, so all who share the secret agree on it, whatever their maxAge.
      context: (start) => `zkdilithium token context ${start + 2 * length}`,
    });
    this.#visits = new Visits(settings.name, this.#redeemer);
  }

  /**
   * Resolves if the origin can serve. It rejects if the store fails or is unsafe, or if another process
   * uses it with other settings. Requests make the same checks, so this only lets a start fail early.
   */
  ready(): Promise<void> {
    return unwrap(this).#redeemer.ready();
  }

  /** Replaces the issuer's keys. Challenges and spent tokens stay as they are. */
  setKeys(keys: readonly VerifyingKey[]): void {
    const self = unwrap(this);
    self.#keys = checkKeys(keys, 'keys');
    self.#long = undefined;
  }

  /**
   * The current challenge, and the `WWW-Authenticate` value to send with status 401. A page of another
   * origin can read that header only if you list it in `Access-Control-Expose-Headers`.
   */
  async challenge(): Promise<{ challenge: OwnedBytes; header: string }> {
    const self = unwrap(this);
    const window = await self.#redeemer.loadCurrent();
    const header = self.#writeChallenge(window, self.#includeKey ?? true);
    return { challenge: window.challenge.slice(), header };
  }

  #writeChallenge(window: TimeWindow, includeKey: boolean): string {
    const offer = { challenge: window.challenge, maxAge: this.#maxAge };
    if (!includeKey) return encodeWwwAuthenticate([offer]);
    if (this.#long?.window !== window) {
      const tokenKey = this.#keys[0]?.key.toBytes();
      this.#long = { window, header: encodeWwwAuthenticate([{ ...offer, tokenKey }]) };
    }
    return this.#long.header;
  }

  /**
   * Wraps a handler of `Request` and `Response`, so that it sees only requests whose token has just
   * been spent. The others get 401 and a challenge, or 503 if the origin is at fault.
   */
  protect<Rest extends unknown[] = []>(
    handler: ProtectedHandler<{ ok: true }, Rest>,
    options: RouteOptions<RefusalReason> = {},
  ): (request: Request, ...rest: Rest) => Promise<Response> {
    const self = unwrap(this);
    const gate = createTokenGate(
      self.#visits,
      () => self.#writeChallenge(self.#redeemer.current(), self.#includeKey ?? false),
      async (token, onGenuine) =>
        (await self.#redeemer.prepare()) ?? self.#redeem(token, onGenuine),
    );
    return guard(gate, handler, checkFields(options, 'options', ROUTE_OPTIONS));
  }

  /**
   * Checks a token and spends it. It never throws. It checks one signature at most, and records the
   * token only after every other check has passed.
   * @param token - A token's bytes, or a request's `Authorization` value.
   */
  async redeem(token: Bytes | string | null | undefined): Promise<Redemption> {
    return unwrap(this).#redeem(token);
  }

  async #redeem(token: unknown, onGenuine?: (ticket: Ticket) => void): Promise<Redemption> {
    try {
      const bytes = readToken(token, this.#tokenType);
      if ('ok' in bytes) return bytes;
      if (bytes.length !== TOKEN_LENGTH) return refuse('malformed');
      return await this.#redeemer.redeem(bytes, this.#keys, checkSignature(onGenuine));
    } catch (cause) {
      return { ok: false, reason: 'internal', cause };
    }
  }
}
