/**
 * The client's revocation lists. They come from the origin, so the issuer hears of no visit. All keys'
 * lists are fetched and measured before the wallet is read, so neither step says what it holds.
 */

import { RevocationList } from '../../../credentials/on-wasm.js';
import { measureList } from '../../../credentials/revocation/encoding.js';
import type { IssuerInfo } from '../../../credentials/types.js';
import { toBase64url } from '../../../shared/base64url.js';
import { equal } from '../../../shared/bytes.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import type { Exchange } from '../../common/client/exchange.js';
import { cleanText, readContent } from '../../common/wire/answers.js';
import type { Wallet } from '../wallets/wallet.js';
import { hasAllEntries, LISTS_TYPE, type RawList, refuseList, splitLists } from '../wire/lists.js';
import { type Demand, MAX_KEYS } from '../wire/messages.js';
import { explainAnswer } from './causes.js';

/** By the ids of their keys, in base64url. Their signatures are yet to be checked. */
export type KeyedLists = ReadonlyMap<string, RawList>;

/** The part of an agreed challenge that decides which lists are answered. */
interface ListTerms {
  url: URL;
  audience: string;
  demand: Demand;
  maxRevoked: number;
}

function refuseLength({ audience, maxRevoked }: ListTerms, size: string): ZkDilithiumError {
  return new ZkDilithiumError(
    'POLICY_NOT_ALLOWED',
    `options.allow['${audience}'] has maxRevoked ${maxRevoked}, and it sent a revocation list of ${size} entries`,
  );
}

/**
 * The lists by key, if the challenge asks for any and consent covers them.
 * @throws `ZkDilithiumError` `POLICY_NOT_ALLOWED` or `INVALID_REVOCATION_LIST`.
 */
export function acceptLists(terms: ListTerms, lists: readonly RawList[]): KeyedLists | undefined {
  const { audience, demand, maxRevoked } = terms;
  if (!demand.needsList) return undefined;
  const tooLong = lists.find(({ size }) => size > maxRevoked);
  if (tooLong) throw refuseLength(terms, String(tooLong.size));
  const keyed = new Map(lists.map((list) => [list.keyId, list]));
  if (demand.keyIds.some((id) => keyed.has(toBase64url(id)))) return keyed;
  throw refuseList(`is missing for every key that ${audience} accepts`);
}

/**
 * Gets the lists from the URL that sent the challenge, if that asks for any. With no call of
 * `fetchWithCredential` under way, the exchange is `await openExchange(url, { signal }, transport)`.
 * @throws `ZkDilithiumError` `REVOCATIONS_UNAVAILABLE`, or as {@link acceptLists}; and whatever
 * `fetch` throws.
 */
export async function fetchLists(
  terms: ListTerms,
  exchange: Exchange,
): Promise<KeyedLists | undefined> {
  if (!terms.demand.needsList) return undefined;
  const response = await exchange.get(terms.url, LISTS_TYPE);
  const expected = { maxLength: MAX_KEYS * measureList(terms.maxRevoked), mediaType: LISTS_TYPE };
  const joined = await readContent(response, expected).catch((cause: Error) => {
    exchange.signal?.throwIfAborted();
    if (cause instanceof RangeError) throw refuseLength(terms, 'more');
    const advice = explainAnswer(response, { method: 'GET', name: 'request', answer: LISTS_TYPE });
    const message = `no revocation lists from ${terms.audience}: ${cleanText(cause.message)}${advice}`;
    throw new ZkDilithiumError('REVOCATIONS_UNAVAILABLE', message, { cause });
  });
  return acceptLists(terms, splitLists(joined));
}

/** Whether two answers have the same entries for each key. Signing them anew disturbs no proof. */
export function areSameLists(a: KeyedLists, b: KeyedLists): boolean {
  function isInB(list: RawList): boolean {
    const other = b.get(list.keyId);
    return other?.size === list.size && hasAllEntries(other, list);
  }
  return a.size === b.size && [...a.values()].every(isInB);
}

/**
 * The list that each wallet last checked for each origin. Origins do not share one: by the time that
 * an answer takes, one could tell that its visitor has been at another.
 */
const checkedByWallet = /* @__PURE__ */ new WeakMap<
  Wallet,
  Map<string, RawList & { list: RevocationList }>
>();

/**
 * The list of one key, with its signature checked.
 * @throws `ZkDilithiumError` `INVALID_REVOCATION_LIST`.
 */
export function openList(
  { wallet, audience, lists }: { wallet: Wallet; audience: string; lists?: KeyedLists | undefined },
  info: IssuerInfo,
): RevocationList {
  const raw = lists?.get(toBase64url(info.id));
  if (!raw) throw refuseList(`is missing for a key that ${audience} accepts`);
  const checked = checkedByWallet.get(wallet) ?? new Map();
  const last = checked.get(audience);
  if (last && equal(last.bytes, raw.bytes)) return last.list;
  const list = RevocationList.fromBytes(raw.bytes, info);
  checkedByWallet.set(wallet, checked.set(audience, { ...raw, list }));
  return list;
}
