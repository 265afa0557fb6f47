/** The stores that the load benchmark redeems tokens on. */

import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createClient } from 'redis';
import { memoryStore, redisStore, type Store, sqliteStore } from 'zkdilithium/privacy-pass';
import { startRedis } from '../scripts/lib/processes.js';
import { installBetterSqlite3 } from '../scripts/lib/sqlite-driver.js';
import { needRedis } from '../scripts/lib/system.js';

/** Runs `work` on an empty store, and then removes that. */
type StoreRunner = (work: (store: Store) => Promise<void>) => Promise<void>;

export const STORES: Record<string, StoreRunner> = {
  memory: (work) => work(memoryStore()),

  async SQLite(work) {
    const Database = createRequire(import.meta.url)(installBetterSqlite3());
    const folder = mkdtempSync(join(tmpdir(), 'zkdilithium-load-'));
    const db = new Database(join(folder, 'store.db'));
    try {
      await work(sqliteStore(db));
    } finally {
      db.close();
      rmSync(folder, { recursive: true, force: true });
    }
  },

  async Redis(work) {
    needRedis();
    const server = await startRedis();
    const client = createClient({ url: server.url });
    try {
      await work(redisStore(await client.connect()));
    } finally {
      client.destroy();
      await server.stop();
    }
  },
};
