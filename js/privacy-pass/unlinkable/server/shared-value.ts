/**
 * A text that the processes of an origin share through their store. It may be long, so a short mark
 * stands beside it, and a process reads the text only when the mark is not the one that it knows.
 *
 * A store cannot compare and swap, so an older text may overwrite a newer one. The process that has
 * the newer one then finds another mark, and writes its own again.
 */

import { toBase64url } from '../../../shared/base64url.js';
import { randomBytes } from '../../../shared/random.js';
import { awaitStore } from '../../stores/spent.js';
import type { Store } from '../../stores/store.js';

const PREFIX = '1:';

/** What a process does with a shared text. */
export interface Sharer {
  /** Takes the store's text if it is at least as good as its own. Otherwise it gives `false`. */
  merge(text: string): boolean;
  /** Its own text, if it has one. */
  encode(): string | undefined;
}

export class SharedValue {
  readonly #store: Store;
  readonly #timeout: number;
  readonly #name: string;
  readonly #sharer: Sharer;
  /** The store's mark when this process last agreed with it. */
  #mark: string | undefined;

  constructor(store: Store, timeout: number, name: string, sharer: Sharer) {
    this.#store = store;
    this.#timeout = timeout;
    this.#name = name;
    this.#sharer = sharer;
  }

  /** Notes that this process has a text that the store may lack. */
  touch(): void {
    this.#mark = undefined;
  }

  /** Leaves both this process and the store with the better of their texts. It throws if the store fails. */
  async sync(): Promise<void> {
    const markName = `mark:${this.#name}`;
    const mark = await this.#read(markName);
    if (mark === this.#mark) return;
    const stored = await this.#read(this.#name);
    if (stored !== '' && !stored.startsWith(PREFIX)) {
      throw new Error(
        `the store's value ${this.#name} is damaged, or is from a later release of zkdilithium`,
      );
    }
    const isTaken = stored !== '' && this.#sharer.merge(stored.slice(PREFIX.length));
    const own = isTaken ? undefined : this.#sharer.encode();
    // After a write the mark stays unknown, so that the next call sees whose text has lasted.
    this.#mark = own === undefined ? mark : undefined;
    if (own === undefined) return;
    // The text goes first: whoever sees the new mark must find it.
    await awaitStore(this.#store.put(this.#name, PREFIX + own), this.#timeout);
    await awaitStore(this.#store.put(markName, toBase64url(randomBytes(12))), this.#timeout);
  }

  /** A store has no plain read, so an absent value becomes an empty one. */
  async #read(name: string): Promise<string> {
    const held = await awaitStore(this.#store.keep(name, ''), this.#timeout);
    if (typeof held === 'string') return held;
    throw new TypeError('store.keep must give a string');
  }
}

/** Opens a shared text of one origin by its name. A store that has only `spend` has none. */
export type Share = (name: string, sharer: Sharer) => SharedValue | undefined;
