/** Runs cargo-mutants over the scheme, the samplers and the encodings. Arguments are passed on. */

import { run } from './lib/shell.js';
import { needRust, needTool } from './lib/toolchain.js';

needRust();
needTool('cargo-mutants', '27.1.0');
run('cargo', [
  'mutants',
  '--config=crate/core/mutants.toml',
  '-p',
  'zkdilithium',
  ...process.argv.slice(2),
]);
