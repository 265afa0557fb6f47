/** Which holders an account has, and whether it may have one more. */

import { computeHandle, readHolder } from '../../../credentials/revocation/handles.js';
import { toBase64url } from '../../../shared/base64url.js';
import { encodeText } from '../../../shared/byte-arguments.js';
import { toUtf8 } from '../../../shared/utf8.js';
import { sha256 } from '../../common/wire/sha256.js';
import type { RefusalCause } from '../wire/enrolment.js';
import type { AccountRecord, Device, Draft, RecordName } from './records.js';
import { DAY, joinTerms, readClock, type Term } from './terms.js';

const MAX_ACCOUNT_LENGTH = 1024;
/** An account keeps its expired holders for so long, so that a clock that is ahead loses none. */
const MEMORY = 400 * DAY;

export interface Member {
  /** As the application calls it. */
  account: string;
  /** Names its record, and tells a wallet which secret to use. */
  accountId: string;
}

export interface Refusal {
  cause: RefusalCause;
  /** In how many seconds it may be worth asking again. */
  wait?: number;
}

/** A request for a credential, by someone who has been identified. */
export interface Application extends Member {
  holder: string;
  /** The ledger's revision before the application's hooks were asked. */
  revision: number;
}

export interface DeviceRules {
  devices: number;
  /** Whether one of the issuer's keys has no `expires`. */
  hasUndatedKey: boolean;
}

/** The member whose account is the argument called `name`. */
export function readMember(account: unknown, name: string, issuerName: string): Member {
  encodeText(account, name, 1, MAX_ACCOUNT_LENGTH);
  const hash = sha256(toUtf8(`zkdilithium account ${issuerName} ${account}`) as Uint8Array);
  return { account: account as string, accountId: toBase64url(hash.subarray(0, 18)) };
}

export const nameAccount = (accountId: string): RecordName<'account'> => `account:${accountId}`;

export const nameHandle = (holder: string): RecordName<'handle'> =>
  `handle:${computeHandle(readHolder(holder, 'holder')).toString(16)}`;

export function openAccount(draft: Draft, { account, accountId }: Member): AccountRecord {
  const blank = { account, revokedAt: 0, devices: [], enrolled: [], codes: [] };
  return draft.get(nameAccount(accountId)) ?? blank;
}

/** Adds a holder to an account, or lengthens its term. */
export function addDevice({ devices }: AccountRecord, device: Device): void {
  const known = devices.find(({ holder }) => holder === device.holder);
  if (known) Object.assign(known, joinTerms(known, device));
  else devices.push(device);
}

/** A time that is more than a day away came from a clock that was ahead, and would block the account. */
const listLastDay = ({ enrolled }: AccountRecord, now: number): number[] =>
  enrolled.filter((time) => Math.abs(now - time) < DAY);

/** Why a holder cannot be issued to, if there is a reason. `draft` has its handle and its account. */
export function findRefusal(
  draft: Draft,
  application: Application,
  { devices, hasUndatedKey }: DeviceRules,
): Refusal | undefined {
  const { accountId, holder, revision } = application;
  const [record, handle] = [openAccount(draft, application), draft.get(nameHandle(holder))];
  // Two secrets with one handle can be found by search, and would be two quotas on one device.
  if (handle && (handle.accountId !== accountId || handle.holder !== holder)) {
    return { cause: 'holder-taken' };
  }
  if (handle && handle.boundAt < record.revokedAt) return { cause: 'revoked' };
  // The hooks may have answered from before the expulsion, and this holder would be on no list.
  if (!handle && record.revokedAt > revision) return { cause: 'overtaken' };
  const now = readClock();
  const placed = record.devices.filter(
    ({ until, undated }) => now < until || (undated && hasUndatedKey),
  );
  if (placed.some((device) => device.holder === holder)) return undefined;
  if (placed.length >= devices) return { cause: 'device-limit' };
  const oldest = handle ? undefined : listLastDay(record, now).at(-(devices + 1));
  return oldest === undefined ? undefined : { cause: 'enrolment-limit', wait: oldest + DAY - now };
}

/** Notes a credential for a holder that {@link findRefusal} has let through. */
export function bindHolder(draft: Draft, application: Application, term: Term): void {
  const { accountId, holder } = application;
  const [record, handleName, now] = [
    openAccount(draft, application),
    nameHandle(holder),
    readClock(),
  ];
  if (!draft.get(handleName)) {
    draft.set(handleName, { accountId, holder, boundAt: record.revokedAt });
    record.enrolled = [...listLastDay(record, now), now];
  }
  record.devices = record.devices.filter(({ until, undated }) => undated || now < until + MEMORY);
  addDevice(record, { holder, ...term });
  draft.set(nameAccount(accountId), record);
}
