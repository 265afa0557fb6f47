/** Runs the fuzz targets named, or all of them: `npm run fuzz -- [--seconds 600] [target…]`. */

import { spawnSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { fail, run, withEnv } from './lib/shell.js';
import { needPrograms } from './lib/system.js';
import { cargoInstall, needRust, needTool } from './lib/toolchain.js';

const CARGO_FUZZ = '0.13.2';
const TARGETS = ['import', 'verify', 'backends', 'credential', 'policy', 'presentation'];

const { values, positionals } = parseArgs({
  options: { seconds: { type: 'string', default: '600' } },
  allowPositionals: true,
});

needRust();
needPrograms({ 'c++': 'g++' });
// Its dependencies' newest releases need a newer Rust than ours.
needTool('cargo-fuzz', CARGO_FUZZ, (prefix) =>
  cargoInstall('cargo-fuzz', CARGO_FUZZ, prefix, '--locked'),
);
for (const target of positionals.length > 0 ? positionals : TARGETS) {
  // No decoder has unsafe code, so a sanitizer would add little but the need for nightly Rust.
  const flags = ['--fuzz-dir=crate/fuzz', '--sanitizer=none', '--release', '--debug-assertions'];
  const args = (seconds: string): string[] => [
    'fuzz',
    'run',
    ...flags,
    target,
    '--',
    `-max_total_time=${seconds}`,
    // By default inputs grow with the count of runs, which keeps those of a slow target tiny.
    '-len_control=0',
  ];
  const control = spawnSync('cargo', args('60'), {
    ...withEnv({ FUZZ_CONTROL: '1' }),
    encoding: 'utf8',
  });
  if (!control.stderr.includes('assertion `left == right` failed')) {
    fail(`${control.stderr}\n${target} did not find its planted fault.`);
  }
  console.log(`${target} finds a planted fault.`);
  run('cargo', args(values.seconds));
}
