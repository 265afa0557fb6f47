/**
 * What an issuer keeps in its store, and how it changes that atomically. Each record is JSON with a
 * `version`. Times are in seconds since 1970.
 */

import { awaitStore } from '../../stores/spent.js';
import type { MemberStore, RecordChange } from '../../stores/store.js';
import type { Term } from './terms.js';

const VERSION = 1;
/** How many milliseconds the store has for one step. */
const TIMEOUT = 10_000;
/** A try fails only because another process's went through, so only a faulty store needs so many. */
const MAX_TRIES = 1000;

/** A holder in base64url, with how long its credentials last. */
export interface Device extends Term {
  holder: string;
}

export interface CodeRecord {
  /** The code's SHA-256, so that whoever reads the store cannot enrol with it. */
  hash: string;
  label: string;
  expires: number;
  /** The first holder that was issued to. */
  holder?: string;
}

export interface AccountRecord {
  account: string;
  /** The ledger's `revision` after this account was last revoked, or 0. */
  revokedAt: number;
  /** The holders that are not revoked. */
  devices: Device[];
  /** When the last day's new holders were enrolled. */
  enrolled: number[];
  codes: CodeRecord[];
}

/** Whose a handle is. It stays for ever. */
export interface HandleRecord {
  accountId: string;
  holder: string;
  /** The account's `revokedAt` when it was bound. The holder is revoked once that is higher. */
  boundAt: number;
  /** The `until` with which `loadHolders` has listed it, so that loading it again adds no entry. */
  listedUntil?: number;
}

/** The head of the log of revoked holders, which only ever grows. */
export interface Ledger {
  /** How many times an account has been revoked. */
  revision: number;
  /** How many entries the log has. */
  size: number;
  /** The `issued` of the lists. It never goes back, even if the clock does. */
  issued: number;
  /** The clock's time when `issued` was set. Lists leave out what had expired by then. */
  asOf: number;
}

interface Kinds {
  account: AccountRecord;
  handle: HandleRecord;
  revoked: Device;
  ledger: Ledger;
}

export type RecordName<Kind extends keyof Kinds = keyof Kinds> = `${Kind}:${string}`;

/** The store failed, or holds something that cannot be read. */
export class StoreError extends Error {
  override readonly name = 'StoreError';
}

/** Some records as they were read at one moment, and the changes to make to them. */
export class Draft {
  readonly #before: Map<string, string | null>;
  readonly #after = new Map<string, string>();

  constructor(before: Map<string, string | null>) {
    this.#before = before;
  }

  get<Kind extends keyof Kinds>(name: RecordName<Kind>): Kinds[Kind] | undefined {
    const text = this.#after.get(name) ?? this.#before.get(name);
    if (typeof text !== 'string') return undefined;
    try {
      const { version, ...record } = JSON.parse(text);
      if (version === VERSION) return record;
    } catch {
      // The error below says more than the parser's.
    }
    throw new StoreError(
      `the store's record ${name} is damaged, or is from a later release of zkdilithium`,
    );
  }

  /** A record that was not read must not exist yet. */
  set<Kind extends keyof Kinds>(name: RecordName<Kind>, record: Kinds[Kind]): void {
    this.#after.set(name, JSON.stringify({ version: VERSION, ...record }));
  }

  /** Nothing, if no record differs. Otherwise also those that were only read, which must still hold. */
  listChanges(): RecordChange[] {
    const changes = [...new Map([...this.#before, ...this.#after])].flatMap(([name, after]) =>
      after === null ? [] : { name, before: this.#before.get(name) ?? null, after },
    );
    return changes.some(({ before, after }) => before !== after) ? changes : [];
  }
}

/** Gives a function that runs tasks one after the other. */
export function createQueue(): <T>(task: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => {});
    return result;
  };
}

/** The records of one issuer. */
export class Records {
  readonly #store: MemberStore;
  readonly #table: string;

  constructor(store: MemberStore, issuerName: string) {
    this.#store = store;
    this.#table = `members:${issuerName}`;
  }

  async read(names: readonly RecordName[]): Promise<Draft> {
    const values = await askStore(() => this.#store.read(this.#table, names));
    const isValue = (value: unknown): boolean => value === null || typeof value === 'string';
    if (!Array.isArray(values) || values.length !== names.length || !values.every(isValue)) {
      throw new StoreError('store.read must give a string or null for each name');
    }
    return new Draft(new Map(names.map((name, at) => [name, values[at] as string | null])));
  }

  /**
   * Runs `change` on the named records, and stores what it sets, in one atomic step. If another writer
   * came between, it runs `change` again. A Redis client that sends a command twice has the same
   * effect, so `change` must be harmless on its own result.
   */
  async update<T>(names: readonly RecordName[], change: (draft: Draft) => T): Promise<T> {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const draft = await this.read(names);
      const result = change(draft);
      const changes = draft.listChanges();
      if (changes.length === 0) return result;
      const isStored = await askStore(() => this.#store.swap(this.#table, changes));
      if (typeof isStored !== 'boolean') throw new StoreError('store.swap must give true or false');
      if (isStored) return result;
    }
    throw new StoreError(`store.swap gave false ${MAX_TRIES} times in a row`);
  }
}

async function askStore<T>(ask: () => T | PromiseLike<T>): Promise<T> {
  try {
    return await awaitStore(ask(), TIMEOUT);
  } catch (cause) {
    throw new StoreError(`the store failed: ${(cause as Error | null)?.message}`, { cause });
  }
}
