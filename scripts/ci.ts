/** The stages of `.ci/run`, apart from `npm test`. */

import { needEmulation } from './lib/arm-node.js';
import { type Command, runJobs } from './lib/jobs.js';
import { needMatrix } from './lib/matrix.js';
import { fail } from './lib/shell.js';
import { installBetterSqlite3 } from './lib/sqlite-driver.js';
import { needPrograms, needRedis } from './lib/system.js';
import { ARM_TARGET, needRust, needWasmPack, WASM_TARGET } from './lib/toolchain.js';

const npm = (script: string, ...args: string[]): Command => ({
  program: 'npm',
  args: ['run', script, '--', ...args],
  // Nothing is compiled twice here, so the records for doing that quickly would be wasted.
  env: { CARGO_INCREMENTAL: '0' },
});

const STAGES: Record<string, () => unknown> = {
  /** What `npm test` would install. Two installers must not run at once, so this comes first. */
  toolchain(): void {
    needRust(WASM_TARGET, ARM_TARGET);
    needRedis();
    installBetterSqlite3();
  },

  /** What the checks would install. Downloads come first, while `npm test` keeps the cores busy. */
  tools(): void {
    needMatrix();
    needPrograms({ valgrind: 'valgrind' });
    if (process.arch !== 'arm64') needEmulation();
    needWasmPack();
  },

  /** The longest jobs come first. Commands that would wait for one target folder share a job. */
  checks: (): Promise<void> =>
    runJobs([
      [npm('test:matrix')],
      [npm('build:wasm', '--check'), npm('test', 'wasm')],
      [npm('test', 'thorough'), npm('test', 'assertions'), npm('test:constant-time')],
      [npm('test:aarch64')],
      [npm('lint')],
      [npm('api-report')],
    ]),
};

const stage = STAGES[process.argv[2] ?? ''];
await (stage ?? fail(`Usage: ci.ts ${Object.keys(STAGES).join('|')}`))();
