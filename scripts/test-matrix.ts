/**
 * Runs the packed package in every browser, runtime and bundler that it supports, and installs
 * those first. Arguments go to Vitest: `npm run test:matrix -- browsers`.
 */

import { MATRIX_FOLDER, needMatrix } from './lib/matrix.js';
import { run } from './lib/shell.js';

needMatrix();
run(process.execPath, [
  'node_modules/vitest/vitest.mjs',
  'run',
  `--config=${MATRIX_FOLDER}/vitest.config.ts`,
  ...process.argv.slice(2),
]);
