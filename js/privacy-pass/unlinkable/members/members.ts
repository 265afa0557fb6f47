/** An issuer's members: each operation on them, as one atomic step in the store. */

import type { CredentialIssuer } from '../../../credentials/types.js';
import { canonicalName } from '../../common/names.js';
import type { MemberStore } from '../../stores/store.js';
import { MAX_LISTED } from '../wire/lists.js';
import {
  type Application,
  bindHolder,
  findRefusal,
  type Member,
  nameAccount,
  nameHandle,
  type Refusal,
  readMember,
} from './accounts.js';
import { bindCode, type Code, createLink, findCode, findCodeRefusal } from './codes.js';
import { LEDGER, openLedger, revokeAccount } from './ledger.js';
import { ListFullError, Lists } from './lists.js';
import { loadRows, readRows } from './loading.js';
import { createQueue, type Draft, type RecordName, Records } from './records.js';
import { isDated, type Term } from './terms.js';

export interface MemberSettings {
  name: string;
  store: MemberStore;
  devices: number;
  listLifetime: number;
  getKeys(): readonly CredentialIssuer[];
}

const nameRecords = ({ accountId, holder }: Application): RecordName[] => [
  nameAccount(accountId),
  nameHandle(holder),
];

export class Members {
  readonly lists: Lists;
  readonly #settings: MemberSettings;
  readonly #issuerName: string;
  readonly #records: Records;
  /** Every revocation changes the ledger, so those of one process would only get in each other's way. */
  readonly #enqueue = createQueue();

  constructor(settings: MemberSettings) {
    this.#settings = settings;
    this.#issuerName = canonicalName(settings.name);
    this.#records = new Records(settings.store, this.#issuerName);
    this.lists = new Lists(this.#records, settings.listLifetime);
  }

  /** The member whose account is the value called `name`. */
  identify(account: unknown, name = 'account'): Member {
    return readMember(account, name, this.#issuerName);
  }

  async readRevision(): Promise<number> {
    return openLedger(await this.#records.read([LEDGER])).revision;
  }

  /** Whose a code is, while it is in force. This does not use it up. */
  async lookUp(code: Code): Promise<(Member & { label: string }) | undefined> {
    const { accountId } = code;
    const found = findCode(await this.#records.read([nameAccount(accountId)]), code);
    return found && { accountId, account: found.record.account, label: found.entry.label };
  }

  /** Why `admit` would refuse, if it were called now. It changes nothing. */
  async screen(application: Application, code?: Code): Promise<Refusal | undefined> {
    return this.#judge(await this.#records.read(nameRecords(application)), application, code);
  }

  /** Binds the holder to the account, and the code to the holder, or gives the reason not to. */
  admit(application: Application, term: Term, code?: Code): Promise<Refusal | undefined> {
    return this.#records.update(nameRecords(application), (draft) => {
      const refusal = this.#judge(draft, application, code);
      if (refusal) return refusal;
      bindHolder(draft, application, term);
      if (code) bindCode(draft, code, application.holder);
      return undefined;
    });
  }

  createLink(account: unknown, options: unknown): Promise<string> {
    return createLink(this.#records, this.#settings.name, this.identify(account), options);
  }

  async revoke(account: unknown): Promise<number> {
    const member = this.identify(account);
    const count = await this.#enqueue(() =>
      this.#records.update([LEDGER, nameAccount(member.accountId)], (draft) =>
        revokeAccount(draft, member, this.#hasUndatedKey()),
      ),
    );
    await this.#checkRoom();
    return count;
  }

  async load(holders: unknown): Promise<void> {
    const schemas = this.#settings.getKeys().map(({ info }) => info.schema);
    const rows = readRows(holders, this.#issuerName, schemas);
    const left = await loadRows(this.#records, rows);
    if (left.length > 0) {
      const first = left.slice(0, 10).map(({ index }) => `holders[${index}]`);
      const more = left.length > first.length ? ` and ${left.length - first.length} more` : '';
      throw new RangeError(
        `a holder belongs to one account, and another has ${first.join(', ')}${more}. The rest are loaded`,
      );
    }
    await this.#checkRoom();
  }

  #judge(draft: Draft, application: Application, code?: Code): Refusal | undefined {
    const rules = { devices: this.#settings.devices, hasUndatedKey: this.#hasUndatedKey() };
    return (
      (code && findCodeRefusal(draft, code, application.holder)) ??
      findRefusal(draft, application, rules)
    );
  }

  #hasUndatedKey(): boolean {
    return this.#settings.getKeys().some(({ info }) => !isDated(info.schema));
  }

  /** Throws if a key's list has grown too long to be served. */
  async #checkRoom(): Promise<void> {
    if (openLedger(await this.#records.read([LEDGER])).size <= MAX_LISTED) return;
    for (const key of this.#settings.getKeys()) {
      const made = await this.lists.get(key);
      if (made instanceof ListFullError) throw made;
    }
  }
}
