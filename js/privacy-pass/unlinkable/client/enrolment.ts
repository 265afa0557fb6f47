/** How a wallet comes by a credential, and by a new one when that has expired. */

import { ISSUER_ID_LENGTH, SECRET_LENGTH } from '../../../credentials/limits.js';
import { Credential, IssuerInfo, requestCredential } from '../../../credentials.js';
import { checkList } from '../../../shared/arguments.js';
import { fromBase64url, toBase64url } from '../../../shared/base64url.js';
import { viewSizedBytes } from '../../../shared/byte-arguments.js';
import { randomBytes } from '../../../shared/random.js';
import type { Bytes, OwnedBytes } from '../../../shared/types.js';
import {
  askIssuer,
  type IssuerLink,
  type ListedKey,
  type RemoteIssuer,
  remoteIssuerOf,
  type TrustedIssuer,
} from '../../common/client/remote-issuer.js';
import { untilAborted } from '../../common/client/signals.js';
import { canonicalName } from '../../common/names.js';
import { sha256 } from '../../common/wire/sha256.js';
import { type Account, type Contents, walletFailure, withContents } from '../wallets/contents.js';
import type { Wallet } from '../wallets/wallet.js';
import { CREDENTIAL, MAX_KEYS, TOKEN_TYPE } from '../wire/messages.js';
import type { Terms } from '../wire/policy.js';

/** An issuer of credentials that a client is willing to ask. */
export interface TrustedCredentialIssuer extends TrustedIssuer {
  /**
   * The `id` of each `IssuerInfo` that may be used, as bytes or in hex. An issuer that gives each
   * person another key can link them. Without a pin, the client trusts the directory.
   */
  pin?: readonly (Bytes | string)[] | undefined;
}

export interface PinnedIssuer extends RemoteIssuer {
  /** The ids of the keys that may be used, in base64url. */
  pins: string[] | undefined;
}

export interface Enrolment extends IssuerLink {
  issuer: PinnedIssuer;
  wallet: Wallet;
}

/** Fifteen attributes of the greatest length, and a signature. */
const MAX_RESPONSE_LENGTH = 20_000;

function pinOf(value: unknown, name: string): string {
  if (typeof value !== 'string') return toBase64url(viewSizedBytes(value, name, ISSUER_ID_LENGTH));
  const pairs = /^[\da-f]{64}$/i.exec(value.trim())?.[0].match(/../g);
  if (!pairs) throw new RangeError(`${name} must be 32 bytes, or 64 hex digits`);
  return toBase64url(Uint8Array.from(pairs, (pair) => Number.parseInt(pair, 16)));
}

export function pinnedIssuerOf(value: unknown, name: string): PinnedIssuer {
  const issuer = remoteIssuerOf(value, name, ['pin']);
  const { pin } = value as TrustedCredentialIssuer;
  return { ...issuer, pins: pin === undefined ? pin : checkList(pin, `${name}.pin`, 1, pinOf) };
}

const idOf = (info: Uint8Array): string => toBase64url(sha256(info));

const accountIn = ({ accounts }: Contents, { name }: PinnedIssuer): Account | undefined =>
  accounts.find(({ issuer }) => issuer === canonicalName(name));

function openAccount(contents: Contents, issuer: PinnedIssuer): Account {
  const known = accountIn(contents, issuer);
  if (known) return known;
  const secret = toBase64url(randomBytes(SECRET_LENGTH));
  const account = { issuer: canonicalName(issuer.name), secret, credentials: [] };
  contents.accounts.push(account);
  return account;
}

/** @param accepted - The ids of the keys that the origin takes, if there is an origin. */
function chooseKey(listed: ListedKey[], { pins }: PinnedIssuer, accepted?: string[]): OwnedBytes {
  if (!pins && listed.length > MAX_KEYS) {
    throw new Error(`its directory has more than ${MAX_KEYS} keys, which could tell clients apart`);
  }
  const key = listed.find(({ bytes, due }) => {
    const id = idOf(bytes);
    return due && (pins?.includes(id) ?? true) && (accepted?.includes(id) ?? true);
  });
  if (key) return key.bytes;
  const wanted = [pins && ' that is pinned', accepted && ' that the origin accepts'].filter(
    Boolean,
  );
  throw new Error(
    `its directory does not list a current key of this token type${wanted.join(' and')}`,
  );
}

/** Asks the issuer for a credential, and keeps it in the wallet. The caller destroys its copy. */
export async function enrol(enrolment: Enrolment, accepted?: string[]): Promise<Credential> {
  const { issuer, wallet } = enrolment;
  // The secret is stored before the issuer sees its holder. After a crash, or from a second tab, the
  // issuer must see the same one again.
  const stored = await withContents(wallet, (contents) => openAccount(contents, issuer).secret);
  const secret = fromBase64url(stored);
  if (secret?.length !== SECRET_LENGTH) throw walletFailure('has a damaged secret');
  let listedIds: string[] = [];
  const credential = await askIssuer(enrolment, {
    tokenType: TOKEN_TYPE,
    chooseKey(listed) {
      listedIds = listed.map(({ bytes }) => idOf(bytes));
      return chooseKey(listed, issuer, accepted);
    },
    async run(key, post) {
      const pending = await requestCredential(IssuerInfo.fromBytes(key), { secret });
      const expected = { maxLength: MAX_RESPONSE_LENGTH };
      return pending.finalize(await post(pending.request, CREDENTIAL, expected));
    },
  }).finally(() => secret.fill(0));
  const keyId = toBase64url(credential.info.id);
  await withContents(wallet, (contents) => {
    const account = accountIn(contents, issuer);
    if (account?.secret !== stored) throw walletFailure('was replaced while it got a credential');
    const others = account.credentials.filter(
      (each) => each.keyId !== keyId && listedIds.includes(each.keyId),
    );
    account.credentials = [{ keyId, bytes: toBase64url(credential.toBytes()) }, ...others];
  });
  return credential;
}

/** An expiry is a date with a `min`. */
function hasExpired({ attributes }: Credential, { bounds }: Terms): boolean {
  return Object.entries(bounds).some(
    ([name, { min }]) => typeof min === 'string' && (attributes[name] as string) < min,
  );
}

function opened(bytes: string): Credential {
  try {
    return Credential.fromBytes(fromBase64url(bytes) ?? new Uint8Array(0));
  } catch (cause) {
    throw walletFailure('has a credential that cannot be opened', cause);
  }
}

async function heldCredential(
  { issuer, wallet }: Enrolment,
  accepted: string[],
  terms: Terms,
): Promise<Credential | undefined> {
  const held = await withContents(wallet, (contents) => accountIn(contents, issuer)?.credentials);
  for (const { keyId, bytes } of held ?? []) {
    if (!accepted.includes(keyId) || issuer.pins?.includes(keyId) === false) continue;
    const credential = opened(bytes);
    if (!hasExpired(credential, terms)) return credential;
    credential.destroy();
  }
  return undefined;
}

/** For each wallet and issuer, when the call that is looking for a credential will be done. */
const searches = /* @__PURE__ */ new WeakMap<Wallet, Map<string, Promise<unknown>>>();

/**
 * A credential under one of the `accepted` keys: from the wallet, unless that has none or it has
 * expired. Calls take turns, so that many at once ask the issuer once. The caller destroys it.
 * @param terms - With plain dates.
 */
export function credentialFor(
  enrolment: Enrolment,
  accepted: string[],
  terms: Terms,
): Promise<Credential> {
  const { wallet, issuer, signal } = enrolment;
  const turns = searches.get(wallet) ?? new Map<string, Promise<unknown>>();
  const earlier = turns.get(issuer.name) ?? Promise.resolve();
  const search = untilAborted(earlier, signal).then(
    async () => (await heldCredential(enrolment, accepted, terms)) ?? enrol(enrolment, accepted),
  );
  const done = Promise.allSettled([earlier, search]).then(() => {});
  searches.set(wallet, turns.set(issuer.name, done));
  return search;
}
