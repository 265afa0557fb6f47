/** The options that origins of both token types take. */

import { checkFunction, checkInteger } from '../../../shared/arguments.js';
import { viewSizedBytes } from '../../../shared/byte-arguments.js';
import type { Bytes } from '../../../shared/types.js';
import { memoryStore } from '../../stores/memory.js';
import { type Spend, spendIn } from '../../stores/spent.js';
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
  /** How many spent tokens are kept in memory when there is no `store`. By default 1,000,000. */
  capacity?: number | undefined;
  /** A record of spent tokens that outlives the process, in place of the one in memory. */
  store?: SpentTokenStore | undefined;
  /** How many milliseconds `store` has to answer. By default 2000. */
  storeTimeout?: number | undefined;
  /** 32 random bytes, the same for all origins that share `store`. It needs a `store`. */
  secret?: Bytes | undefined;
  /**
   * For how many more seconds, up to 300, a challenge is honoured in case it came from an origin
   * whose clock is behind. Give all that share `store` the same value. It needs a `store`. By default
   * 0 for linkable tokens, and 300 for unlinkable ones.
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
  spend: Spend;
  secret: Uint8Array | undefined;
  /** How far ahead of this origin's clock a peer's may be, in milliseconds. */
  ahead: number;
  /** How far behind. */
  behind: number;
}

export function originSettingsOf(fields: CommonFields, defaultSkew: number): OriginSettings {
  const { store, secret, capacity, storeTimeout, clockSkew } = fields;
  const name = checkServerName(fields.name, 'options.name');
  const issuerName = checkServerName(fields.issuerName, 'options.issuerName');
  if (store === undefined) {
    if (secret !== undefined) {
      throw new TypeError(
        'options.secret needs options.store: with spent tokens in memory, a restart would make them good again',
      );
    }
    for (const option of ['storeTimeout', 'clockSkew'] as const) {
      if (fields[option] !== undefined)
        throw new TypeError(`options.${option} needs options.store`);
    }
    const spend = spendIn(memoryStore({ capacity: capacity as number }), 2000);
    return { name, issuerName, spend, secret, ahead: 0, behind: 0 };
  }
  checkFunction((store as SpentTokenStore | null)?.spend, 'options.store.spend');
  if (capacity !== undefined)
    throw new TypeError(
      'options.capacity does not apply to a store: write store: memoryStore({ capacity })',
    );
  const timeout = checkInteger(storeTimeout ?? 2000, 'options.storeTimeout', 1, 60_000);
  return {
    name,
    issuerName,
    spend: spendIn(store as SpentTokenStore, timeout),
    secret:
      secret === undefined
        ? secret
        : viewSizedBytes(secret, 'options.secret', SECRET_LENGTH).slice(),
    ahead: (store as Store).local ? 0 : MAX_SKEW,
    behind:
      1000 *
      checkInteger(
        clockSkew ?? ((store as Store).local ? 0 : defaultSkew),
        'options.clockSkew',
        0,
        MAX_SKEW / 1000,
      ),
  };
}
