/** Which crates have tests, and the cargo commands that build and run them. */

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { Command } from './jobs.js';
import { ADDON_CRATE, nativeEnv } from './native.js';

const TESTED_CRATES = readdirSync('crate')
  .filter((folder) => existsSync(`crate/${folder}/tests`))
  .map((folder) => /^name = "(.*)"/m.exec(readFileSync(`crate/${folder}/Cargo.toml`, 'utf8'))?.[1]);

/** Cargo's flags for each crate that has a `tests/` folder. */
export const TESTED: string[] = TESTED_CRATES.map((name) => `--package=${name}`);

/**
 * Cargo's flags that turn on debug assertions and overflow checks in those crates and in their model.
 * A profile of its own would compile every dependency again.
 */
export const ASSERTIONS: string[] = [...TESTED_CRATES, 'zkdilithium-model'].flatMap((name) =>
  ['debug-assertions', 'overflow-checks'].map(
    (check) => `--config=profile.release.package.${name}.${check}=true`,
  ),
);

/**
 * A cargo command on the optimised build of the tests and the addon. Cargo chooses features from
 * all the crates that it is given, so every step names the same ones and reuses the first's work.
 */
export function optimised(verb: string, args: string[]): Command {
  const crates = [...TESTED, `--package=${ADDON_CRATE}`];
  return {
    program: 'cargo',
    args: [verb, '--release', '--locked', ...crates, ...args],
    env: nativeEnv(),
  };
}

/** The addon's library, and the test programs. */
export const ADDON_AND_TESTS = ['--lib', '--test=*'];

/** The signer's tests that go through a whole field, or thousands of signatures. */
export const EXHAUSTIVE: string[] = [
  'accumulated::test::to_1000',
  'exactness::test::reduction_of_every_residue',
  'exactness::test::inversion_of_every_element',
  'exactness::test::s_box_of_every_element',
  'exactness::test::decompose_of_every_element',
  'exactness::test::every_single_bit_change_is_rejected',
  'integer::reduction_of_sums',
  'integer::every_value_times_the_extremes',
];
