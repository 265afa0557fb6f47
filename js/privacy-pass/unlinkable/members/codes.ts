/**
 * Enrolment codes, by which a wallet on another host enrols without a cookie. A code is its account's
 * id and a random part. It lives in the account's record, so it is bound in the same step as its
 * holder, and withdrawn in the same step as a revocation.
 */

import { checkFields, checkInteger } from '../../../shared/arguments.js';
import { toBase64url } from '../../../shared/base64url.js';
import { encodeText } from '../../../shared/byte-arguments.js';
import { ascii } from '../../../shared/bytes.js';
import { randomBytes } from '../../../shared/random.js';
import { sha256 } from '../../common/wire/sha256.js';
import { checkWalletUrl } from '../server/site-address.js';
import { CODE_FORM, MAX_LABEL_LENGTH } from '../wire/enrolment.js';
import { type Member, nameAccount, openAccount, type Refusal } from './accounts.js';
import type { AccountRecord, CodeRecord, Draft, Records } from './records.js';
import { DAY, readClock } from './terms.js';

/** How many codes an account has at once. A page makes one each time it is shown. */
const MAX_CODES = 16;

/** Options for `enrolmentLink`. An unknown option is a `TypeError`. */
export interface EnrolmentLinkOptions {
  /** The address of the wallet's page. It must be HTTPS, except on loopback. */
  wallet: string;
  /** What the wallet calls the account, in up to 255 UTF-8 bytes. By default the account itself. */
  label?: string | undefined;
  /** For how many seconds the link works, up to a day. By default 600. */
  lifetime?: number | undefined;
}

/** A code as it was presented. */
export interface Code {
  accountId: string;
  hash: string;
}

const hashCode = (code: string): string => toBase64url(sha256(Uint8Array.from(ascii(code))));

/** Stores a new code, and gives the link that carries it. */
export async function createLink(
  records: Records,
  issuerName: string,
  member: Member,
  options: unknown,
): Promise<string> {
  const fields = checkFields(options, 'options', ['wallet', 'label', 'lifetime']);
  const link = checkWalletUrl(fields.wallet, 'options.wallet');
  const label = (fields.label ?? member.account) as string;
  encodeText(label, 'options.label', 1, MAX_LABEL_LENGTH);
  const lifetime = checkInteger(fields.lifetime ?? 600, 'options.lifetime', 1, DAY);
  const code = member.accountId + toBase64url(randomBytes(18));
  const name = nameAccount(member.accountId);
  await records.update([name], (draft) => {
    const [record, now] = [openAccount(draft, member), readClock()];
    const kept = record.codes.filter(({ expires }) => now < expires).slice(1 - MAX_CODES);
    const codes = [...kept, { hash: hashCode(code), label, expires: now + lifetime }];
    draft.set(name, { ...record, codes });
  });
  link.hash = String(new URLSearchParams({ issuer: issuerName, code }));
  return link.href;
}

/** The code in a request's `Authorization`, if it has the form of one. */
export function readCode({ headers }: Request): Code | undefined {
  const code = /^bearer +(\S+)$/i.exec(headers.get('authorization') ?? '')?.[1] ?? '';
  if (!CODE_FORM.test(code)) return undefined;
  return { accountId: code.slice(0, code.length / 2), hash: hashCode(code) };
}

/** A code's account and entry, while it is in force. `draft` has the account. */
export function findCode(
  draft: Draft,
  { accountId, hash }: Code,
): { record: AccountRecord; entry: CodeRecord } | undefined {
  const record = draft.get(nameAccount(accountId));
  const entry = record?.codes.find((each) => each.hash === hash && readClock() < each.expires);
  return record && entry && { record, entry };
}

export function findCodeRefusal(draft: Draft, code: Code, holder: string): Refusal | undefined {
  const entry = findCode(draft, code)?.entry;
  if (!entry) return { cause: 'code-expired' };
  return (entry.holder ?? holder) === holder ? undefined : { cause: 'code-used' };
}

/** Gives a code that {@link findCodeRefusal} has let through to its holder. */
export function bindCode(draft: Draft, { accountId, hash }: Code, holder: string): void {
  const record = draft.get(nameAccount(accountId)) as AccountRecord;
  const codes = record.codes.map((each) => (each.hash === hash ? { ...each, holder } : each));
  draft.set(nameAccount(accountId), { ...record, codes });
}
