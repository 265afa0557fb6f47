/** `npm test -- [--long] [suite…]`. Without a name it runs the quick suites, and `--long` runs all. */

import { parseArgs } from 'node:util';
import { type Command, runInView, runJobs } from './lib/jobs.js';
import { installAddon } from './lib/native.js';
import { ADDON_AND_TESTS, ASSERTIONS, optimised, THOROUGH } from './lib/rust-tests.js';
import { fail } from './lib/shell.js';
import { installBetterSqlite3 } from './lib/sqlite-driver.js';
import { needRedis } from './lib/system.js';
import { needRust, needWasmBindgen, WASM_TARGET } from './lib/toolchain.js';
import { cargoEnv, RELAXED_SIMD_FLAGS, WASM_BUILDS, type WasmBuild } from './lib/wasm-builds.js';
import { staleModules } from './lib/wasm-modules.js';

/** The tests keep whole vector files and matrices on the stack. */
const STACK_KIB = 4096;

const { values, positionals } = parseArgs({
  options: { long: { type: 'boolean' } },
  allowPositionals: true,
});
const ignoredToo = values.long ? ['--include-ignored'] : [];

/** Installs the stores that the tests of either project run on, and gives the command. */
function vitest(project: string): Command {
  needRedis();
  installBetterSqlite3();
  return {
    program: process.execPath,
    args: ['node_modules/vitest/vitest.mjs', 'run', `--project=${project}`],
    env: values.long ? { ZKDILITHIUM_LONG: '1' } : {},
  };
}

function inWasm(build: WasmBuild, ...args: string[]): Command {
  const suite = ['--package=zkdilithium', '--test=suite', `--target=${WASM_TARGET}`];
  const env = {
    ...cargoEnv(build, STACK_KIB),
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: 'wasm-bindgen-test-runner',
    NODE_ARGS: RELAXED_SIMD_FLAGS.join(','),
  };
  return { program: 'cargo', args: ['test', '--release', '--locked', ...suite, ...args], env };
}

/** Each suite installs what it needs, and gives commands that may run side by side. */
const SUITES = {
  /** Vitest, on the committed wasm and on the addon. */
  js: (): Command[] => [vitest('js')],
  /** Every crate's tests and documentation examples, optimised as the addon is. */
  rust: (): Command[] => [optimised('test', ['--', ...ignoredToo, `--skip=${THOROUGH}`])],
  /** What those two leave out, on the same build. */
  thorough: (): Command[] => [vitest('thorough'), optimised('test', ['--test=*', '--', THOROUGH])],
  /** The same with debug assertions, which check every bound, and with overflow checks. */
  assertions: (): Command[] => [optimised('test', [...ASSERTIONS, '--test=*'])],
  /**
   * The signer's tests inside SIMD128 wasm. Assertions leave out the thorough ones, so those run
   * apart. `--long` adds the other builds, whose committed wasm Vitest tests anyway.
   */
  wasm(): Command[] {
    needWasmBindgen();
    const builds = values.long
      ? WASM_BUILDS.map((build) => inWasm(build, '--', ...ignoredToo))
      : [inWasm('simd128', '--', THOROUGH)];
    return [...builds, inWasm('simd128', ...ASSERTIONS)];
  },
};
type Suite = keyof typeof SUITES;

const QUICK: Suite[] = ['js', 'rust'];
const ALL = Object.keys(SUITES) as Suite[];
const named = positionals.map(
  (name) =>
    ALL.find((suite) => suite === name) ??
    fail(
      `There is no suite '${name}'. The suites are ${ALL.join(', ')}. ` +
        `For one file, run 'npx vitest run ${name}'.`,
    ),
);
const suites = named.length > 0 ? named : values.long ? ALL : QUICK;

needRust();
const stale = suites.includes('js') || suites.includes('thorough') ? staleModules() : [];
if (stale.length > 0) fail(stale.join('\n'));

const commands = suites.flatMap((suite) => SUITES[suite]());
if (suites.some((suite) => [...QUICK, 'thorough'].includes(suite))) {
  runInView(optimised('build', ADDON_AND_TESTS));
  installAddon();
}
await runJobs(commands.map((command) => [command]));
if (suites === QUICK) {
  const rest = ALL.filter((suite) => !QUICK.includes(suite));
  console.log(`These passed. CI also runs 'npm test ${rest.join(' ')}'.`);
}
