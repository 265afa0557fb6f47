/**
 * The signed lists of an issuer's keys. Anyone may ask for them, so asking costs one read of the
 * ledger. The log is read, and a list signed, only when the ledger has changed.
 */

import type { CredentialIssuer, RevocationList } from '../../../credentials/types.js';
import { toBase64url } from '../../../shared/base64url.js';
import type { OwnedBytes } from '../../../shared/types.js';
import { sha256 } from '../../common/wire/sha256.js';
import { MAX_LISTED } from '../wire/lists.js';
import { isStale, LEDGER, nameEntry, openLedger, redate } from './ledger.js';
import { createQueue, type Ledger, type Records, StoreError } from './records.js';
import { isDated, isStillTaken, joinTerms, type Term } from './terms.js';

/** How many entries one read asks for. */
const BATCH = 1000;
/** A list is signed anew when it has used up this share of its life. */
const RENEWAL = 1 / 12;

export interface SignedList {
  list: RevocationList;
  bytes: OwnedBytes;
  etag: string;
}

/** Dropping entries would let revoked holders back in, so a key with too many has no list. */
export class ListFullError extends RangeError {
  constructor(size: number) {
    super(
      `the revocation list would have ${size} entries, and may have ${MAX_LISTED}. Every revocation is stored, but no list is served, so origins refuse all visits once theirs expires. Entries leave as their credentials expire, under a key whose schema has expires`,
    );
  }
}

/** The log, as far as this process has read it. */
interface Copy {
  size: number;
  asOf: number;
  /** The last entry's holder, by which a store that was emptied or restored is noticed. */
  last?: string;
  /** By holder, without those that have left every list. */
  terms: Map<string, Term>;
}

const startCopy = (): Copy => ({ size: 0, asOf: 0, terms: new Map() });
const stampLedger = ({ size, issued, asOf }: Ledger): string => `${size} ${issued} ${asOf}`;

export class Lists {
  readonly #records: Records;
  readonly #lifetime: number;
  readonly #enqueue = createQueue();
  readonly #made = new WeakMap<CredentialIssuer, [string, SignedList | ListFullError]>();
  #copy = startCopy();

  /** @param lifetime - Of a list, in seconds. */
  constructor(records: Records, lifetime: number) {
    this.#records = records;
    this.#lifetime = lifetime;
  }

  /** A key's list, with every revocation that was stored before this call. */
  async get(key: CredentialIssuer): Promise<SignedList | ListFullError> {
    const age = Math.ceil(RENEWAL * this.#lifetime);
    const recall = (ledger: Ledger): SignedList | ListFullError | undefined => {
      const [stamp, made] = this.#made.get(key) ?? [];
      return stamp === stampLedger(ledger) ? made : undefined;
    };
    const seen = openLedger(await this.#records.read([LEDGER]));
    const known = isStale(seen, age) ? undefined : recall(seen);
    // Of many requests that come at once, the first does the work and the others find it done.
    return (
      known ??
      this.#enqueue(async () => {
        const ledger = await this.#records.update([LEDGER], (draft) => {
          draft.set(LEDGER, redate(openLedger(draft), age));
          return openLedger(draft);
        });
        const made = recall(ledger) ?? (await this.#sign(key, ledger));
        this.#made.set(key, [stampLedger(ledger), made]);
        return made;
      })
    );
  }

  /** The result depends on the key and the store alone, so that all processes give the same bytes. */
  async #sign(key: CredentialIssuer, ledger: Ledger): Promise<SignedList | ListFullError> {
    const { issued, asOf } = ledger;
    const dated = isDated(key.info.schema);
    const holders: string[] = [];
    for (const [holder, term] of await this.#readLog(ledger)) {
      if (!dated || isStillTaken(term, asOf)) holders.push(holder);
    }
    if (holders.length > MAX_LISTED) return new ListFullError(holders.length);
    const list = await key.revocationList(holders, {
      issued: new Date(1000 * issued),
      expires: new Date(1000 * Math.max(asOf + this.#lifetime, issued + 1)),
    });
    const bytes = list.toBytes();
    return { list, bytes, etag: `"${toBase64url(sha256(bytes).subarray(0, 18))}"` };
  }

  /** Reads the entries that are new to this process. */
  async #readLog({ size, asOf }: Ledger): Promise<Map<string, Term>> {
    if (!(await this.#isCopyGood(size, asOf))) this.#copy = startCopy();
    const copy = this.#copy;
    const { terms } = copy;
    while (copy.size < size) {
      const length = Math.min(BATCH, size - copy.size);
      const names = Array.from({ length }, (_, at) => nameEntry(copy.size + at));
      const draft = await this.#records.read(names);
      for (const name of names) {
        const entry = draft.get(name);
        if (!entry) throw new StoreError(`the store has lost the record ${name}`);
        terms.set(entry.holder, joinTerms(entry, terms.get(entry.holder)));
        copy.last = entry.holder;
        copy.size++;
      }
    }
    copy.asOf = asOf;
    for (const [holder, term] of terms) {
      if (!term.undated && !isStillTaken(term, asOf)) terms.delete(holder);
    }
    return terms;
  }

  async #isCopyGood(size: number, asOf: number): Promise<boolean> {
    const copy = this.#copy;
    // After a clock that was ahead, entries which seemed to have expired are needed again.
    if (copy.size === 0 || size < copy.size || asOf < copy.asOf) return false;
    const name = nameEntry(copy.size - 1);
    return (await this.#records.read([name])).get(name)?.holder === copy.last;
  }
}
