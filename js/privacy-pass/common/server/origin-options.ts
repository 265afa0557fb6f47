/** The options that origins of both token types take. */

import { checkFunction, checkInteger } from '../../../shared/arguments.js';
import { viewSizedBytes } from '../../../shared/byte-arguments.js';
import type { Bytes } from '../../../shared/types.js';
import { memoryStore } from '../../stores/memory.js';
import type { SpentTokenStore, Store } from '../../stores/store.js';
import { checkServerName } from '../names.js';
import { MAX_SKEW } from '../skew.js';
import { SECRET_LENGTH } from './windows.js';

/** What origins of both token types take. */
export interface CommonOriginOptions {
  /** The host that clients reach this origin by, with its port unless that is 443. */
  name: string;
  /** The issuer's name. */
  issuerName: string;
  /** Where spent tokens are recorded: `sqliteStore(db)`, `redisStore(client)`, `memoryStore()` or your own. */
  store?: SpentTokenStore | undefined;
  /** How many milliseconds `store` has to answer. By default 2000. */
  storeTimeout?: number | undefined;
  /**
   * 32 random bytes, the same for all processes that share `store`. By default the store holds one. A
   * store that has only `spend` cannot, and needs this. Its processes cannot check that their settings
   * agree either.
   */
  secret?: Bytes | undefined;
  /**
   * For how many more seconds, up to 300, a challenge is honoured in case it came from an origin
   * whose clock is behind. It needs a shared `store`. By default 0 for linkable tokens, and 300 for
   * unlinkable ones.
   */
  clockSkew?: number | undefined;
}

export const COMMON_OPTIONS = [
  'name',
  'issuerName',
  'capacity',
  'store',
  'storeTimeout',
  'secret',
  'clockSkew',
] as const;

export type CommonFields = Record<(typeof COMMON_OPTIONS)[number], unknown>;

export interface OriginSettings {
  name: string;
  issuerName: string;
  /** It has `keep` and `put`, or else there is a `secret`. */
  store: SpentTokenStore & Partial<Store>;
  storeTimeout: number;
  secret: Uint8Array | undefined;
  /** How far ahead of this origin's clock a peer's may be, in milliseconds. */
  ahead: number;
  /** How far behind. */
  behind: number;
}

function checkStore(fields: CommonFields): OriginSettings['store'] {
  if (fields.store === undefined) {
    if (fields.secret !== undefined) {
      throw new TypeError(
        'options.secret needs options.store: with spent tokens in memory, a restart would make them good again',
      );
    }
    for (const option of ['storeTimeout', 'clockSkew'] as const) {
      if (fields[option] !== undefined)
        throw new TypeError(`options.${option} needs options.store`);
    }
    return memoryStore({ capacity: fields.capacity as number | undefined });
  }
  const store = fields.store as OriginSettings['store'];
  checkFunction(store?.spend, 'options.store.spend');
  if (fields.capacity !== undefined) {
    throw new TypeError(
      'options.capacity does not apply to a store: write store: memoryStore({ capacity })',
    );
  }
  if (!canKeep(store) && fields.secret === undefined) {
    throw new TypeError(
      "options.secret is required with a store that has no keep and put, or processes would refuse each other's challenges: give all of them the same 32 random bytes",
    );
  }
  return store;
}

export function canKeep(store: Partial<Store>): store is Store {
  return typeof store.keep === 'function' && typeof store.put === 'function';
}

export function checkOriginOptions(fields: CommonFields, defaultSkew: number): OriginSettings {
  const name = checkServerName(fields.name, 'options.name');
  const issuerName = checkServerName(fields.issuerName, 'options.issuerName');
  const store = checkStore(fields);
  const storeTimeout = checkInteger(fields.storeTimeout ?? 2000, 'options.storeTimeout', 1, 60_000);
  const secret =
    fields.secret === undefined
      ? undefined
      : viewSizedBytes(fields.secret, 'options.secret', SECRET_LENGTH).slice();
  const skew = checkInteger(
    fields.clockSkew ?? defaultSkew,
    'options.clockSkew',
    0,
    MAX_SKEW / 1000,
  );
  const common = { name, issuerName, store, storeTimeout };
  // One process has one clock. A secret that outlived its records would make spent tokens good again.
  if (store.local && canKeep(store)) return { ...common, secret: undefined, ahead: 0, behind: 0 };
  return { ...common, secret, ahead: MAX_SKEW, behind: 1000 * skew };
}
