/** SQLite files for tests. Node 20 has no `node:sqlite`, so they are opened with better-sqlite3. */

import { createRequire } from 'node:module';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { installBetterSqlite3 } from '../../scripts/lib/sqlite-driver.js';
import { remove, temporaryFolder } from './install.js';

export const BETTER_SQLITE3 = installBetterSqlite3();
const Database = createRequire(import.meta.url)(BETTER_SQLITE3);

/** A path for a database, in a folder that is removed when the test ends. */
export function temporaryDatabasePath() {
  const folder = temporaryFolder();
  onTestFinished(() => remove(folder));
  return join(folder, 'store.db');
}

/** Opens a database, by default a new one, until the test ends. */
export function openDatabase(path = temporaryDatabasePath()) {
  const db = new Database(path);
  onTestFinished(() => void db.close());
  return db;
}
