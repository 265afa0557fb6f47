/** How a wallet comes by its credentials. This is the only part of the client that calls an issuer. */

import { IssuerInfo } from '../../../credentials/info.js';
import { ISSUER_ID_LENGTH, SECRET_LENGTH } from '../../../credentials/limits.js';
import { requestCredential } from '../../../credentials/on-wasm.js';
import type { Attributes } from '../../../credentials/types.js';
import { checkFields, checkList } from '../../../shared/arguments.js';
import { fromBase64url, toBase64url } from '../../../shared/base64url.js';
import { viewSizedBytes } from '../../../shared/byte-arguments.js';
import { randomBytes } from '../../../shared/random.js';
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
import { canonicalName } from '../../common/names.js';
import { sha256 } from '../../common/wire/sha256.js';
import {
  type Account,
  blameWallet,
  type Contents,
  checkWallet,
  findAccount,
  withContents,
} from '../wallets/contents.js';
import type { Wallet } from '../wallets/wallet.js';
import { CREDENTIAL, MAX_KEYS, TOKEN_TYPE } from '../wire/messages.js';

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
  /** Sends every request, in place of the global `fetch`. */
  fetch?: ((request: Request, init: RequestInit) => Response | Promise<Response>) | undefined;
  signal?: AbortSignal | null | undefined;
}

export interface PinnedIssuer extends RemoteIssuer {
  /** The ids of the keys that may be used, in base64url. */
  pins: string[] | undefined;
}

/** Fifteen attributes of the greatest length, and a signature. */
const MAX_RESPONSE_LENGTH = 20_000;

function checkPin(value: unknown, name: string): string {
  if (typeof value !== 'string') return toBase64url(viewSizedBytes(value, name, ISSUER_ID_LENGTH));
  const pairs = /^[\da-f]{64}$/i.exec(value.trim())?.[0].match(/../g);
  if (!pairs) throw new RangeError(`${name} must be 32 bytes, or 64 hex digits`);
  return toBase64url(Uint8Array.from(pairs, (pair) => Number.parseInt(pair, 16)));
}

export function checkPinnedIssuer(value: unknown, name: string): PinnedIssuer {
  const issuer = checkIssuer(value, name, ['pin']);
  const { pin } = value as TrustedCredentialIssuer;
  return { ...issuer, pins: pin === undefined ? pin : checkList(pin, `${name}.pin`, 1, checkPin) };
}

function openAccount(contents: Contents, issuerName: string): Account {
  const known = findAccount(contents, issuerName);
  if (known) return known;
  const secret = toBase64url(randomBytes(SECRET_LENGTH));
  const account = { issuer: canonicalName(issuerName), secret, credentials: [] };
  contents.accounts.push(account);
  return account;
}

interface Listing {
  post: Post;
  /** The ids of all keys, in the directory's order. */
  ids: string[];
  /** The keys to ask for, by their ids. There is at least one. */
  wanted: Map<string, OwnedBytes>;
}

async function listKeys(link: IssuerLink, pins: string[] | undefined): Promise<Listing> {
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
    post: makePost(link, url),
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

/**
 * Gets a credential under each key that the issuer lists and `pin` allows, in place of those that
 * the wallet has. Call it when the user signs in, or on a schedule: an issuance just before or after
 * a visit links the two by their timing. If a key fails, it stores the others' credentials, keeps
 * all that it could not replace, and then throws.
 * @returns The attributes that the issuer vouched for under its first key.
 * @throws `ZkDilithiumError` `ISSUANCE_FAILED` or `WALLET_FAILED`.
 */
export async function obtainCredential(
  issuer: string | TrustedCredentialIssuer,
  options: ObtainCredentialOptions,
): Promise<Attributes> {
  const fields = checkFields(options, 'options', ['wallet', 'fetch', 'signal']);
  const link = {
    issuer: checkPinnedIssuer(issuer, 'issuer'),
    transport: checkTransport(fields.fetch),
    signal: checkSignal(fields.signal),
  };
  const [wallet, { name, pins }] = [checkWallet(fields.wallet), link.issuer];
  // The secret is stored before the issuer sees its holder. After a crash, or from a second tab, the
  // issuer must see the same one again.
  const stored = await withContents(wallet, (contents) => openAccount(contents, name).secret);
  const listing = await askIssuer(link, 'credential', () => listKeys(link, pins));
  const secret = fromBase64url(stored);
  if (secret?.length !== SECRET_LENGTH) throw blameWallet('has a damaged secret');

  const fetched = new Map<string, string>();
  const failures: unknown[] = [];
  let vouched: Attributes | undefined;
  for (const [index, [id, key]] of [...listing.wanted].entries()) {
    const { size } = listing.wanted;
    const what = size > 1 ? `credential under key ${index + 1} of ${size}` : 'credential';
    try {
      const got = await askIssuer(link, what, () => fetchCredential(key, secret, listing.post));
      fetched.set(id, got.bytes);
      vouched ??= got.attributes;
    } catch (error) {
      failures.push(error);
    }
  }
  secret.fill(0);
  if (!vouched) throw failures[0];
  await withContents(wallet, (contents) => {
    const account = findAccount(contents, name);
    if (account?.secret !== stored) throw blameWallet('was cleared while it got a credential');
    storeCredentials(account, fetched, listing);
  });
  if (failures.length > 0) throw failures[0];
  return vouched;
}
