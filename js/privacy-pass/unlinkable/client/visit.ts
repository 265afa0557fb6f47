/** The client of unlinkable tokens. */

import { checkFields, checkFunction, checkList } from '../../../shared/arguments.js';
import { toBase64url } from '../../../shared/base64url.js';
import type { OwnedBytes } from '../../../shared/types.js';
import {
  checkTransport,
  type Exchange,
  openExchange,
  type Transport,
} from '../../common/client/exchange.js';
import {
  type Chosen,
  checkOnUnanswered,
  findChallenge,
  formatServerName,
  type OnUnanswered,
  requireChallenge,
} from '../../common/client/offers.js';
import { checkSignal } from '../../common/client/signals.js';
import { parseOffers, readParameter } from '../../common/wire/headers.js';
import { checkWallet } from '../wallets/contents.js';
import type { Wallet } from '../wallets/wallet.js';
import { decodeDemand, TOKEN_TYPE } from '../wire/messages.js';
import { type Agreed, answerChallenge, type Step } from './admission.js';
import { type Allowance, type Consent, findAllowance, readAllowances } from './consent.js';
import { checkPinnedIssuer, type PinnedIssuer, type TrustedCredentialIssuer } from './enrolment.js';
import { checkWindow } from './quota.js';
import { makeToken, type Prover, readAccount } from './token.js';

/** Options for {@link fetchWithCredential}. An unknown option is a `TypeError`. */
export interface FetchWithCredentialOptions {
  /** The only issuers whose credentials will be used. None is contacted. A string is an issuer's name. */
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
  signal?: AbortSignal | null | undefined;
}

const OPTIONS = ['issuers', 'wallet', 'allow', 'prover', 'fetch', 'onUnanswered'] as const;

interface Client {
  tokenType: number;
  issuers: PinnedIssuer[];
  wallet: Wallet;
  allowances: Allowance[];
  prover: Prover;
  transport: Transport;
  onUnanswered: OnUnanswered | undefined;
}

const ON_THIS_THREAD: Prover = {
  present: (credential, policy, options) => credential.present(policy, options),
};

function checkClient(fields: Record<(typeof OPTIONS)[number], unknown>): Client {
  const prover = (fields.prover ?? ON_THIS_THREAD) as Prover;
  checkFunction(prover.present, 'options.prover.present');
  return {
    tokenType: TOKEN_TYPE,
    issuers: checkList(fields.issuers, 'options.issuers', 1, checkPinnedIssuer),
    wallet: checkWallet(fields.wallet),
    allowances: readAllowances(fields.allow),
    prover,
    transport: checkTransport(fields.fetch),
    onUnanswered: checkOnUnanswered(fields.onUnanswered),
  };
}

/** @throws `ZkDilithiumError` `POLICY_NOT_ALLOWED` or `INVALID_CHALLENGE`, whatever the wallet holds. */
function agree(
  { issuer, offer, url }: Chosen<PinnedIssuer>,
  { allowances, wallet, prover }: Client,
  signal: AbortSignal | null,
): Agreed {
  const [audience, demand] = [formatServerName(url), decodeDemand(offer)];
  const allowed = findAllowance(allowances, audience, demand);
  checkWindow(demand);
  const passLifetime = Math.min(allowed.passLifetime, demand.passLifetime);
  return { issuer, url, audience, demand, passLifetime, wallet, prover, signal };
}

/** The further policy that an answer to a pass asks for, if any. It needs consent as the first did. */
function findStep(response: Response, exchange: Exchange, client: Client): Step | undefined {
  const field = response.status === 401 ? response.headers.get('www-authenticate') : null;
  const step = readParameter(parseOffers(field ?? '')[0]?.entry, 'step');
  const chosen = step && findChallenge(response, exchange, client, client.onUnanswered);
  return chosen && { ...agree(chosen, client, exchange.signal), step: toBase64url(step) };
}

/**
 * Fetches `input`. If the answer is 401 with a challenge that `allow` covers, it makes an unlinkable
 * token, trades that for a pass, and sends the request again. Any other answer is returned as it is,
 * as is the origin's refusal of the token. It never contacts the issuer: {@link obtainCredential}
 * fills the wallet. It sends no cookie and no referrer, and uses no cache, unless `init` or `input`
 * asks for that.
 * @throws `ZkDilithiumError` `CREDENTIAL_NEEDED`, `POLICY_NOT_ALLOWED`, `POLICY_NOT_MET`,
 * `QUOTA_EXHAUSTED`, `INVALID_CHALLENGE`, `REDEMPTION_FAILED` or `WALLET_FAILED`; and whatever `fetch`
 * throws.
 */
export async function fetchWithCredential(
  input: string | URL | Request,
  init: RequestInit | undefined,
  options: FetchWithCredentialOptions,
): Promise<Response> {
  const client = checkClient(checkFields(options, 'options', OPTIONS));
  const exchange = await openExchange(input, init, client.transport);

  let response = await exchange.send();
  // The second round is for when a kept pass has been refused. At most one visit is paid for.
  for (let round = 0; ; round++) {
    const chosen = findChallenge(response, exchange, client, client.onUnanswered);
    if (!chosen) return response;
    const agreed = agree(chosen, client, exchange.signal);
    const answer = await answerChallenge(agreed, exchange, round === 0, (next) =>
      findStep(next, exchange, client),
    );
    if (!answer.hasReused) return answer.response;
    response = answer.response;
  }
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
  const fields = checkFields(options, 'options', [...OPTIONS, 'signal']);
  const [client, signal] = [checkClient(fields), checkSignal(fields.signal)];
  const agreed = agree(requireChallenge(url, header, client), client, signal);
  return (await makeToken(agreed, await readAccount(agreed), 'spent')).token;
}
