/** `sqliteStore` on `node:sqlite`, which the oldest Node lacks. */

import { test } from 'vitest';
import { NODE_VERSIONS, nodePath } from '../../scripts/lib/node-versions.js';
import { raceAndKill } from '../privacy-pass/sqlite-processes.js';
import { BETTER_SQLITE3, temporaryDatabasePath } from '../support/sqlite.js';

const builtIn = [nodePath(NODE_VERSIONS.current), 'node:sqlite'];

test.each([
  ['itself', builtIn],
  ['better-sqlite3', [process.execPath, BETTER_SQLITE3]],
])('node:sqlite shares a file with %s, and survives kill -9', (_, other) =>
  raceAndKill([builtIn, other], temporaryDatabasePath()),
);
