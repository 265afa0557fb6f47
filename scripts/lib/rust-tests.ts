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

/** How a slow test's name starts, such as one that goes through a whole field. It is cargo's filter. */
export const THOROUGH = 'thorough_';
