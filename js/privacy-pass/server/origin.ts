/** The origin: it challenges clients, and accepts each token once. */

import type { Bytes, OwnedBytes, VerifyingKey } from '../../shared/types.js';
import { bytesOf, sizedBytesOf } from '../../signer/arguments.js';
import type { LoadableKey } from '../../signer/key-brand.js';
import { keyId, verifyingKeyOf } from '../key-ids.js';
import { isInField, isSigned } from '../opening.js';
import {
  booleanOf,
  checkFunction,
  fieldsOf,
  integerOf,
  listOf,
  serverNameOf,
  tokenTypeOf,
} from '../options.js';
import { type Spend, type SpentTokenStore, spendIn, spendInMemory } from '../stores/spent.js';
import { toBase64url } from '../wire/base64url.js';
import { readBe16 } from '../wire/bytes.js';
import { encodeWwwAuthenticate, findToken, MAX_AUTHORIZATION } from '../wire/headers.js';
import { DIGEST_AT, KEY_ID_AT, NONCE_AT, R_AT, SIGNATURE_AT, TOKEN_LENGTH } from '../wire/token.js';
import { steadyClock } from './clock.js';
import { Redeemer, refuse, type TokenCheck, type TrustedKey } from './redeemer.js';
import { SECRET_LENGTH, TimeWindows } from './windows.js';

/** Options for {@link Origin}. An unknown option is a `TypeError`. */
export interface OriginOptions {
  /** The host that clients reach this origin by, with its port unless that is 443. */
  name: string;
  /** The issuer's name. */
  issuerName: string;
  /** The issuer's keys. Challenges name the first, and tokens may be of any. */
  keys: readonly VerifyingKey[];
  /** By default 0x5A44, which is unregistered. */
  tokenType?: number | undefined;
  /** A challenge is honoured for at least this many seconds, and at most twice. By default 300. */
  maxAge?: number | undefined;
  /** Whether challenges carry the key, which takes 4,154 characters. By default they do. */
  includeKey?: boolean | undefined;
  /** How many spent tokens are kept in memory when there is no `store`. By default 1,000,000. */
  capacity?: number | undefined;
  /** A record of spent tokens that outlives the process, in place of the one in memory. */
  store?: SpentTokenStore | undefined;
  /** How many milliseconds `store` has to answer. By default 2000. */
  storeTimeout?: number | undefined;
  /** 32 random bytes, the same for all origins that share `store`. It needs a `store`. */
  secret?: Bytes | undefined;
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
  /** The store threw, gave no boolean, or took too long. */
  | 'store-failed'
  /** The platform failed, through no fault of the token. */
  | 'internal';

/** The verdict on a token. `cause` is the error behind `store-failed`, `internal` or a wrong type. */
export type Redemption = { ok: true } | { ok: false; reason: RefusalReason; cause?: unknown };

const OPTIONS = [
  'name',
  'issuerName',
  'keys',
  'tokenType',
  'maxAge',
  'includeKey',
  'capacity',
  'store',
  'storeTimeout',
  'secret',
] as const;

function spendOf(options: Record<(typeof OPTIONS)[number], unknown>): Spend {
  const { store, secret, capacity, storeTimeout } = options;
  if (store !== undefined) {
    checkFunction((store as SpentTokenStore | null)?.spend, 'options.store.spend');
    if (capacity !== undefined) throw new TypeError('options.capacity does not apply to a store');
    const timeout = integerOf(storeTimeout ?? 2000, 'options.storeTimeout', 1, 60_000);
    return spendIn(store as SpentTokenStore, timeout);
  }
  if (secret !== undefined) {
    throw new TypeError(
      'options.secret needs options.store: with spent tokens in memory, a restart would make them good again',
    );
  }
  if (storeTimeout !== undefined) throw new TypeError('options.storeTimeout needs options.store');
  // A `Set` in V8 holds at most 2²⁴ entries.
  return spendInMemory(integerOf(capacity ?? 1_000_000, 'options.capacity', 1, 16_000_000));
}

const SIGNED: TokenCheck<LoadableKey, Redemption, 'malformed' | 'invalid-signature'> = {
  digestAt: DIGEST_AT,
  keyIdAt: KEY_ID_AT,
  verify(token, key) {
    if (!isInField(token, R_AT, SIGNATURE_AT)) return refuse('malformed');
    if (!isSigned(key, token)) return refuse('invalid-signature');
    const id = toBase64url(token.subarray(NONCE_AT, DIGEST_AT));
    return { ok: true, id, verdict: { ok: true } };
  },
};

/** The bytes of a token, which the caller cannot change any more, or why there are none. */
function tokenIn(presented: unknown, tokenType: number): Uint8Array | Redemption {
  if (presented === null || presented === undefined) return refuse('missing');
  if (typeof presented === 'string') {
    if (presented.length > MAX_AUTHORIZATION) return refuse('too-long');
    const found = findToken(presented, tokenType);
    return typeof found === 'string' ? refuse(found) : found;
  }
  try {
    const usage = 'redeem(token or Authorization value)';
    // One byte too many is enough to refuse it.
    const token = bytesOf(presented, 'token', usage).slice(0, TOKEN_LENGTH + 1);
    return token.length < 2 || readBe16(token) === tokenType ? token : refuse('wrong-type');
  } catch (cause) {
    return { ok: false, reason: 'malformed', cause };
  }
}

/** Asks for tokens, and accepts each once. */
export class Origin {
  readonly #tokenType: number;
  readonly #keys: TrustedKey<LoadableKey>[];
  readonly #parameters: { tokenKey: Uint8Array | undefined; maxAge: number };
  readonly #redeemer: Redeemer;

  constructor(options: OriginOptions) {
    const fields = fieldsOf(options, 'options', OPTIONS);
    const { includeKey = true, secret } = fields;
    const originInfo = [serverNameOf(fields.name, 'options.name')];
    const issuerName = serverNameOf(fields.issuerName, 'options.issuerName');
    const keys = listOf(fields.keys, 'options.keys', 1, verifyingKeyOf);
    const maxAge = integerOf(fields.maxAge ?? 300, 'options.maxAge', 1, 31_536_000);
    const tokenKey = booleanOf(includeKey, 'options.includeKey') ? keys[0]?.toBytes() : undefined;
    this.#tokenType = tokenTypeOf(fields.tokenType);
    this.#keys = keys.map((key) => ({ key, id: keyId(key) }));
    this.#parameters = { tokenKey, maxAge };
    const spend = spendOf(fields);
    const windows = new TimeWindows(
      { tokenType: this.#tokenType, issuerName, originInfo },
      1000 * maxAge,
      secret === undefined ? secret : sizedBytesOf(secret, 'options.secret', SECRET_LENGTH).slice(),
    );
    this.#redeemer = new Redeemer(steadyClock(), windows, spend);
  }

  /** The current challenge, and the `WWW-Authenticate` value to send with status 401. */
  async challenge(): Promise<{ challenge: OwnedBytes; header: string }> {
    const current = this.#redeemer.current();
    const { challenge } = current;
    current.header ??= encodeWwwAuthenticate([{ challenge, ...this.#parameters }]);
    return { challenge: challenge.slice(), header: current.header };
  }

  /**
   * Checks a token and spends it. It never throws.
   * @param token - A token's bytes, or a request's `Authorization` value.
   */
  async redeem(token: Bytes | string | null | undefined): Promise<Redemption> {
    try {
      const bytes = tokenIn(token, this.#tokenType);
      if ('ok' in bytes) return bytes;
      if (bytes.length !== TOKEN_LENGTH) return refuse('malformed');
      return await this.#redeemer.redeem(bytes, this.#keys, SIGNED);
    } catch (cause) {
      return { ok: false, reason: 'internal', cause };
    }
  }
}
