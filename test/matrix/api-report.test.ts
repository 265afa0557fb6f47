/** The control for `npm run api-report`. */

import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { exec, ROOT, remove, temporaryFolder } from '../support/install.js';

test('a change to one signature of one entry fails the comparison', () => {
  const folder = temporaryFolder();
  onTestFinished(() => remove(folder));
  const script = ['--import=tsx', 'scripts/api-report.ts', '--folder', folder];
  cpSync(join(ROOT, 'test/api-report'), folder, { recursive: true });

  const report = join(folder, 'native.api.md');
  writeFileSync(report, readFileSync(report, 'utf8').replace('(seed?: Bytes)', '(seed: Bytes)'));
  expect(() => exec(process.execPath, script, ROOT)).toThrow(
    'The API of ./dist/esm/native.js differs from its report',
  );
});
