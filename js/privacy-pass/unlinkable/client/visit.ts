/** The client of unlinkable tokens. */

import type { RevocationList } from '../../../credentials/types.js';
import { checkFields } from '../../../shared/arguments.js';
import type { Bytes, OwnedBytes } from '../../../shared/types.js';
import { openExchange } from '../../common/client/exchange.js';
import { type OnUnanswered, requireChallenge } from '../../common/client/offers.js';
import { checkSignal } from '../../common/client/signals.js';
import type { Wallet } from '../wallets/wallet.js';
import { readGivenLists } from '../wire/lists.js';
import { Admission } from './admission.js';
import { agree, CLIENT_OPTIONS, checkClient } from './agreement.js';
import type { Consent } from './consent.js';
import type { TrustedCredentialIssuer } from './enrolment.js';
import { acceptLists, fetchLists } from './lists.js';
import type { Ticket } from './quota.js';
import { makeToken, type Prover, readAccount } from './token.js';

/** Options for {@link fetchWithCredential}. An unknown option is a `TypeError`. */
export interface FetchWithCredentialOptions {
  /**
   * The only issuers whose credentials will be used. None is contacted. A string is an issuer's name.
   * An origin in `allow` may name any of them.
   */
  issuers: readonly (string | TrustedCredentialIssuer)[];
  /** Holds the credentials of {@link obtainCredential}, and the used counters. Use the same one for every call. */
  wallet: Wallet;
  /** What each origin may ask, by its host, with the port unless that is 443. By default nothing. */
  allow?: Readonly<Record<string, Consent | readonly Consent[]>> | undefined;
  /** Such as `createProverWorker()`. By default proofs are made on the calling thread, and block it. */
  prover?: Prover | undefined;
  /** Sends every request, in place of the global `fetch`. */
  fetch?: ((request: Request, init: RequestInit) => Response | Promise<Response>) | undefined;
  /** Is told why, when a 401 is returned with no token sent. */
  onUnanswered?: OnUnanswered | undefined;
}

/** Options for {@link createUnlinkableToken}. An unknown option is a `TypeError`. */
export interface UnlinkableTokenOptions extends FetchWithCredentialOptions {
  /**
   * The `lists` of `origin.challenge()`, or an array with the list of each key. If the challenge asks
   * for them and they are not given, they are fetched from `url`.
   */
  lists?: Bytes | readonly (RevocationList | Bytes)[] | undefined;
  /**
   * A token that this function gave, and that was refused because the lists have changed. The new one
   * has its counter, and so uses up no further visit. The origin can link the two.
   */
  replace?: Uint8Array | undefined;
  signal?: AbortSignal | null | undefined;
}

/** The counters of the tokens that {@link createUnlinkableToken} gave, for `replace`. */
const tickets = /* @__PURE__ */ new WeakMap<object, { wallet: Wallet; ticket: Ticket }>();

/**
 * Fetches `input`. If the answer is 401 with a challenge that `allow` covers, it makes an unlinkable
 * token, trades that for a pass, and sends the request again. Any other answer is returned as it is,
 * as is the origin's refusal of the token. It never contacts the issuer: {@link obtainCredential}
 * fills the wallet. It sends no cookie and no referrer, and uses no cache, unless `init` or `input`
 * asks for that.
 *
 * - The proof's audience is the host that was called, so a site cannot spend it elsewhere by relaying
 *   a challenge. The window must be the present one by this clock, give or take 5 minutes.
 * - The revocation lists are fetched from the origin for every token, before a credential is read. If
 *   they change during the visit, it proves once more with the same counter.
 * - It uses the first credential, in the order of the issuer's directory, that the origin accepts and
 *   that has not expired.
 * - Bodies, signals and redirects are as for the linkable `fetchWithToken`, except that a call pays
 *   for at most one visit. The token's request has the caller's headers, but never cookies,
 *   `Authorization` or those about the body.
 *
 * A failure that is not the visitor's costs no visit:
 * - If the proof is never sent, as after an error, an abort or a closed page, its counter is still
 *   fresh.
 * - If the origin is `busy`, the token is sent twice more, a second or two apart.
 * - If the token gets no pass and is not `spent`, its counter is used again after all fresh ones. If
 *   the page closed meanwhile, that waits two minutes. Where the origin did record the tag, a call
 *   moves on to the next such counter, up to three.
 * - If the pass, or the proof for a stricter guard, gets 502, 503, 504 or no answer, the wallet keeps
 *   the pass and the URL. The next such call within two minutes goes on from there, after a reload
 *   too.
 *
 * No token has been sent with any error below but `REDEMPTION_FAILED`, except one that made up for an
 * outage, met a new list, or led to a stricter guard.
 * @throws `ZkDilithiumError` `CREDENTIAL_NEEDED`, `POLICY_NOT_ALLOWED`, `POLICY_NOT_MET`,
 * `QUOTA_EXHAUSTED`, `INVALID_CHALLENGE`, `REDEMPTION_FAILED`, `WALLET_FAILED`, `REVOKED`,
 * `REVOCATIONS_UNAVAILABLE`, `REVOCATIONS_EXPIRED` or `INVALID_REVOCATION_LIST`; and whatever `fetch`
 * throws.
 */
export async function fetchWithCredential(
  input: string | URL | Request,
  init: RequestInit | undefined,
  options: FetchWithCredentialOptions,
): Promise<Response> {
  const client = checkClient(checkFields(options, 'options', CLIENT_OPTIONS));
  const exchange = await openExchange(input, init, client.transport);
  return new Admission(client, exchange).run();
}

/**
 * Makes one token with the checks of {@link fetchWithCredential}, for a transport of your own or to
 * spend later in the window. It uses up one visit.
 * @param url - Where the challenge came from. The token is good only at that host.
 * @param header - The `WWW-Authenticate` value.
 */
export async function createUnlinkableToken(
  url: string | URL,
  header: string | null,
  options: UnlinkableTokenOptions,
): Promise<OwnedBytes> {
  const fields = checkFields(options, 'options', [...CLIENT_OPTIONS, 'lists', 'replace', 'signal']);
  const [client, signal] = [checkClient(fields), checkSignal(fields.signal)];
  const given =
    fields.lists === undefined ? undefined : readGivenLists(fields.lists, 'options.lists');
  const replaced = tickets.get(fields.replace as object);
  if (fields.replace !== undefined && replaced?.wallet !== client.wallet) {
    throw new TypeError(
      'options.replace must be the very array that createUnlinkableToken gave, with the same wallet',
    );
  }
  const agreed = agree(requireChallenge(url, header, client), client, signal);
  const lists = given
    ? acceptLists(agreed, given)
    : await fetchLists(agreed, await openExchange(agreed.url, { signal }, client.transport));
  const order = { ...agreed, lists, paid: replaced?.ticket };
  const { token, ticket } = await makeToken(order, await readAccount(order), 'spent');
  tickets.set(token, { wallet: client.wallet, ticket });
  return token;
}
