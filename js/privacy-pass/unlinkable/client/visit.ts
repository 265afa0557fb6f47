/** The client of unlinkable tokens. */

import type { Attributes } from '../../../credentials/types.js';
import type { ProverWorker } from '../../../credentials/worker/types.js';
import { checkFields, checkFunction, checkList } from '../../../shared/arguments.js';
import { toBase64url } from '../../../shared/base64url.js';
import type { OwnedBytes } from '../../../shared/types.js';
import { openExchange, type Transport, transportOf } from '../../common/client/exchange.js';
import {
  type Chosen,
  challengeFrom,
  challengeIn,
  type OnUnanswered,
  onUnansweredOf,
  serverAt,
} from '../../common/client/offers.js';
import { signalOf, throwIfAborted, untilAborted } from '../../common/client/signals.js';
import { canonicalName } from '../../common/names.js';
import { walletOf, withContents } from '../wallets/contents.js';
import type { Wallet } from '../wallets/wallet.js';
import {
  type Demand,
  decodeDemand,
  encodeUnlinkableToken,
  policyFor,
  TOKEN_TYPE,
} from '../wire/messages.js';
import { type Allowance, allowanceFor, allowancesOf, type Consent } from './consent.js';
import {
  credentialFor,
  enrol,
  type PinnedIssuer,
  pinnedIssuerOf,
  type TrustedCredentialIssuer,
} from './enrolment.js';
import { checkWindow, returnCounter, takeCounter } from './quota.js';
import { passFor, ReusablePasses } from './redemption.js';

type Prover = Pick<ProverWorker, 'present'>;

/** Options for {@link fetchWithCredential}. An unknown option is a `TypeError`. */
export interface FetchWithCredentialOptions {
  /** The only issuers that will be asked. A string is an issuer's name. */
  issuers: readonly (string | TrustedCredentialIssuer)[];
  /** Holds the credentials and the used counters. Use the same one for every call. */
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

function clientOf(fields: Record<(typeof OPTIONS)[number], unknown>): Client {
  const prover = (fields.prover ?? ON_THIS_THREAD) as Prover;
  checkFunction(prover.present, 'options.prover.present');
  return {
    tokenType: TOKEN_TYPE,
    issuers: checkList(fields.issuers, 'options.issuers', 1, pinnedIssuerOf),
    wallet: walletOf(fields.wallet),
    allowances: allowancesOf(fields.allow),
    prover,
    transport: transportOf(fields.fetch),
    onUnanswered: onUnansweredOf(fields.onUnanswered),
  };
}

/** A challenge that the application allows. */
interface Agreed extends Chosen<PinnedIssuer> {
  /** The server that was really called, whatever the challenge says. */
  audience: string;
  demand: Demand;
  /** For how many seconds both sides let a pass be used again. */
  passLifetime: number;
}

function agreeTo(chosen: Chosen<PinnedIssuer>, { allowances }: Client): Agreed {
  const [audience, demand] = [serverAt(chosen.url), decodeDemand(chosen.offer)];
  const { passLifetime } = allowanceFor(allowances, audience, demand);
  checkWindow(demand);
  return { ...chosen, audience, demand, passLifetime: Math.min(passLifetime, demand.passLifetime) };
}

async function tokenFor(
  { issuer, audience, demand }: Agreed,
  { wallet, prover, transport }: Client,
  signal: AbortSignal | null,
): Promise<OwnedBytes> {
  const { challenge, keyIds, windowStart, windowLength, limit } = demand;
  const policy = policyFor(demand, audience);
  const enrolment = { issuer, wallet, transport, signal };
  const credential = await credentialFor(enrolment, keyIds.map(toBase64url), policy);
  try {
    const { id } = credential.info;
    const pair = { origin: audience, issuer: canonicalName(issuer.name) };
    const scope = { ...pair, keyId: toBase64url(id), windowStart, windowLength, limit };
    const counter = await withContents(wallet, (contents) => takeCounter(contents, scope));
    try {
      throwIfAborted(signal);
      const proving = prover.present(credential, policy, { counter });
      return encodeUnlinkableToken(challenge, id, await untilAborted(proving, signal));
    } catch (error) {
      // If this fails too, a visit is lost, and the first error is still the one to tell.
      await withContents(wallet, (all) => returnCounter(all, scope, counter)).catch(() => {});
      throw error;
    }
  } finally {
    credential.destroy();
  }
}

/**
 * Fetches `input`. If the answer is 401 with a challenge that `allow` covers, it makes one unlinkable
 * token, trades that for a pass, and sends the request again. It asks the issuer only if the wallet
 * has no credential, or that has expired. Any other answer is returned as it is, as is the origin's
 * refusal of the token.
 * @throws `ZkDilithiumError` `POLICY_NOT_ALLOWED`, `POLICY_NOT_MET`, `QUOTA_EXHAUSTED`,
 * `INVALID_CHALLENGE`, `ISSUANCE_FAILED`, `REDEMPTION_FAILED` or `WALLET_FAILED`; and whatever `fetch`
 * throws.
 */
export async function fetchWithCredential(
  input: string | URL | Request,
  init: RequestInit | undefined,
  options: FetchWithCredentialOptions,
): Promise<Response> {
  const client = clientOf(checkFields(options, 'options', OPTIONS));
  const exchange = await openExchange(input, init, client.transport);
  const passes = ReusablePasses.of(client.wallet);

  let response = await exchange.send();
  // The second round is for when a kept pass has been refused. At most one token is made.
  for (let round = 0; ; round++) {
    const chosen = challengeIn(response, exchange, client, client.onUnanswered);
    if (!chosen) return response;
    const agreed = agreeTo(chosen, client);
    const { url, issuer, demand, passLifetime } = agreed;
    const route = JSON.stringify([
      url.origin,
      issuer.name,
      demand.terms,
      demand.passLifetime,
      passLifetime,
    ]);
    const kept = round === 0 ? passes.get(route) : undefined;
    const pass =
      kept ?? (await passFor(await tokenFor(agreed, client, exchange.signal), url, exchange));
    if (typeof pass !== 'string') return pass;
    if (!kept && passLifetime > 0) passes.set(route, pass, passLifetime);
    response = await exchange.send({ url, authorization: pass });
    if (!kept) return response;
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
  const [client, signal] = [clientOf(fields), signalOf(fields.signal)];
  return tokenFor(agreeTo(challengeFrom(url, header, client), client), client, signal);
}

/**
 * Asks an issuer for a credential now, in place of any that the wallet has under that key. Call it
 * when the user signs in: an issuance just before a visit links the two by their timing.
 * @returns The attributes that the issuer vouched for.
 * @throws `ZkDilithiumError` `ISSUANCE_FAILED` or `WALLET_FAILED`.
 */
export async function obtainCredential(
  issuer: string | TrustedCredentialIssuer,
  options: Pick<UnlinkableTokenOptions, 'wallet' | 'fetch' | 'signal'>,
): Promise<Attributes> {
  const fields = checkFields(options, 'options', ['wallet', 'fetch', 'signal']);
  const credential = await enrol({
    issuer: pinnedIssuerOf(issuer, 'issuer'),
    wallet: walletOf(fields.wallet),
    transport: transportOf(fields.fetch),
    signal: signalOf(fields.signal),
  });
  const { attributes } = credential;
  credential.destroy();
  return attributes;
}
