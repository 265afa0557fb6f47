/** What a wallet's text holds. Bytes are in base64url, and times in seconds since 1970. */

import { checkFunction } from '../../../shared/arguments.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import type { Wallet } from './wallet.js';

const VERSION = 1;

/** What a client has from one issuer. Each issuer gets its own secret, so that two cannot compare notes. */
export interface Account {
  issuer: string;
  /** The same for every renewal and every key, since the issuer knows the account by it. */
  secret: string;
  /** At most one for each key. */
  credentials: { keyId: string; bytes: string }[];
}

/** The counters that one scope has seen. */
export interface Usage {
  origin: string;
  issuer: string;
  keyId: string;
  windowStart: number;
  windowLength: number;
  limit: number;
  /** In ascending order. */
  used: number[];
}

export interface Contents {
  version: typeof VERSION;
  accounts: Account[];
  usage: Usage[];
}

export function walletOf(value: unknown): Wallet {
  checkFunction((value as Wallet | undefined)?.update, 'options.wallet.update');
  return value as Wallet;
}

export const walletFailure = (what: string, cause?: unknown): ZkDilithiumError =>
  new ZkDilithiumError('WALLET_FAILED', `the wallet ${what}`, cause ? { cause } : undefined);

const areStrings = (...values: unknown[]): boolean => values.every((v) => typeof v === 'string');

function isWhole({ accounts, usage }: Contents): boolean {
  const isAccount = ({ issuer, secret, credentials }: Account): boolean =>
    areStrings(issuer, secret) && credentials.every(({ keyId, bytes }) => areStrings(keyId, bytes));
  const isUsage = ({ origin, issuer, keyId, used, ...scope }: Usage): boolean =>
    areStrings(origin, issuer, keyId) &&
    [scope.windowStart, scope.windowLength, scope.limit, ...used].every(Number.isInteger) &&
    used.every((counter, at) => counter > (used[at - 1] ?? -1) && counter < scope.limit);
  return accounts.every(isAccount) && usage.every(isUsage);
}

/** A text that cannot be read is never replaced: it may hold the only copy of a secret. */
function parse(text: string): Contents {
  if (text.trim() === '') return { version: VERSION, accounts: [], usage: [] };
  let contents: Contents | undefined;
  try {
    // Trimming also drops the byte order mark that an editor may have added.
    contents = JSON.parse(text.trim()) as Contents;
    if (contents.version === VERSION && isWhole(contents)) return contents;
  } catch {
    // The parser's message would quote secrets.
  }
  if (text.includes('{\0') || text.includes('\0{'))
    throw walletFailure('is in UTF-16: save it as UTF-8');
  const isLater = Number(contents?.version) > VERSION;
  throw walletFailure(isLater ? 'is from a later release' : 'is damaged, or is not a wallet');
}

/**
 * Runs `task` on the contents, and stores what it changes, in one atomic step.
 * @throws `ZkDilithiumError` `WALLET_FAILED`, or one that `task` throws.
 */
export async function withContents<T>(wallet: Wallet, task: (contents: Contents) => T): Promise<T> {
  let outcome: { result: T } | undefined;
  try {
    await wallet.update((text) => {
      const contents = parse(text);
      const before = JSON.stringify(contents);
      outcome = { result: task(contents) };
      const after = JSON.stringify(contents);
      return after === before ? text : after;
    });
  } catch (cause) {
    if (cause instanceof ZkDilithiumError) throw cause;
    throw walletFailure(`cannot be read or written: ${(cause as Error | null)?.message}`, cause);
  }
  if (!outcome) throw walletFailure('did not call the function that update was given');
  return outcome.result;
}
