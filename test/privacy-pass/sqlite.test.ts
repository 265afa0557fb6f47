/**
 * The store in SQLite. The control after a crash is that a token which was not spent is accepted.
 */

import { expect, test, vi } from 'vitest';
import { sqliteStore } from 'zkdilithium/privacy-pass';
import { BETTER_SQLITE3, openDatabase, temporaryDatabasePath } from '../support/sqlite.js';
import { raceAndKill } from './sqlite-processes.js';
import { freezeClocks, HOUR, MINUTE } from './unlinkable-support.js';

const countRecords = (db) => db.prepare('SELECT count(*) FROM zkdilithium_spent').pluck().get();

test('two processes accept each token once, and it stays spent after kill -9', () =>
  raceAndKill(Array(2).fill([process.execPath, BETTER_SQLITE3]), temporaryDatabasePath()));

test("writes are flushed, and the application's tables and version are left alone", () => {
  const db = openDatabase();
  db.exec('PRAGMA synchronous = OFF; PRAGMA user_version = 7; CREATE TABLE spent (id)');
  expect(sqliteStore(db).spend('id', HOUR)).toBe(true);
  const pragmas = ['synchronous', 'journal_mode', 'user_version'];
  expect(pragmas.map((name) => db.pragma(name, { simple: true }))).toEqual([2, 'wal', 7]);
  expect(db.prepare('SELECT * FROM spent').all()).toEqual([]);
});

test('expired records are pruned a batch at a time, and live ones stay', () => {
  freezeClocks();
  const db = openDatabase();
  const store = sqliteStore(db);
  db.exec('PRAGMA synchronous = OFF');
  for (let n = 0; n < 600; n++) store.spend(`short ${n}`, 10 * MINUTE);
  store.spend('long', HOUR);
  vi.advanceTimersByTime(10 * MINUTE - 1);
  expect([store.spend('short 0', 1), countRecords(db)]).toEqual([false, 601]);
  vi.advanceTimersByTime(3 * MINUTE);
  expect([store.spend('long', 1), countRecords(db)]).toEqual([false, 101]);
  expect([store.spend('long', 1), countRecords(db)]).toEqual([false, 1]);
  expect(store.spend('new', 1)).toBe(true);
});

test('it works when the driver gives integers as BigInts', () => {
  const db = openDatabase().defaultSafeIntegers();
  expect([sqliteStore(db).spend('id', HOUR), sqliteStore(db).spend('id', HOUR)]).toEqual([
    true,
    false,
  ]);
});

test("nothing is spent inside the application's transaction, which is left open", () => {
  const db = openDatabase();
  const store = sqliteStore(db);
  db.exec('BEGIN');
  expect(() => store.spend('id', HOUR)).toThrow('within a transaction');
  db.exec('ROLLBACK');
  expect(store.spend('id', HOUR)).toBe(true);
});

test('tables of a later version are refused, and keep their records', () => {
  const db = openDatabase();
  sqliteStore(db).spend('id', HOUR);
  db.exec('UPDATE zkdilithium_schema SET version = 2');
  expect(() => sqliteStore(db)).toThrow(/has version 2 .* reads version 1: upgrade/);
  expect([countRecords(db), db.inTransaction]).toEqual([1, false]);
});

test('what is not a database in a file is refused', () => {
  for (const bad of ['store.db', undefined, null, {}]) {
    expect(() => sqliteStore(bad)).toThrow(/^db must be an open database of node:sqlite/);
  }
  for (const path of [':memory:', '']) {
    expect(() => sqliteStore(openDatabase(path))).toThrow(/^db must be a file.*memoryStore/);
  }
});
