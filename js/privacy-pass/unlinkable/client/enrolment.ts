/** How a wallet comes by its credentials. This is the only part of the client that calls an issuer. */

import { IssuerInfo } from '../../../credentials/info.js';
import { SECRET_LENGTH } from '../../../credentials/limits.js';
import { requestCredential } from '../../../credentials/on-wasm.js';
import type { Attributes } from '../../../credentials/types.js';
import { checkFields, checkString } from '../../../shared/arguments.js';
import { fromBase64url, toBase64url } from '../../../shared/base64url.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import type { Bytes, OwnedBytes } from '../../../shared/types.js';
import { checkTransport } from '../../common/client/exchange.js';
import { requestCacheMode } from '../../common/client/privacy.js';
import {
  askIssuer,
  checkIssuer,
  type IssuerLink,
  makePost,
  type Post,
  type RemoteIssuer,
  readDirectory,
  type TrustedIssuer,
} from '../../common/client/remote-issuer.js';
import { checkSignal } from '../../common/client/signals.js';
import { sha256 } from '../../common/wire/sha256.js';
import { type Account, blameWallet, checkWallet, withContents } from '../wallets/contents.js';
import type { Wallet } from '../wallets/wallet.js';
import type { ConfirmedAccount } from '../wire/enrolment.js';
import { CREDENTIAL, MAX_KEYS, TOKEN_TYPE } from '../wire/messages.js';
import { readPins } from '../wire/pins.js';
import { askAsMember, attachCode, fetchAccount, locateEnrolment } from './enrolment-codes.js';
import { adoptSecret, openSecret, openSuccessor } from './secrets.js';

/** An issuer of credentials that a client trusts. */
export interface TrustedCredentialIssuer extends TrustedIssuer {
  /**
   * The `id` of each `IssuerInfo` that may be used, as bytes or in hex. An issuer that gives each
   * person another key can link them. Without a pin, the client trusts the directory.
   */
  pin?: readonly (Bytes | string)[] | undefined;
}

/** Options for {@link obtainCredential}. An unknown option is a `TypeError`. */
export interface ObtainCredentialOptions {
  /** Keeps the secret and the credentials. */
  wallet: Wallet;
  /** The code of an enrolment link. It says who is asking, and no cookie is sent. */
  code?: string | undefined;
  /** Sends every request, in place of the global `fetch`. */
  fetch?: ((request: Request, init: RequestInit) => Response | Promise<Response>) | undefined;
  signal?: AbortSignal | null | undefined;
}

/** Options for {@link confirmAccount}. An unknown option is a `TypeError`. */
export interface ConfirmAccountOptions extends Pick<ObtainCredentialOptions, 'fetch' | 'signal'> {
  /** The code of an enrolment link. */
  code: string;
}

export interface PinnedIssuer extends RemoteIssuer {
  /** The ids of the keys that may be used, in base64url. */
  pins: string[] | undefined;
}

/** Fifteen attributes of the greatest length, and a signature. */
const MAX_RESPONSE_LENGTH = 20_000;

/** A successor that an earlier call left in the wallet may have been revoked too. */
const MAX_SUCCESSORS = 2;

export function checkPinnedIssuer(value: unknown, name: string): PinnedIssuer {
  const issuer = checkIssuer(value, name, ['pin']);
  const { pin } = value as TrustedCredentialIssuer;
  return { ...issuer, pins: readPins(pin, `${name}.pin`) };
}

interface Listing {
  post: Post;
  /** The ids of all keys, in the directory's order. */
  ids: string[];
  /** The keys to ask for, by their ids. There is at least one. */
  wanted: Map<string, OwnedBytes>;
}

async function listKeys(
  link: IssuerLink,
  pins: string[] | undefined,
  hasCode: boolean,
): Promise<Listing> {
  // A cached directory could lack a key, and no visit would come back for it.
  const { url, keys } = await readDirectory(link, TOKEN_TYPE, requestCacheMode('no-store'));
  if (!pins && keys.length > MAX_KEYS) {
    throw new Error(`its directory has more than ${MAX_KEYS} keys, which could tell clients apart`);
  }
  const listed = keys.map((key) => ({ ...key, id: toBase64url(sha256(key.bytes)) }));
  const usable = listed.filter(({ id, due }) => due && (pins?.includes(id) ?? true));
  if (usable.length === 0) {
    const pinned = pins ? ' that is pinned' : '';
    throw new Error(`its directory does not list a current key of this token type${pinned}`);
  }
  return {
    post: makePost(link, hasCode ? locateEnrolment(url) : url),
    ids: listed.map(({ id }) => id),
    wanted: new Map(usable.map(({ id, bytes }) => [id, bytes])),
  };
}

/** Gets the credential under one key, encoded for the wallet. */
async function fetchCredential(
  key: OwnedBytes,
  secret: Uint8Array,
  post: Post,
): Promise<{ bytes: string; attributes: Attributes }> {
  const pending = await requestCredential(IssuerInfo.fromBytes(key), { secret });
  const response = await post(pending.request, CREDENTIAL, { maxLength: MAX_RESPONSE_LENGTH });
  const credential = await pending.finalize(response);
  const fetched = { bytes: toBase64url(credential.toBytes()), attributes: credential.attributes };
  credential.destroy();
  return fetched;
}

/**
 * Puts new credentials in place of those under the same keys. Visits prefer the earlier ones, so all
 * are in the directory's order, which is the same for every client.
 * @param fetched - By the ids of their keys.
 */
function storeCredentials(account: Account, fetched: Map<string, string>, listing: Listing): void {
  const held = account.credentials.map(({ keyId, bytes }) => [keyId, bytes] as const);
  const all = new Map([...held, ...fetched]);
  // A credential under a key that has left the directory goes only once it has all its successors.
  const unlisted = fetched.size < listing.wanted.size ? all.keys() : [];
  account.credentials = [...new Set([...listing.ids, ...unlisted])].flatMap((keyId) => {
    const bytes = all.get(keyId);
    return bytes === undefined ? [] : [{ keyId, bytes }];
  });
}

/** What came of asking under each key for one secret. */
interface Round {
  /** By the ids of their keys. */
  fetched: Map<string, string>;
  /** The attributes of the first of those. */
  vouched?: Attributes;
  failures: unknown[];
}

const isRevocation = (error: unknown): boolean =>
  error instanceof ZkDilithiumError && error.code === 'REVOKED';

async function fetchCredentials(
  link: IssuerLink,
  { wanted, post }: Listing,
  stored: string,
): Promise<Round> {
  const secret = fromBase64url(stored);
  if (secret?.length !== SECRET_LENGTH) throw blameWallet('has a damaged secret');
  const round: Round = { fetched: new Map(), failures: [] };
  for (const [index, [id, key]] of [...wanted].entries()) {
    const { size } = wanted;
    const what = size > 1 ? `credential under key ${index + 1} of ${size}` : 'credential';
    try {
      const got = await askAsMember(link, what, () => fetchCredential(key, secret, post));
      round.fetched.set(id, got.bytes);
      round.vouched ??= got.attributes;
    } catch (error) {
      round.failures.push(error);
      if (isRevocation(error)) break;
    }
  }
  secret.fill(0);
  return round;
}

function checkLink(
  issuer: unknown,
  fields: Record<'code' | 'fetch' | 'signal', unknown>,
): IssuerLink & { issuer: PinnedIssuer } {
  const pinned = checkPinnedIssuer(issuer, 'issuer');
  return {
    issuer: fields.code === undefined ? pinned : attachCode(pinned, fields.code),
    transport: checkTransport(fields.fetch),
    signal: checkSignal(fields.signal),
  };
}

/**
 * Asks the issuer whose an enrolment code is, without using it up. Show that before enrolling, since
 * anyone can send a member a link to an account of their own.
 * @throws `ZkDilithiumError` `CODE_EXPIRED` or `ISSUANCE_FAILED`.
 */
export async function confirmAccount(
  issuer: string | TrustedCredentialIssuer,
  options: ConfirmAccountOptions,
): Promise<ConfirmedAccount> {
  const fields = checkFields(options, 'options', ['code', 'fetch', 'signal']);
  checkString(fields.code, 'options.code');
  const link = checkLink(issuer, fields);
  return askAsMember(link, 'account', async () => {
    const { url } = await readDirectory(link, TOKEN_TYPE, requestCacheMode('no-store'));
    return fetchAccount(link, url);
  });
}

/**
 * Gets a credential under each key that the issuer lists and `pin` allows, in place of those that the
 * wallet has. Call it when the user signs in, or on a schedule: an issuance just before or after a
 * visit links the two by their timing. If a key fails, it stores the others' credentials, keeps all
 * that it could not replace, and then throws. If the issuer has revoked the wallet's holder, it enrols
 * with a new secret, and drops the old one once the new one has a credential. It reads the directory
 * past any cache.
 * @returns The attributes that the issuer vouched for under its first key.
 * @throws `ZkDilithiumError` `DEVICE_LIMIT`, `ENROLMENT_LIMIT`, `HOLDER_TAKEN`, `CODE_EXPIRED`,
 * `CODE_USED`, `REVOKED`, `ISSUANCE_FAILED` or `WALLET_FAILED`.
 */
export async function obtainCredential(
  issuer: string | TrustedCredentialIssuer,
  options: ObtainCredentialOptions,
): Promise<Attributes> {
  const fields = checkFields(options, 'options', ['wallet', 'code', 'fetch', 'signal']);
  const link = checkLink(issuer, fields);
  const [wallet, { name, pins }] = [checkWallet(fields.wallet), link.issuer];
  let secret = await withContents(wallet, (contents) => openSecret(contents, name));
  const hasCode = fields.code !== undefined;
  const listing = await askIssuer(link, 'credential', () => listKeys(link, pins, hasCode));
  let round = await fetchCredentials(link, listing, secret);
  for (let tries = 0; round.failures.some(isRevocation) && tries < MAX_SUCCESSORS; tries++) {
    secret = await withContents(wallet, (contents) => openSuccessor(contents, name, secret));
    round = await fetchCredentials(link, listing, secret);
  }
  const { fetched, vouched, failures } = round;
  if (!vouched) throw failures[0];
  await withContents(wallet, (contents) => {
    storeCredentials(adoptSecret(contents, name, secret), fetched, listing);
  });
  if (failures.length > 0) throw failures[0];
  return vouched;
}
