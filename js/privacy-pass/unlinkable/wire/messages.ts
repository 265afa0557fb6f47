/**
 * The challenge, the token and the pass header of the unlinkable token type.
 *
 * - **Directory.** Each `token-key` is an `IssuerInfo`, and `revocation-list` beside it is the
 *   relative URL of its list.
 * - **Issuance.** The request and the response of `docs/credential-formats.md`, as
 *   `application/private-credential-request` and `-response`. A refusal may name its cause in
 *   `Private-Token-Refusal`: `enrolment.ts` lists them.
 * - **Enrolment by code.** `token-enrolment`, beside the URL for issuance, takes
 *   `Authorization: Bearer <code>`. A `GET` gives the JSON `{ id, label }`, and a `POST` is an
 *   issuance.
 * - **Challenge.** `PrivateToken` with `challenge`, `rate-limit`, `window-start` and `window-length`
 *   in seconds, `key-ids`, `policy`, and perhaps `pass-lifetime` and `revocation="1"`. `key-ids` is
 *   the ids in a row, and `policy` is the JSON `{ show, bounds, oneOf }` in UTF-8, with `oneOf` only
 *   if there is a set. Both are in base64url.
 * - **Lists.** A `GET` of the route with `Accept: application/private-token-revocations` gives each
 *   key's list, in a row. Any page may read them.
 * - **Token.** `be16(0x5A46) ‖ SHA-256(TokenChallenge) ‖ issuer id ‖ presentation`, posted as
 *   `application/private-token`.
 * - **The presentation's policy.** The nonce is that SHA-256, and the scope is the ASCII text
 *   `window <start> <length>`. The audience is the host and `issuerName` the issuer's name, each in
 *   lower case, with its port unless that is 443. `expiry.ts` adds to the rules.
 * - **Pass.** Opaque bytes, as `application/private-token-pass`. It is presented as
 *   `Authorization: PrivateToken pass="<base64url>"`.
 * - **Step.** A 401 for a pass may add `step` to its challenge. The next token is then posted with
 *   `Authorization: PrivateToken pass="…", step="…"`, and gets a pass for both policies. It must have
 *   the first token's tag, and costs no visit.
 */

import {
  ISSUER_ID_LENGTH as ID_LENGTH,
  MAX_LIMIT,
  MAX_PRESENTATION_LENGTH,
} from '../../../credentials/limits.js';
import { type WrittenRules, writeRules } from '../../../credentials/rules.js';
import type { AttributeValue, Policy, RevocationList, Schema } from '../../../credentials/types.js';
import { checkInteger } from '../../../shared/arguments.js';
import { toBase64url } from '../../../shared/base64url.js';
import { ascii, be16, concat } from '../../../shared/bytes.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import type { OwnedBytes } from '../../../shared/types.js';
import { encodeWwwAuthenticate, type Offer, readParameter } from '../../common/wire/headers.js';
import type { MediaTypes } from '../../common/wire/issuer-http.js';
import { sha256 } from '../../common/wire/sha256.js';
import { addExpiry } from './expiry.js';
import { decodeRules, encodeRules, type RouteRules, resolveRules } from './policy.js';

/** Unregistered. The letters are "ZF". */
export const TOKEN_TYPE = 0x5a46;

/** The media types of issuance are those of the ARC draft. */
export const CREDENTIAL: MediaTypes = {
  request: 'application/private-credential-request',
  response: 'application/private-credential-response',
};
export const REDEMPTION: MediaTypes = {
  request: 'application/private-token',
  response: 'application/private-token-pass',
};

/** A token is its type, the SHA-256 of its challenge, the issuer's id, and a presentation. */
export const DIGEST_AT = 2;
export const KEY_ID_AT = 34;
export const PRESENTATION_AT = 66;
export const MAX_TOKEN_LENGTH = PRESENTATION_AT + MAX_PRESENTATION_LENGTH;

/** With its header's name, a pass fits the 8 KB that nginx allows. */
export const MAX_PASS_LENGTH = 8000;

/** Each further key is one more way to tell clients apart. */
export const MAX_KEYS = 4;
/** In seconds: for a time window, and for the life of a pass. */
export const MAX_DURATION = 86_400;

/** All that a challenge says. Times are in seconds. */
export interface Demand {
  /** The encoded `TokenChallenge`. */
  challenge: Uint8Array;
  /** The ids of the issuer's keys that the origin accepts. */
  keyIds: Uint8Array[];
  windowStart: number;
  windowLength: number;
  limit: number;
  rules: RouteRules;
  /** 0 for a pass that works once. */
  passLifetime: number;
  /** Whether the proof must show that the holder is not on the issuer's list. */
  needsList: boolean;
}

export function encodeDemand(demand: Demand): string {
  const parameters = {
    'rate-limit': demand.limit,
    'window-start': demand.windowStart,
    'window-length': demand.windowLength,
    'key-ids': toBase64url(concat(...demand.keyIds)),
    policy: encodeRules(demand.rules),
    ...(demand.passLifetime > 0 && { 'pass-lifetime': demand.passLifetime }),
    ...(demand.needsList && { revocation: 1 }),
  };
  return [
    encodeWwwAuthenticate([{ challenge: demand.challenge }]),
    ...Object.entries(parameters).map(([name, value]) => `${name}="${value}"`),
  ].join(', ');
}

const blameChallenge = (what: string): ZkDilithiumError =>
  new ZkDilithiumError('INVALID_CHALLENGE', `the challenge has no well-formed ${what}`);

/** @throws `ZkDilithiumError` `INVALID_CHALLENGE`, whose message quotes nothing from the origin. */
export function decodeDemand({ challenge, entry }: Offer): Demand {
  function parseField<T>(name: string, parse: (name: string) => T): T {
    try {
      return parse(name);
    } catch {
      throw blameChallenge(name);
    }
  }
  const integer = (name: string, most: number): number =>
    parseField(name, () =>
      checkInteger(Number(/^\d+$/.exec(entry.get(name) ?? '')), name, 1, most),
    );

  const windowLength = integer('window-length', MAX_DURATION);
  const windowStart = integer('window-start', 2 ** 40);
  if (windowStart % windowLength !== 0) throw blameChallenge('window-start');
  const ids = readParameter(entry, 'key-ids');
  if (!ids || ids.length % ID_LENGTH !== 0 || ids.length > MAX_KEYS * ID_LENGTH) {
    throw blameChallenge('key-ids');
  }
  return {
    challenge,
    keyIds: Array.from({ length: ids.length / ID_LENGTH }, (_, index) =>
      ids.subarray(index * ID_LENGTH, (index + 1) * ID_LENGTH),
    ),
    windowStart,
    windowLength,
    limit: integer('rate-limit', MAX_LIMIT),
    rules: parseField('policy', (name) =>
      decodeRules(readParameter(entry, name) ?? new Uint8Array(0)),
    ),
    passLifetime: entry.has('pass-lifetime') ? integer('pass-lifetime', MAX_DURATION) : 0,
    needsList: entry.has('revocation') && integer('revocation', 1) === 1,
  };
}

/**
 * A route's rules as a presentation under one key proves them: with plain dates, and with the check of
 * the schema's expiry.
 * @param time - The start of the window, in milliseconds.
 */
export function applyRules(
  rules: RouteRules,
  schema: Schema,
  time: number,
): WrittenRules<AttributeValue> {
  return writeRules(addExpiry(resolveRules(rules, time), schema, time));
}

/** Who a token is between. Both names are in their canonical spelling. */
export interface Parties {
  audience: string;
  issuerName: string;
}

/**
 * The policy of the presentation, which the holder and the origin each work out for themselves. The
 * scope is the time window alone, and the issuer counts by its name. So no other route, challenge or
 * key brings a new quota.
 * @param schema - That of the key that the token is under.
 * @param revoked - That key's list, unless the origin has none.
 */
export function buildPolicy(
  demand: Omit<Demand, 'keyIds' | 'passLifetime' | 'needsList'>,
  { audience, issuerName }: Parties,
  schema: Schema,
  revoked: RevocationList | undefined,
): Policy {
  const { challenge, windowStart, windowLength, limit, rules } = demand;
  const scope = concat(ascii(`window ${windowStart} ${windowLength}`));
  // Only an integer or a date has passed for the end of a bound.
  const applied = applyRules(rules, schema, 1000 * windowStart) as Pick<
    Policy,
    keyof WrittenRules<never>
  >;
  return { ...applied, audience, nonce: sha256(challenge), scope, limit, issuerName, revoked };
}

export function encodeUnlinkableToken(
  challenge: Uint8Array,
  keyId: Uint8Array,
  presentation: Uint8Array,
): OwnedBytes {
  return concat(be16(TOKEN_TYPE), sha256(challenge), keyId, presentation);
}

/** The `Authorization` value that presents a pass. */
export function encodePassHeader(pass: Uint8Array): string {
  return `PrivateToken pass="${toBase64url(pass)}"`;
}
