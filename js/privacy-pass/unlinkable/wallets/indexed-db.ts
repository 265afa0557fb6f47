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

/** The browser runs such transactions one after another, whichever tabs and Workers start them. */
function transact(database: IDBDatabase, change: (text: string) => string): Promise<void> {
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(STORE, 'readwrite', { durability: 'strict' });
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error);
    const store = transaction.objectStore(STORE);
    const reading = store.get(KEY);
    reading.onsuccess = () => {
      try {
        const before: string = reading.result ?? '';
        const after = change(before);
        if (after !== before) store.put(after, KEY);
      } catch (error) {
        reject(error);
      }
    };
  });
}

/**
 * A wallet in IndexedDB, which all tabs and Workers of the page's origin share.
 * @param name - Of the database. Give each account that signs in on one browser its own.
 */
export function indexedDbWallet(name = 'zkdilithium'): Wallet {
  checkString(name, 'name');
  return {
    async update(change) {
      const database = await open(name);
      await transact(database, change).finally(() => database.close());
    },
  };
}
