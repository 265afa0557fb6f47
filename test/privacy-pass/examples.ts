/** The examples of a page of the docs, as files that can be run. */

import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished } from 'vitest';
import { installBetterSqlite3 } from '../../scripts/lib/sqlite-driver.js';
import { exec, ROOT, remove, temporaryFolder } from '../support/install.js';
import { freePort, start } from './processes.js';

export const pageOf = (name: string) => readFileSync(join(ROOT, 'docs', name), 'utf8');

/** Each example is named by its first line. Free ports take the place of 8001 and 8002. */
export async function examplesOf(page: string, variables = {}) {
  const folder = temporaryFolder();
  afterAll(() => remove(folder));
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/zkdilithium'));
  for (const name of ['redis', 'express', 'hono', '@hono']) {
    symlinkSync(join(ROOT, 'node_modules', name), join(folder, 'node_modules', name));
  }
  symlinkSync(installBetterSqlite3(), join(folder, 'node_modules/better-sqlite3'));
  const ports = { 8001: await freePort(), 8002: await freePort() };
  const codes = new Map();
  function write(name, code) {
    codes.set(name, code);
    writeFileSync(
      join(folder, name),
      code.replace(/\b800[12]\b/g, (port) => ports[port]),
    );
  }
  for (const [, name, code] of pageOf(page).matchAll(/```js\n(?:\/\/ (\S+)\n)?(.*?)```/gs)) {
    write(name, code);
  }
  const env = { ...process.env, FORCE_COLOR: '0', ...variables };
  const run = (name, more?) => exec(process.execPath, [name], folder, { ...env, ...more });
  return {
    folder,
    ports,
    names: [...codes.keys()].join(' '),
    codes,
    write,
    run,
    /** Starts a server, until it is stopped or the test ends. */
    async serve(name) {
      const { stop } = await start(process.execPath, [name], /listening/, { cwd: folder, env });
      onTestFinished(stop);
      return stop;
    },
    /** Runs an example, and checks what it says it prints. */
    check(name) {
      expect(run(name).split('\n')).toEqual(codes.get(name).match(/(?<=\/\/ prints: ).*/g));
    },
  };
}
