/** Records in a SQLite file, which the processes of one machine can share. */

import { describe } from '../../shared/describe.js';
import type { MemberStore, Store } from './store.js';

/** A `DatabaseSync` of `node:sqlite`, or a `Database` of better-sqlite3. */
export interface SqliteDatabase {
  exec(sql: string): unknown;
  prepare(sql: string): {
    all(...values: (string | number)[]): unknown[];
    run(...values: (string | number)[]): { changes: number | bigint };
  };
}

const VERSION = 1;

/** `user_version` is left to the application, whose own tables may be in the same file. */
const SCHEMA = `
  CREATE TABLE zkdilithium_values (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE zkdilithium_spent (id TEXT PRIMARY KEY, expiry INTEGER NOT NULL) WITHOUT ROWID;
  CREATE INDEX zkdilithium_spent_expiry ON zkdilithium_spent (expiry);
  CREATE TABLE zkdilithium_pruned (minute INTEGER PRIMARY KEY);
  INSERT INTO zkdilithium_schema VALUES (${VERSION});`;

const MINUTE = 60_000;
/** How many milliseconds to wait for another process's write. */
const BUSY_TIMEOUT = 5000;
/** How many records one call prunes at most, so that the end of a long window stalls nobody. */
const BATCH = 500;
/** How many pruned minutes are remembered: a month's, if every minute has a record. */
const PRUNED_MINUTES = 45_000;

/** The first column of each row. */
const readColumn = (rows: unknown[]): unknown[] =>
  rows.map((row) => Object.values(row as object)[0]);

/** This fails inside a transaction of the application's, whose rollback would undo a spending. */
function transact<T>(db: SqliteDatabase, work: () => T): T {
  db.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    db.exec('COMMIT');
    return result;
  } catch (error) {
    try {
      db.exec('ROLLBACK');
    } catch {
      // After some errors, such as a full disk, SQLite has rolled back by itself.
    }
    throw error;
  }
}

/** Makes writes durable, and lets processes wait for each other. */
function configure(db: SqliteDatabase): void {
  const ask = (sql: string): unknown => readColumn(db.prepare(sql).all())[0];
  if (Number(ask('PRAGMA busy_timeout')) === 0) db.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT}`);
  if (!ask("SELECT file FROM pragma_database_list WHERE name = 'main'")) {
    throw new TypeError(
      'db must be a file: for records that end with the process, use memoryStore()',
    );
  }
  try {
    db.exec('PRAGMA journal_mode = WAL');
  } catch (error) {
    // SQLite does not wait here for a process that starts at the same moment. That one makes the
    // change, which holds for the file; and the usual journal is only slower.
    if (!String(error).includes('database is locked')) throw error;
  }
  db.exec('PRAGMA synchronous = FULL');
  transact(db, () => {
    db.exec('CREATE TABLE IF NOT EXISTS zkdilithium_schema (version INTEGER NOT NULL)');
    const version = ask('SELECT version FROM zkdilithium_schema');
    if (version === undefined) db.exec(SCHEMA);
    else if (Number(version) !== VERSION) {
      throw new Error(
        `db has version ${version} of zkdilithium's tables, and this release reads version ${VERSION}: upgrade zkdilithium`,
      );
    }
  });
}

/**
 * Gives a function that drops expired records when it is time to. It believes a leap of the clock only
 * once that has lasted from one round to the next, and notes the minutes whose records it has dropped.
 */
function createPruner(db: SqliteDatabase): () => void {
  const drop = db.prepare(`DELETE FROM zkdilithium_spent WHERE id IN
    (SELECT id FROM zkdilithium_spent WHERE expiry < ? LIMIT ${BATCH}) RETURNING expiry / ${MINUTE}`);
  const note = db.prepare('INSERT OR IGNORE INTO zkdilithium_pruned VALUES (?)');
  const trim = db.prepare(`DELETE FROM zkdilithium_pruned WHERE minute <=
    (SELECT minute FROM zkdilithium_pruned ORDER BY minute DESC LIMIT 1 OFFSET ${PRUNED_MINUTES})`);
  let round = { wall: Date.now(), running: performance.now() };
  let cutoff: number | undefined = round.wall;
  return () => {
    const [wall, running] = [Date.now(), performance.now()];
    if (running - round.running >= MINUTE) {
      cutoff = round.wall + (running - round.running);
      round = { wall, running };
    }
    if (cutoff === undefined) return;
    // It stays a whole minute behind, so that no live record is next to a pruned minute.
    const minutes = readColumn(
      drop.all((Math.floor(Math.min(cutoff, wall) / MINUTE) - 1) * MINUTE),
    );
    for (const minute of new Set(minutes)) note.run(Number(minute));
    if (minutes.length === BATCH) return;
    trim.run();
    cutoff = undefined;
  };
}

/**
 * A store in a SQLite file on a local disk. It makes its tables, whose names start with
 * `zkdilithium_`, and prunes them. A record is on the disk before its token is accepted. The caller
 * opens and closes the database. The store turns on the write-ahead log. It refuses to work inside a
 * transaction of the caller's, which could be rolled back.
 */
export function sqliteStore(db: SqliteDatabase): Store & MemberStore {
  if (typeof db?.prepare !== 'function' || typeof db.exec !== 'function') {
    throw new TypeError(
      `db must be an open database of node:sqlite or better-sqlite3, not ${describe(db)}`,
    );
  }
  configure(db);
  const prune = createPruner(db);
  const insert = db.prepare('INSERT OR IGNORE INTO zkdilithium_spent VALUES (?, ?)');
  const findPruned = db.prepare('SELECT 1 FROM zkdilithium_pruned WHERE minute BETWEEN ? AND ?');
  const read = db.prepare('SELECT value FROM zkdilithium_values WHERE name = ?');
  const add = db.prepare('INSERT OR IGNORE INTO zkdilithium_values VALUES (?, ?)');
  const replace = db.prepare('INSERT OR REPLACE INTO zkdilithium_values VALUES (?, ?)');
  const readValue = (name: string): string | undefined => readColumn(read.all(name))[0] as string;
  // One statement sees one state of the file, and takes no write lock.
  const readMany = db.prepare(`SELECT held.value FROM json_each(?) AS asked
    LEFT JOIN zkdilithium_values AS held ON held.name = asked.value ORDER BY asked.key`);
  return {
    steady: true,
    spend: (id, ttl) =>
      transact(db, () => {
        prune();
        // An origin gives a token the same expiry at each try, so an earlier record would be here.
        const expiry = Date.now() + ttl;
        const minute = Math.floor(expiry / MINUTE);
        if (findPruned.all(minute - 1, minute + 1).length > 0) {
          throw new Error(
            'the records of this window have been pruned: the system clock was ahead then, or is behind now',
          );
        }
        return Number(insert.run(id, expiry).changes) === 1;
      }),
    keep: (name, value) =>
      readValue(name) ??
      transact(db, () => {
        add.run(name, value);
        return readValue(name) as string;
      }),
    put: (name, value) => void transact(db, () => replace.run(name, value)),
    read(table, names) {
      const asked = JSON.stringify(names.map((name) => `${table} ${name}`));
      return readColumn(readMany.all(asked)) as (string | null)[];
    },
    swap: (table, changes) =>
      transact(db, () => {
        if (
          changes.some(({ name, before }) => (readValue(`${table} ${name}`) ?? null) !== before)
        ) {
          return false;
        }
        for (const { name, after } of changes) replace.run(`${table} ${name}`, after);
        return true;
      }),
  };
}
