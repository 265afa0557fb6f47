/** Runs the fuzz targets named, or all of them: `npm run fuzz -- [--seconds 600] [target…]`. */

import { parseArgs } from 'node:util';
import { run } from './lib/shell.js';
import { needPrograms } from './lib/system.js';
import { needRust, needTool } from './lib/toolchain.js';

const { values, positionals } = parseArgs({
  options: { seconds: { type: 'string', default: '600' } },
  allowPositionals: true,
});

needRust();
needPrograms({ 'c++': 'g++' });
needTool('cargo-fuzz', '0.13.2');
for (const target of positionals.length > 0 ? positionals : ['import', 'verify', 'backends']) {
  // The core has no unsafe code, so a sanitizer would add little but the need for nightly Rust.
  const flags = ['--fuzz-dir=crate/fuzz', '--sanitizer=none', '--release', '--debug-assertions'];
  run('cargo', ['fuzz', 'run', ...flags, target, '--', `-max_total_time=${values.seconds}`]);
}
