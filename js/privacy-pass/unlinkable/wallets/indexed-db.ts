/** A wallet in the browser. */

import { checkString } from '../../../shared/arguments.js';
import type { Wallet } from './wallet.js';

const STORE = 'wallet';
const KEY = 'text';

function open(name: string): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(name, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * The browser runs such transactions one after another, whichever tabs and Workers start them.
 * @returns Whether the text has changed.
 */
function transact(database: IDBDatabase, change: (text: string) => string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    let hasChanged = false;
    const transaction = database.transaction(STORE, 'readwrite', { durability: 'strict' });
    transaction.oncomplete = () => resolve(hasChanged);
    transaction.onabort = () => reject(transaction.error);
    const store = transaction.objectStore(STORE);
    const reading = store.get(KEY);
    reading.onsuccess = () => {
      try {
        const before: string = reading.result ?? '';
        const after = change(before);
        hasChanged = after !== before;
        if (hasChanged) store.put(after, KEY);
      } catch (error) {
        reject(error);
      }
    };
  });
}

/** Asks the browser not to evict the origin's storage. A Worker cannot ask. */
async function askToPersist(): Promise<void> {
  await navigator.storage.persist();
}

/**
 * A wallet in IndexedDB, which all tabs and Workers of the page's origin share. When it first stores
 * something, it asks the browser for lasting storage. The browser may refuse that.
 * @param name - Of the database. Whoever opens that name visits as its owner, so put the id of the
 * signed-in account in it.
 */
export function indexedDbWallet(name: string): Wallet {
  if (name === undefined || name === '') {
    throw new TypeError(
      "name is missing: give each account a wallet of its own, as in indexedDbWallet('wallet-' + accountId). One that was stored without a name opens as indexedDbWallet('zkdilithium')",
    );
  }
  checkString(name, 'name');
  let hasAsked = false;
  return {
    async update(change) {
      const database = await open(name);
      const hasStored = await transact(database, change).finally(() => database.close());
      if (!hasStored || hasAsked) return;
      hasAsked = true;
      // The browser may leave the question to the user, who need never answer, so nothing waits.
      askToPersist().catch(() => {});
    },
  };
}
