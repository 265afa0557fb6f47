/** The stores that several processes can share. */

import { createClient } from 'redis';
import { afterAll, beforeAll } from 'vitest';
import { redisStore, sqliteStore } from 'zkdilithium/privacy-pass';
import { openDatabase, temporaryDatabasePath } from '../support/sqlite.js';
import { startRedis } from './processes.js';

/**
 * Runs a Redis for the calling file. Each function that it gives makes an empty store, and gives a
 * function that opens that as one more process would.
 */
export function prepareSharedStores() {
  let redis: Awaited<ReturnType<typeof startRedis>>;
  let client: ReturnType<typeof createClient>;
  let count = 0;
  beforeAll(async () => {
    redis = await startRedis();
    client = await createClient({ url: redis.url }).connect();
  });
  afterAll(async () => {
    client?.destroy();
    await redis?.stop();
  });
  return {
    SQLite() {
      const path = temporaryDatabasePath();
      return () => sqliteStore(openDatabase(path));
    },
    Redis() {
      const prefix = `test${count++}:`;
      return () => redisStore(client, { prefix });
    },
  };
}
