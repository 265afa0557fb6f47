/** Revocation lists as they travel: one for each key, in a row. Each says how long it is. */

import { isOfKind } from '../../../credentials/brand.js';
import { ISSUER_ID_LENGTH } from '../../../credentials/limits.js';
import { HEAD_LENGTH, measureList } from '../../../credentials/revocation/encoding.js';
import { COUNT_LENGTH, HANDLE_LENGTH } from '../../../credentials/revocation/handles.js';
import { checkList } from '../../../shared/arguments.js';
import { toBase64url } from '../../../shared/base64url.js';
import { viewBytes } from '../../../shared/byte-arguments.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import { MAX_KEYS } from './messages.js';

export const LISTS_TYPE = 'application/private-token-revocations';

/** The most entries that a list may have here, where a client fetches it for every visit. */
export const MAX_LISTED = 100_000;

/** A list of which only the length has been checked. */
export interface RawList {
  /** In base64url. */
  keyId: string;
  size: number;
  bytes: Uint8Array;
}

export const refuseList = (cause: string): ZkDilithiumError =>
  new ZkDilithiumError('INVALID_REVOCATION_LIST', `the revocation list ${cause}`);

const viewWords = ({ buffer, byteOffset, length }: Uint8Array): DataView =>
  new DataView(buffer, byteOffset, length);

/** @throws `ZkDilithiumError` `INVALID_REVOCATION_LIST`, unless the bytes are up to four whole lists. */
export function splitLists(joined: Uint8Array): RawList[] {
  const lists: RawList[] = [];
  for (let rest = joined; rest.length > 0; ) {
    if (lists.length === MAX_KEYS) throw refuseList(`is one of more than ${MAX_KEYS}`);
    const size = rest.length < measureList(0) ? 0 : viewWords(rest).getUint32(HEAD_LENGTH);
    const length = measureList(size);
    if (length > rest.length) throw refuseList('is cut short, has no signature, or is no list');
    const keyId = toBase64url(rest.subarray(1, 1 + ISSUER_ID_LENGTH));
    lists.push({ keyId, size, bytes: rest.subarray(0, length) });
    rest = rest.subarray(length);
  }
  return lists;
}

/** Copies of the lists in the argument called `name`: bytes, or an array of lists and bytes. */
export function readGivenLists(value: unknown, name: string): RawList[] {
  const read = (item: unknown, at: string): RawList[] =>
    splitLists(
      isOfKind(item, 'RevocationList') ? item.toBytes() : new Uint8Array(viewBytes(item, at)),
    );
  return Array.isArray(value) ? checkList(value, name, 0, read).flat() : read(value, name);
}

/** Whether every entry of `part` is in `whole` too. If either is out of order, it may say no. */
export function hasAllEntries(whole: RawList, part: RawList): boolean {
  const [wholeWords, partWords] = [viewWords(whole.bytes), viewWords(part.bytes)];
  const readEntry = (words: DataView, index: number): bigint =>
    words.getBigUint64(HEAD_LENGTH + COUNT_LENGTH + HANDLE_LENGTH * index);
  let found = 0;
  for (let index = 0; index < whole.size && found < part.size; index++) {
    if (readEntry(wholeWords, index) === readEntry(partWords, found)) found++;
  }
  return found === part.size;
}
