/** Opens the gate's records. The drivers are optional peers, so each is loaded only if it is needed. */

import { closeSync, openSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { redisStore } from '../../privacy-pass/stores/redis.js';
import { type SqliteDatabase, sqliteStore } from '../../privacy-pass/stores/sqlite.js';
import type { Store } from '../../privacy-pass/stores/store.js';
import { tell } from '../commands.js';
import { withLabel } from '../labels.js';
import type { RedisSettings, Settings } from './settings.js';

export interface OpenStore {
  store: Store;
  close(): unknown;
}

type Database = new (path: string) => SqliteDatabase & { close(): void };

/** What the gate uses of node-redis, from version 4 on. */
interface Redis {
  createClient(options: object): {
    on(event: 'error' | 'ready', listener: (error: Error) => void): void;
    connect(): Promise<unknown>;
    disconnect(): Promise<unknown>;
    sendCommand(args: string[]): Promise<unknown>;
  };
}

const require = createRequire(import.meta.url);

function requirePeer<Peer>(name: string, need: string): Peer {
  try {
    require.resolve(name);
  } catch {
    throw new Error(`${need}: run 'npm install ${name}' where zkdilithium is installed`);
  }
  return require(name);
}

function openSqlite(path: string): OpenStore {
  const Driver: Database = isBuiltin('node:sqlite')
    ? require('node:sqlite').DatabaseSync
    : requirePeer('better-sqlite3', `Node ${process.versions.node} has no SQLite of its own`);
  // The file holds the secret that passes are made with. SQLite gives its journals the same mode.
  closeSync(openSync(path, 'a', 0o600));
  const db = new Driver(path);
  return { store: sqliteStore(db), close: () => db.close() };
}

async function openRedis({ redis: url, ...options }: RedisSettings): Promise<OpenStore> {
  let state: 'new' | 'up' | 'down' = 'new';
  const client = requirePeer<Redis>('redis', 'it needs a client').createClient({
    url,
    // A wrong address ends the start. A Redis that was there once is waited for.
    socket: { reconnectStrategy: (_: number, cause: Error) => (state === 'new' ? cause : 250) },
  });
  const store = redisStore(client, options);
  client.on('ready', () => {
    if (state === 'down') tell('Redis is back.');
    state = 'up';
  });
  client.on('error', ({ message }) => {
    if (state !== 'up') return;
    state = 'down';
    tell(`Redis is gone: ${message}`);
  });
  await client.connect();
  return { store, close: () => client.disconnect() };
}

export function openStore(settings: Settings['store']): Promise<OpenStore> {
  return 'redis' in settings
    ? withLabel('store.redis', () => openRedis(settings))
    : withLabel(`store.sqlite: ${settings.sqlite}`, () => openSqlite(settings.sqlite));
}
