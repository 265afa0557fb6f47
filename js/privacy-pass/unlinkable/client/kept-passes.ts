/** Passes that a later call may use. They stay in memory, apart for each wallet. */

import type { Wallet } from '../wallets/wallet.js';
import type { RouteRules } from '../wire/policy.js';
import type { Ticket } from './quota.js';

export interface Pass {
  /** The header that presents it. */
  authorization: string;
  /** When the client stops using it, in milliseconds since 1970. */
  expiry: number;
  /** The counter that paid for it. */
  ticket: Ticket;
  /** The digest of the secret that bought it, so that clearing a wallet, in whichever tab, ends it. */
  owner: string;
  /** All that was proved for it. */
  proved: RouteRules;
  /** Whether it has had the one step that an origin lets each pass take. */
  hasStepped?: boolean;
}

const byWallet = /* @__PURE__ */ new WeakMap<Wallet, Map<string, Pass>>();

/** A wallet's passes that have not expired, by a key that names all that a pass is good for. */
export function openKeptPasses(wallet: Wallet): Map<string, Pass> {
  const passes = byWallet.get(wallet) ?? new Map<string, Pass>();
  byWallet.set(wallet, passes);
  for (const [key, { expiry }] of passes) if (expiry <= Date.now()) passes.delete(key);
  return passes;
}
