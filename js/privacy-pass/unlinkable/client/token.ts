/** Making one unlinkable token from what a wallet holds. It sends nothing to anybody. */

import { Credential } from '../../../credentials/on-wasm.js';
import type { ProverWorker } from '../../../credentials/worker/types.js';
import { fromBase64url, toBase64url } from '../../../shared/base64url.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import type { OwnedBytes } from '../../../shared/types.js';
import { raceAbort } from '../../common/client/signals.js';
import { canonicalName } from '../../common/names.js';
import { type Account, blameWallet, findAccount, withContents } from '../wallets/contents.js';
import type { Wallet } from '../wallets/wallet.js';
import { EXPIRES, hasExpired } from '../wire/expiry.js';
import { applyRules, buildPolicy, type Demand, encodeUnlinkableToken } from '../wire/messages.js';
import type { PinnedIssuer } from './enrolment.js';
import {
  chooseTicket,
  claimTicket,
  type Fate,
  isSameScope,
  type Scope,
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
  /** The counter that has paid for this visit. A proof of a further policy uses it again. */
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
  const { issuer, demand, audience } = order;
  const accepted = demand.keyIds.map(toBase64url);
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

/** Proves with one counter, and claims it. It gives nothing if another tab has claimed it meanwhile. */
async function tryCounter(
  order: TokenOrder,
  { secret }: Account,
  credential: Credential,
  fate: Fate,
): Promise<{ token: OwnedBytes; ticket: Ticket } | undefined> {
  const { issuer, audience, demand, wallet, prover, signal } = order;
  const { challenge, windowStart, windowLength, limit } = demand;
  const { id } = credential.info;
  const names = { origin: audience, issuer: canonicalName(issuer.name) };
  const scope: Scope = { ...names, windowStart, windowLength, limit };
  const contents = await withContents(wallet, (all) => all);
  const proving = provingByWallet.get(wallet) ?? new Set();
  const { paid } = order;
  const ticket =
    paid && isSameScope(paid.scope, scope) ? paid : chooseTicket(contents, scope, proving);
  provingByWallet.set(wallet, proving.add(ticket));
  try {
    signal?.throwIfAborted();
    const policy = buildPolicy(
      demand,
      { audience, issuerName: names.issuer },
      credential.info.schema,
    );
    const { counter } = ticket;
    const proof = await raceAbort(prover.present(credential, policy, { counter }), signal);
    const isClaimed = await withContents(wallet, (all) => {
      // The user has signed out while the proof was made.
      if (findAccount(all, issuer.name)?.secret !== secret) throw askForCredential(order, '');
      return ticket === paid || claimTicket(all, ticket, fate);
    });
    return isClaimed ? { token: encodeUnlinkableToken(challenge, id, proof), ticket } : undefined;
  } finally {
    proving.delete(ticket);
  }
}

/**
 * Makes a token. Its counter is stored, with the given `fate`, by the time that it is returned.
 * @throws `ZkDilithiumError` `CREDENTIAL_NEEDED`, `POLICY_NOT_MET`, `QUOTA_EXHAUSTED` or `WALLET_FAILED`.
 */
export async function makeToken(
  order: TokenOrder,
  account: Account,
  fate: Fate,
): Promise<{ token: OwnedBytes; ticket: Ticket }> {
  const credential = chooseCredential(account, order);
  try {
    // Each failed try means one counter less, so this ends.
    for (;;) {
      const made = await tryCounter(order, account, credential, fate);
      if (made) return made;
    }
  } finally {
    credential.destroy();
  }
}
