/** Taking over the holders that an application kept in tables of its own. */

import { readHolder } from '../../../credentials/revocation/handles.js';
import type { Schema } from '../../../credentials/types.js';
import { readDays } from '../../../credentials/values.js';
import { checkBoolean, checkFields } from '../../../shared/arguments.js';
import { toBase64url } from '../../../shared/base64url.js';
import { describe } from '../../../shared/describe.js';
import type { Bytes } from '../../../shared/types.js';
import { packElements } from '../../../signer/elements.js';
import {
  addDevice,
  type Member,
  nameAccount,
  nameHandle,
  openAccount,
  readMember,
} from './accounts.js';
import { appendEntries, LEDGER } from './ledger.js';
import type { Device, Draft, RecordName, Records } from './records.js';
import { findEndOfDay, isDated } from './terms.js';

/** How many holders go to the store in one step. */
const BATCH = 250;
const LAST_DAY = '2599-12-31';
/** Below every account's `revokedAt`. */
const REVOKED_ALONE = -1;

/** A holder that was issued to before the issuer had a store. */
export interface KnownHolder {
  account: string;
  /** The string that the `attributes` hook got, or the bytes of `holderOf`. */
  holder: Bytes | string;
  /** The latest `expires` of its credentials, as `YYYY-MM-DD`. By default they never expire. */
  expires?: string | null | undefined;
  /** Puts it on the list, and leaves the account's other holders alone. */
  revoked?: boolean | undefined;
}

export interface Row extends Member {
  /** Its place among the caller's holders. */
  index: number;
  device: Device;
  handleName: RecordName<'handle'>;
  revoked: boolean;
}

/** Checks all of the caller's holders, so that a mistake in one stores none. */
export function readRows(holders: unknown, issuerName: string, schemas: readonly Schema[]): Row[] {
  if (typeof holders !== 'object' || holders === null || !(Symbol.iterator in holders)) {
    throw new TypeError(`holders must be an array or another iterable, not ${describe(holders)}`);
  }
  const [dated, undated] = [schemas.some(isDated), !schemas.every(isDated)];
  return Array.from(holders as Iterable<unknown>, (given, index) => {
    const name = `holders[${index}]`;
    const fields = checkFields(given, name, ['account', 'holder', 'expires', 'revoked']);
    const holder = toBase64url(packElements(readHolder(fields.holder, `${name}.holder`)));
    const expires = fields.expires ?? (dated ? LAST_DAY : undefined);
    if (expires !== undefined) readDays(expires, `${name}.expires`);
    const until = expires === undefined ? 0 : findEndOfDay(expires as string);
    return {
      ...readMember(fields.account, `${name}.account`, issuerName),
      index,
      device: { holder, until, undated },
      handleName: nameHandle(holder),
      revoked: checkBoolean(fields.revoked ?? false, `${name}.revoked`),
    };
  });
}

/** Gives `false`, and changes nothing, if the row's handle is taken. */
function loadRow(draft: Draft, row: Row, entries: Device[]): boolean {
  const { accountId, device, handleName } = row;
  const { holder } = device;
  // It is older than any revocation of its account, and so falls under that.
  const handle = draft.get(handleName) ?? { accountId, holder, boundAt: 0 };
  if (handle.accountId !== accountId || handle.holder !== holder) return false;
  const record = openAccount(draft, row);
  addDevice(record, { ...device });
  if (row.revoked || handle.boundAt < record.revokedAt) {
    const at = record.devices.findIndex((each) => each.holder === holder);
    const [entry] = record.devices.splice(at, 1) as [Device];
    if (entry.until > (handle.listedUntil ?? -1)) {
      entries.push(entry);
      Object.assign(handle, { boundAt: REVOKED_ALONE, listedUntil: entry.until });
    }
  }
  draft.set(handleName, handle);
  draft.set(nameAccount(accountId), record);
  return true;
}

/** Stores the rows, and gives those that it left out because their handles are taken. */
export async function loadRows(records: Records, rows: readonly Row[]): Promise<Row[]> {
  const left: Row[] = [];
  for (let at = 0; at < rows.length; at += BATCH) {
    const batch = rows.slice(at, at + BATCH);
    const names = batch.flatMap(({ accountId, handleName }) => [
      nameAccount(accountId),
      handleName,
    ]);
    const taken = await records.update([LEDGER, ...names], (draft) => {
      const entries: Device[] = [];
      const refused = batch.filter((row) => !loadRow(draft, row, entries));
      if (entries.length > 0) appendEntries(draft, entries);
      return refused;
    });
    left.push(...taken);
  }
  return left;
}
