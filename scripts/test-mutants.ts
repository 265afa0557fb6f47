/**
 * Runs cargo-mutants over the scheme, the samplers and the encodings. Arguments are passed on.
 * `crate/core/mutants.toml` lists the harmless mutants.
 */

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fail } from './lib/shell.js';
import { needRust, needTool } from './lib/toolchain.js';

/** The exit status if a mutant made the tests hang, which counts as catching it. */
const TIMEOUTS = 3;

needRust();
needTool('cargo-mutants', '27.1.0');
const args = ['mutants', '--config=crate/core/mutants.toml', '-p', 'zkdilithium'];
const { status } = spawnSync('cargo', [...args, ...process.argv.slice(2)], { stdio: 'inherit' });
if (status !== 0 && (status !== TIMEOUTS || readFileSync('mutants.out/missed.txt').length > 0)) {
  fail('Not every mutant was caught: see mutants.out/.');
}
