/** What a wallet's text holds. Bytes are in base64url, and times in seconds since 1970. */

import { checkFunction } from '../../../shared/arguments.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import { canonicalName } from '../../common/names.js';
import type { Wallet } from './wallet.js';

const VERSION = 1;

/** What a client has from one issuer. Each issuer gets its own secret, so that two cannot compare notes. */
export interface Account {
  issuer: string;
  /** The same for every renewal and every key, since the issuer knows the account by it. */
  secret: string;
  /** The secret that takes over once it has a credential, since the issuer has revoked `secret`. */
  successor?: string;
  /** The SHA-256 of the secret that `secret` took over from. */
  replaced?: string;
  /** At most one for each key, in the order of the issuer's directory. */
  credentials: { keyId: string; bytes: string }[];
  passes?: SavedPass[];
}

/** A pass that an outage kept from getting in. `client/kept-passes.ts` says what each field means. */
export interface SavedPass {
  name: string;
  authorization: string;
  /** In milliseconds. */
  expiry: number;
  lasts: boolean;
  ticket: { scope: Omit<Usage, 'used' | 'spare'>; counter: number; isSpare: boolean };
  owner: string;
  proved: string;
  next: { url: string; challenge?: string };
}

/** A used counter whose token brought no visit, as far as the wallet knows. */
export interface Spare {
  counter: number;
  /** Until this time, its token may still be under way. */
  heldUntil: number;
}

/** The counters that one scope has seen, under any of the issuer's keys. A stored `keyId` is ignored. */
export interface Usage {
  origin: string;
  issuer: string;
  windowStart: number;
  windowLength: number;
  limit: number;
  /** In ascending order. */
  used: number[];
  /** Those of `used` that may be used again, in that order. */
  spare?: Spare[];
}

export interface Contents {
  version: typeof VERSION;
  accounts: Account[];
  usage: Usage[];
}

const makeEmpty = (): Contents => ({ version: VERSION, accounts: [], usage: [] });

/** The text of a wallet that has nothing in it. */
export const encodeEmptyWallet = (): string => JSON.stringify(makeEmpty());

export const findAccount = ({ accounts }: Contents, issuerName: string): Account | undefined =>
  accounts.find(({ issuer }) => issuer === canonicalName(issuerName));

export function checkWallet(value: unknown, name = 'options.wallet'): Wallet {
  checkFunction((value as Wallet | undefined)?.update, `${name}.update`);
  return value as Wallet;
}

export const blameWallet = (what: string, cause?: unknown): ZkDilithiumError =>
  new ZkDilithiumError('WALLET_FAILED', `the wallet ${what}`, cause ? { cause } : undefined);

const areStrings = (...values: unknown[]): boolean => values.every((v) => typeof v === 'string');

function isWhole({ accounts, usage }: Contents): boolean {
  const isPass = ({ name, authorization, owner, proved, next, ticket }: SavedPass): boolean =>
    areStrings(name, authorization, owner, proved, next.url, ticket.scope.origin);
  const isAccount = ({
    issuer,
    secret,
    successor = '',
    credentials,
    passes = [],
  }: Account): boolean =>
    areStrings(issuer, secret, successor) &&
    passes.every(isPass) &&
    credentials.every(({ keyId, bytes }) => areStrings(keyId, bytes));
  const isUsage = ({ origin, issuer, used, spare = [], ...scope }: Usage): boolean =>
    areStrings(origin, issuer) &&
    [scope.windowStart, scope.windowLength, scope.limit, ...used].every(Number.isInteger) &&
    used.every((counter, at) => counter > (used[at - 1] ?? -1) && counter < scope.limit) &&
    spare.every(({ counter, heldUntil }) => used.includes(counter) && Number.isInteger(heldUntil));
  return accounts.every(isAccount) && usage.every(isUsage);
}

/** A text that cannot be read is never replaced: it may hold the only copy of a secret. */
function parse(text: string): Contents {
  if (text === '') return makeEmpty();
  let contents: Contents | undefined;
  try {
    // Trimming also drops the byte order mark that an editor may have added.
    contents = JSON.parse(text.trim()) as Contents;
    if (contents.version === VERSION && isWhole(contents)) return contents;
  } catch {
    // The parser's message would quote secrets.
  }
  if (text.includes('{\0') || text.includes('\0{'))
    throw blameWallet('is in UTF-16: save it as UTF-8');
  if (Number(contents?.version) > VERSION) throw blameWallet('is from a later release');
  const flaw = contents === undefined ? 'its text is not JSON' : 'a field is missing or wrong';
  throw blameWallet(`is damaged, or is not a wallet: ${flaw}`);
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
    throw blameWallet(`cannot be read or written: ${(cause as Error | null)?.message}`, cause);
  }
  if (!outcome) throw blameWallet('did not call the function that update was given');
  return outcome.result;
}

/**
 * Empties a wallet of any kind, as at sign-out. Its secrets go too, so an issuer will see a new
 * holder next time. No tab or process sends a token or a kept pass of it afterwards.
 * @throws `ZkDilithiumError` `WALLET_FAILED`.
 */
export async function clearWallet(wallet: Wallet): Promise<void> {
  await withContents(checkWallet(wallet, 'wallet'), (contents) => {
    Object.assign(contents, makeEmpty());
  });
}
