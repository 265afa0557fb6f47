/**
 * How the processes of one origin come to agree, through two lasting values in their store.
 *
 * One is the secret, which the first to come draws. The other has the settings that are in force,
 * and the time at which a process last used them. A process with other settings is refused while
 * those are in use. Once they are not, a new process may replace them, which is how a restart changes
 * a limit. A process whose settings were replaced never takes them back, or two quiet processes
 * could take turns unnoticed, and each give out a quota.
 */

import { fromBase64url, toBase64url } from '../../../shared/base64url.js';
import { randomBytes } from '../../../shared/random.js';
import { awaitStore } from '../../stores/spent.js';
import type { Store } from '../../stores/store.js';
import { MAX_SKEW } from '../skew.js';
import { SECRET_LENGTH } from './windows.js';

/** For how many milliseconds a process goes by what it last read. */
const RECHECK = 2000;
/** After how many milliseconds without use the settings may be replaced. */
const IDLE = 10_000;

/** What all processes of an origin must have in common, by the name of the option. */
export type SharedSettings = Record<string, string | number>;

interface Lease {
  version: 1;
  usedAt: number;
  settings: SharedSettings;
}

export class Agreement {
  readonly #store: Store;
  readonly #timeout: number;
  readonly #origin: string;
  readonly #settings: SharedSettings;
  /** By `performance.now()`. It is undefined until this process has been in agreement once. */
  #checkedAt: number | undefined;

  /** @param origin - Tells this origin's values from those of others in the same store. */
  constructor(store: Store, timeout: number, origin: string, settings: SharedSettings) {
    this.#store = store;
    this.#timeout = timeout;
    this.#origin = origin;
    this.#settings = settings;
  }

  get due(): boolean {
    return (
      this.#checkedAt === undefined || Math.abs(performance.now() - this.#checkedAt) >= RECHECK
    );
  }

  /**
   * The origin's secret. Each call offers the store a new one, so that a store which has lost its
   * records has lost the secret too, and the tokens that it forgot are no longer honoured.
   */
  async readSecret(): Promise<Uint8Array> {
    const name = `secret:${this.#origin}`;
    const secret = fromBase64url(await this.#keep(name, toBase64url(randomBytes(SECRET_LENGTH))));
    if (secret?.length === SECRET_LENGTH) return secret;
    throw new Error(`the store's value ${name} is damaged: delete it`);
  }

  /** Marks this process's settings as in use, or throws if others are in force. */
  async confirm(): Promise<void> {
    const name = `settings:${this.#origin}`;
    const lease: Lease = { version: 1, usedAt: Date.now(), settings: this.#settings };
    const mine = JSON.stringify(lease);
    const held = await this.#keep(name, mine);
    if (held !== mine) {
      this.#checkLease(parseLease(held, name));
      await awaitStore(this.#store.put(name, mine), this.#timeout);
    }
    this.#checkedAt = performance.now();
  }

  #checkLease({ usedAt, settings }: Lease): void {
    const differences = Object.entries(this.#settings)
      .filter(([option, value]) => settings[option] !== value)
      .map(([option, value]) => `${option} is ${settings[option]} there and ${value} here`);
    if (differences.length === 0) return;
    const conflict = `another process of this origin uses the store with other settings: ${differences.join(', ')}`;
    if (this.#checkedAt !== undefined) {
      throw new Error(`${conflict}. It has taken over: restart this one with the same settings`);
    }
    // A time far in the future is that of a clock that was wrong.
    const age = Date.now() - usedAt;
    if (age < IDLE && age > -MAX_SKEW) {
      throw new Error(
        `${conflict}. Give all the same; or, to change them, stop the others and wait ${IDLE / 1000} seconds`,
      );
    }
  }

  async #keep(name: string, value: string): Promise<string> {
    const held = await awaitStore(this.#store.keep(name, value), this.#timeout);
    if (typeof held === 'string') return held;
    throw new TypeError('store.keep must give a string');
  }
}

function parseLease(text: string, name: string): Lease {
  try {
    const lease: Lease = JSON.parse(text);
    if (lease.version === 1 && typeof lease.usedAt === 'number' && lease.settings) return lease;
  } catch {
    // The error below says more than the parser's.
  }
  throw new Error(
    `the store's value ${name} is damaged, or is from a later release of zkdilithium`,
  );
}
