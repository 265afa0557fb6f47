/** The revocation list of one key. It only ever moves forward, here and in the store. */

import { RevocationList } from '../../../credentials/on-wasm.js';
import type { IssuerInfo } from '../../../credentials/types.js';
import { fromBase64url, toBase64url } from '../../../shared/base64url.js';
import { equal } from '../../../shared/bytes.js';
import { hasAllEntries, MAX_LISTED, type RawList, refuseList, splitLists } from '../wire/lists.js';
import type { Share, SharedValue } from './shared-value.js';

export interface CheckedList extends RawList {
  list: RevocationList;
}

/** How an offered list stands to the one in hand. */
type Rank = 'newer' | 'older' | 'same-second' | 'rival';

function rank(offered: CheckedList, held: CheckedList | undefined): Rank {
  if (!held || offered.list.issued > held.list.issued) return 'newer';
  if (offered.list.issued < held.list.issued) return 'older';
  // `issued` counts seconds, and within one an issuer's list can only have grown.
  if (!hasAllEntries(offered, held)) return hasAllEntries(held, offered) ? 'same-second' : 'rival';
  return offered.size > held.size || offered.list.expires > held.list.expires
    ? 'newer'
    : 'same-second';
}

export class HeldList {
  readonly #info: IssuerInfo;
  readonly #shared: SharedValue | undefined;
  #held: CheckedList | undefined;

  constructor(info: IssuerInfo, share: Share) {
    this.#info = info;
    this.#shared = share(`list:${toBase64url(info.id)}`, {
      merge: (text) => this.#merge(text),
      encode: () => this.#held && toBase64url(this.#held.bytes),
    });
  }

  /** The list in hand, which may have expired. */
  get held(): CheckedList | undefined {
    return this.#held;
  }

  /**
   * Takes a list if it is newer than the one in hand.
   * @throws `ZkDilithiumError` `INVALID_REVOCATION_LIST` if it is unsound, too long or older.
   */
  offer(raw: RawList): void {
    const [offered, held] = [this.#check(raw), this.#held];
    const issued = offered.list.issued.toISOString();
    switch (rank(offered, held)) {
      case 'older':
        throw refuseList(
          `of ${issued} is older than the one in hand, of ${held?.list.issued.toISOString()}`,
        );
      case 'rival':
        throw refuseList(`of ${issued} lacks entries of the one in hand, of the same second`);
      case 'same-second':
        return;
      case 'newer':
        this.#held = offered;
        this.#shared?.touch();
    }
  }

  /** Takes the store's list if that is newer, and gives it this one otherwise. */
  async sync(): Promise<void> {
    await this.#shared?.sync();
  }

  #check(raw: RawList): CheckedList {
    if (this.#held && equal(raw.bytes, this.#held.bytes)) return this.#held;
    if (raw.size > MAX_LISTED) throw refuseList(`has more than ${MAX_LISTED} entries`);
    return { ...raw, list: RevocationList.fromBytes(raw.bytes, this.#info) };
  }

  #merge(text: string): boolean {
    let stored: CheckedList;
    try {
      stored = this.#check(splitLists(fromBase64url(text) as Uint8Array)[0] as RawList);
    } catch {
      // What is damaged protects nothing, and the next sound list replaces it.
      return false;
    }
    // Of two rivals the store's wins, since all processes must hold the same one.
    if (['newer', 'rival'].includes(rank(stored, this.#held))) this.#held = stored;
    return this.#held === stored;
  }
}
