/** Making one unlinkable token from what a wallet holds. It sends nothing to anybody. */

import { Credential } from '../../../credentials/on-wasm.js';
import type { ProverWorker } from '../../../credentials/worker/types.js';
import { fromBase64url, toBase64url } from '../../../shared/base64url.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import type { OwnedBytes } from '../../../shared/types.js';
import { raceAbort } from '../../common/client/signals.js';
import { type Account, blameWallet, findAccount, withContents } from '../wallets/contents.js';
import type { Wallet } from '../wallets/wallet.js';
import { EXPIRES, hasExpired } from '../wire/expiry.js';
import { applyRules, buildPolicy, type Demand, encodeUnlinkableToken } from '../wire/messages.js';
import type { PinnedIssuer } from './enrolment.js';
import { type KeyedLists, openList } from './lists.js';
import {
  chooseTicket,
  claimTicket,
  countVisitsLeft,
  describeScope,
  type Fate,
  isSameScope,
  type Ticket,
} from './quota.js';

export type Prover = Pick<ProverWorker, 'present'>;

/** A challenge that the application allows, and the means to answer it. */
export interface TokenOrder {
  issuer: PinnedIssuer;
  /** The server that was really called, whatever the challenge says. */
  audience: string;
  demand: Demand;
  wallet: Wallet;
  prover: Prover;
  signal: AbortSignal | null;
  /** The origin's lists, if its challenge asks for them. They are fetched before the wallet is read. */
  lists?: KeyedLists | undefined;
  /** The counter that has paid for this visit. A further proof in that visit uses it again. */
  paid?: Ticket | undefined;
}

function askForCredential({ issuer }: TokenOrder, lack: string): ZkDilithiumError {
  return new ZkDilithiumError(
    'CREDENTIAL_NEEDED',
    `the wallet has no credential of ${issuer.name}${lack}. Call obtainCredential(issuer, { wallet }) at sign-in or on a schedule. A call in answer to this error tells the issuer when this visit was`,
  );
}

/** @throws `ZkDilithiumError` `CREDENTIAL_NEEDED` or `WALLET_FAILED`. */
export async function readAccount(order: TokenOrder): Promise<Account> {
  const account = await withContents(order.wallet, (all) => findAccount(all, order.issuer.name));
  if (account?.credentials.length) return account;
  throw askForCredential(order, '');
}

function openCredential(bytes: string): Credential {
  try {
    return Credential.fromBytes(fromBase64url(bytes) ?? new Uint8Array(0));
  } catch (cause) {
    throw blameWallet('has a credential that cannot be opened', cause);
  }
}

/** The name of a date that has expired, or is below its `min`. A newer credential may have a later one. */
function findEarlyDate(
  { attributes, info }: Credential,
  { demand }: TokenOrder,
): string | undefined {
  const time = 1000 * demand.windowStart;
  if (hasExpired(info.schema, attributes, time)) return EXPIRES;
  const { bounds } = applyRules(demand.rules, info.schema, time);
  return Object.entries(bounds).find(
    ([name, { min }]) => typeof min === 'string' && (attributes[name] as string) < min,
  )?.[0];
}

/**
 * The account's first credential that the origin accepts and that has not expired. The order is the
 * wallet's, which no challenge can change. The caller destroys the credential.
 */
function chooseCredential({ credentials }: Account, order: TokenOrder): Credential {
  const { issuer, demand, audience, lists } = order;
  // A key may have gone between the challenge and the lists.
  const accepted = demand.keyIds.map(toBase64url).filter((id) => lists?.has(id) ?? true);
  let attribute: string | undefined;
  for (const { keyId, bytes } of credentials) {
    if (!accepted.includes(keyId) || issuer.pins?.includes(keyId) === false) continue;
    const credential = openCredential(bytes);
    attribute = findEarlyDate(credential, order);
    if (attribute === undefined) return credential;
    credential.destroy();
  }
  if (attribute === undefined) {
    const pinned = issuer.pins ? 'pinned ' : '';
    throw askForCredential(order, ` under a ${pinned}key that ${audience} accepts`);
  }
  const error = askForCredential(order, ` whose ${attribute} is late enough for ${audience}`);
  throw Object.assign(error, { attribute });
}

/** For each wallet, the tickets with which this page or process is proving. It saves wasted proofs. */
const provingByWallet = /* @__PURE__ */ new WeakMap<Wallet, Set<Ticket>>();

/** How many more tokens the wallet can make for this origin in the challenge's window. */
export function readVisitsLeft(order: TokenOrder): Promise<number> {
  return withContents(order.wallet, (all) => countVisitsLeft(all, describeScope(order)));
}

/** A token that has cost nothing yet. It must be claimed before it leaves, or else discarded. */
export interface Draft {
  token: OwnedBytes;
  ticket: Ticket;
  /**
   * Stores its counter with this fate. It gives `false` if another tab has claimed the counter
   * meanwhile: the token must then not be sent, and a new draft takes its place.
   * @throws `ZkDilithiumError` `CREDENTIAL_NEEDED`, `INVALID_CHALLENGE` or `WALLET_FAILED`.
   */
  claim(fate: Fate): Promise<boolean>;
  /** Lets this page's other proofs have the counter. Closing the page does as well. */
  discard(): void;
}

/**
 * Proves with one counter, and stores nothing. So a page can do this while its user is still deciding.
 * @throws `ZkDilithiumError` `CREDENTIAL_NEEDED`, `POLICY_NOT_MET`, `REVOKED`, `QUOTA_EXHAUSTED`,
 * `INVALID_REVOCATION_LIST`, `REVOCATIONS_EXPIRED` or `WALLET_FAILED`.
 */
export async function draftToken(order: TokenOrder, account: Account): Promise<Draft> {
  const { issuer, audience, demand, wallet, prover, signal, paid } = order;
  const credential = chooseCredential(account, order);
  const proving = provingByWallet.get(wallet) ?? new Set();
  provingByWallet.set(wallet, proving);
  let chosen: Ticket | undefined;
  const discard = (): void => void (chosen && proving.delete(chosen));
  try {
    const [{ info }, scope] = [credential, describeScope(order)];
    const revoked = demand.needsList ? openList(order, info) : undefined;
    const contents = await withContents(wallet, (all) => all);
    const ticket =
      paid && isSameScope(paid.scope, scope) ? paid : chooseTicket(contents, scope, proving);
    chosen = ticket;
    proving.add(ticket);
    signal?.throwIfAborted();
    const policy = buildPolicy(
      demand,
      { audience, issuerName: scope.issuer },
      info.schema,
      revoked,
    );
    const { counter } = ticket;
    const proof = await raceAbort(prover.present(credential, policy, { counter }), signal);
    const claim = (fate: Fate): Promise<boolean> =>
      withContents(wallet, (all) => {
        // The user has signed out while the proof was made.
        if (findAccount(all, issuer.name)?.secret !== account.secret) {
          throw askForCredential(order, '');
        }
        return ticket === paid || claimTicket(all, ticket, fate);
      }).finally(discard);
    const token = encodeUnlinkableToken(demand.challenge, info.id, proof);
    return { token, ticket, claim, discard };
  } catch (error) {
    discard();
    throw error;
  } finally {
    credential.destroy();
  }
}

/** Makes a token. Its counter is stored, with the given `fate`, by the time that it is returned. */
export async function makeToken(
  order: TokenOrder,
  account: Account,
  fate: Fate,
): Promise<Pick<Draft, 'token' | 'ticket'>> {
  // Each failed claim means one counter less, so this ends.
  for (;;) {
    const draft = await draftToken(order, account);
    if (await draft.claim(fate)) return draft;
  }
}
