/** A client's settings, and the challenges that they let it answer. Nothing here reads the wallet. */

import { checkFunction, checkList } from '../../../shared/arguments.js';
import { checkTransport, type Transport } from '../../common/client/exchange.js';
import {
  type Chosen,
  checkOnUnanswered,
  formatServerName,
  type OnUnanswered,
} from '../../common/client/offers.js';
import { checkWallet } from '../wallets/contents.js';
import type { Wallet } from '../wallets/wallet.js';
import { decodeDemand, TOKEN_TYPE } from '../wire/messages.js';
import type { RouteRules } from '../wire/policy.js';
import { type Allowance, findAllowance, readAllowances } from './consent.js';
import { checkPinnedIssuer, type PinnedIssuer } from './enrolment.js';
import { checkWindow } from './quota.js';
import type { Prover, TokenOrder } from './token.js';

export const CLIENT_OPTIONS = [
  'issuers',
  'wallet',
  'allow',
  'prover',
  'fetch',
  'onUnanswered',
] as const;

export interface Client {
  tokenType: number;
  issuers: PinnedIssuer[];
  wallet: Wallet;
  allowances: Allowance[];
  prover: Prover;
  transport: Transport;
  onUnanswered: OnUnanswered | undefined;
}

/** A challenge that the application allows, at the URL that sent it. */
export interface Agreed extends TokenOrder {
  url: URL;
  /** For how many seconds both sides let a pass be used again. */
  passLifetime: number;
  maxRevoked: number;
  /** All that the visit has proved, once this challenge is answered. */
  proved: RouteRules;
}

const ON_THIS_THREAD: Prover = {
  present: (credential, policy, options) => credential.present(policy, options),
};

export function checkClient(
  fields: Partial<Record<(typeof CLIENT_OPTIONS)[number], unknown>>,
): Client {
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

/**
 * Holds a challenge against consent. `requireChallenge(url, header, client)` finds one in a header.
 * @param earlier - What this visit has proved already.
 * @throws `ZkDilithiumError` `POLICY_NOT_ALLOWED` or `INVALID_CHALLENGE`, whatever the wallet holds.
 */
export function agree(
  { issuer, offer, url }: Chosen<PinnedIssuer>,
  { allowances, wallet, prover }: Client,
  signal: AbortSignal | null,
  earlier?: RouteRules,
): Agreed {
  const [audience, demand] = [formatServerName(url), decodeDemand(offer)];
  const { allowed, rules: proved } = findAllowance(allowances, audience, demand, earlier);
  checkWindow(demand);
  const passLifetime = Math.min(allowed.passLifetime, demand.passLifetime);
  const terms = { passLifetime, maxRevoked: allowed.maxRevoked, proved };
  return { issuer, url, audience, demand, ...terms, wallet, prover, signal };
}
