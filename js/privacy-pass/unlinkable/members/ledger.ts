/**
 * Writing the log of revoked holders. Origins order lists by `issued`, and among lists of one second
 * prefer the longer. So `issued` never goes back, and entries drop out only when it goes up.
 */

import { MAX_SKEW } from '../../common/skew.js';
import { type Member, nameAccount, openAccount } from './accounts.js';
import type { Device, Draft, Ledger, RecordName } from './records.js';
import { readClock } from './terms.js';

export const LEDGER: RecordName<'ledger'> = 'ledger:head';

export const nameEntry = (index: number): RecordName<'revoked'> => `revoked:${index}`;

export const openLedger = (draft: Draft): Ledger =>
  draft.get(LEDGER) ?? { revision: 0, size: 0, issued: 0, asOf: 0 };

/** Whether the lists are `age` seconds old, or were dated by a clock that was far ahead. */
export function isStale({ asOf }: Ledger, age: number): boolean {
  const elapsed = readClock() - asOf;
  return elapsed >= age || elapsed < -MAX_SKEW / 1000;
}

/** The ledger for lists of this moment, if it is stale. */
export function redate(ledger: Ledger, age: number): Ledger {
  if (!isStale(ledger, age)) return ledger;
  const now = readClock();
  return { ...ledger, issued: Math.max(ledger.issued + 1, now), asOf: now };
}

/** Adds holders to the log. `draft` has the ledger. */
export function appendEntries(draft: Draft, entries: readonly Device[]): void {
  const ledger = redate(openLedger(draft), 1);
  for (const entry of entries) draft.set(nameEntry(ledger.size++), entry);
  draft.set(LEDGER, ledger);
}

/**
 * Revokes all holders of an account, and withdraws its codes. `draft` has the ledger and the account.
 * An account with no holder is marked too, since its first may be on the way.
 * @returns How many holders it added to the log.
 */
export function revokeAccount(draft: Draft, member: Member, hasUndatedKey: boolean): number {
  const [record, ledger] = [openAccount(draft, member), openLedger(draft)];
  const revision = ledger.revision + 1;
  draft.set(LEDGER, { ...ledger, revision });
  draft.set(nameAccount(member.accountId), {
    ...record,
    revokedAt: revision,
    devices: [],
    codes: [],
  });
  // A holder may have credentials from before the store was kept, under any of the keys.
  const entries = record.devices.map((each) => ({
    ...each,
    undated: each.undated || hasUndatedKey,
  }));
  appendEntries(draft, entries);
  return entries.length;
}
