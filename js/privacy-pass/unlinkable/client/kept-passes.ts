/**
 * Passes that a later call may use. One with a lifetime stays in memory, apart for each wallet. One
 * that an outage kept from getting in is saved in the wallet, so that it outlasts a reload: the origin
 * has recorded its tag, and nothing else can bring that visit back.
 */

import { fromBase64url, toBase64url } from '../../../shared/base64url.js';
import { toUtf8 } from '../../../shared/utf8.js';
import { canonicalName } from '../../common/names.js';
import { sha256 } from '../../common/wire/sha256.js';
import { type Account, findAccount, type SavedPass, withContents } from '../wallets/contents.js';
import type { Wallet } from '../wallets/wallet.js';
import { decodeRules, encodeRules, type RouteRules } from '../wire/policy.js';
import type { Agreed } from './agreement.js';
import type { Ticket } from './quota.js';
import { hashSecret } from './secrets.js';

/** Where a pass goes next: to `url`, or first through the step in the `challenge` that `url` sent. */
interface Stop {
  url: string;
  challenge?: string;
}

export interface Pass {
  /** The header that presents it. */
  authorization: string;
  /** When the client stops using it, in milliseconds since 1970. */
  expiry: number;
  /** Whether it may be used more than once. */
  lasts: boolean;
  /** The counter that paid for it. */
  ticket: Ticket;
  /** The digest of the secret that bought it, so that clearing a wallet, in whichever tab, ends it. */
  owner: string;
  /** All that was proved for it. */
  proved: RouteRules;
  /** Whether it has had the one step that an origin lets each pass take. */
  hasStepped?: boolean;
}

export interface Kept {
  pass: Pass;
  next: Stop;
}

const byWallet = /* @__PURE__ */ new WeakMap<Wallet, Map<string, Pass>>();

const isLive = ({ expiry }: { expiry: number }): boolean => expiry > Date.now();

/** A digest of all that a pass is good for, so that a wallet holds no more than it must. */
function namePass({ issuer, demand, passLifetime }: Agreed, where: string): string {
  const terms = [encodeRules(demand.rules), demand.passLifetime, passLifetime];
  const text = JSON.stringify([canonicalName(issuer.name), where, ...terms]);
  return toBase64url(sha256(toUtf8(text) as Uint8Array));
}

function restorePass({ next, proved, name: _, ...pass }: SavedPass): Kept {
  const rules = decodeRules(fromBase64url(proved) ?? new Uint8Array(0));
  return { pass: { ...pass, proved: rules }, next };
}

function storePasses(account: Account, passes: SavedPass[]): void {
  if (passes.length > 0) account.passes = passes;
  else delete account.passes;
}

/** The kept passes that suit one request and its challenge. */
export class KeptPasses {
  readonly #agreed: Agreed;
  readonly #lasting: Map<string, Pass>;
  /** A lasting pass opens any page of its policy. A saved one takes up one request where it stopped. */
  readonly #names: { lasting: string; saved: string };

  constructor(agreed: Agreed, method: string) {
    const { wallet, url } = agreed;
    this.#agreed = agreed;
    this.#lasting = byWallet.get(wallet) ?? new Map();
    byWallet.set(wallet, this.#lasting);
    for (const [name, pass] of this.#lasting) if (!isLive(pass)) this.#lasting.delete(name);
    this.#names = {
      lasting: namePass(agreed, url.origin),
      saved: namePass(agreed, `${method} ${url.href}`),
    };
  }

  get lasting(): Pass | undefined {
    return this.#lasting.get(this.#names.lasting);
  }

  keepLasting(pass: Pass): void {
    if (pass.lasts) this.#lasting.set(this.#names.lasting, pass);
  }

  dropLasting(): void {
    this.#lasting.delete(this.#names.lasting);
  }

  /** A saved pass, which leaves the wallet so that no other tab sends it too; or else the lasting one. */
  async take(): Promise<Kept | undefined> {
    const { wallet, issuer, url } = this.#agreed;
    const { owner, saved } = await withContents(wallet, (contents) => {
      const account = findAccount(contents, issuer.name);
      if (!account) return {};
      const live = account.passes?.filter(isLive) ?? [];
      const saved = live.find(({ name }) => name === this.#names.saved);
      storePasses(
        account,
        live.filter((each) => each !== saved),
      );
      return { owner: hashSecret(account.secret), saved };
    });
    if (saved && saved.owner === owner) return restorePass(saved);
    const pass = this.lasting;
    if (pass && pass.owner === owner) return { pass, next: { url: url.href } };
    this.dropLasting();
    return undefined;
  }

  /** A wallet that fails here loses a visit at worst, and the origin's answer matters more. */
  async save({ pass, next }: Kept): Promise<void> {
    const { wallet, issuer } = this.#agreed;
    const saved = { ...pass, proved: encodeRules(pass.proved), name: this.#names.saved, next };
    await withContents(wallet, (contents) => {
      const account = findAccount(contents, issuer.name);
      if (!account || hashSecret(account.secret) !== pass.owner) return;
      storePasses(account, [...(account.passes?.filter(isLive) ?? []), saved]);
    }).catch(() => {});
  }
}
