/** What origins and issuers need of the place where they keep their records. */

/** The least that a store does. An origin on such a store needs a `secret`. */
export interface SpentTokenStore {
  /**
   * In one atomic step: records `id` and gives `true`, or gives `false` if it is there already. If
   * this throws, hangs or gives anything else, the token is refused.
   * @param id - Names one token, in at most 64 ASCII characters.
   * @param ttl - For how many milliseconds, at least, the record must last. A positive integer.
   */
  spend(id: string, ttl: number): boolean | PromiseLike<boolean>;
}

/** A store that also has lasting values, by which its origins share a secret and compare settings. */
export interface Store extends SpentTokenStore {
  /** In one atomic step: stores `value` unless `name` has one, and gives the value that it now has. */
  keep(name: string, value: string): string | PromiseLike<string>;
  /** Stores `value` in place of any that `name` has. */
  put(name: string, value: string): void | PromiseLike<void>;
  /** True if the records end with the process. The origin's secret then does too. */
  readonly local?: boolean;
  /** True if no jump of a clock can make `spend` take a spent token for a new one. */
  readonly steady?: boolean;
}

/** One record's part in {@link MemberStore.swap}. */
export interface RecordChange {
  name: string;
  /** The value that it must have, or `null` if it must not exist. */
  before: string | null;
  after: string;
}

/**
 * Where an issuer keeps its members: tables of named texts, which never expire and are never deleted.
 * Table and record names are ASCII. No value is empty.
 */
export interface MemberStore {
  /** In one atomic step: the latest value of each name, or `null` where there is none. */
  read(table: string, names: readonly string[]): (string | null)[] | PromiseLike<(string | null)[]>;
  /**
   * In one atomic step: if every record is as its `before` says, stores every `after` durably and
   * gives `true`. Otherwise it changes nothing, and gives `false`.
   */
  swap(table: string, changes: readonly RecordChange[]): boolean | PromiseLike<boolean>;
}

/** The `code` of the error that `spend` throws when the store has no room. */
export const STORE_FULL = 'STORE_FULL';
