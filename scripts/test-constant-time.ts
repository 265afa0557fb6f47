/** Runs keygen, secret key import and signing under valgrind, and shows that a leak would be seen. */

import { spawnSync } from 'node:child_process';
import { nativeEnv, nativeFolder } from './lib/native.js';
import { fail, run, withEnv } from './lib/shell.js';
import { needPrograms } from './lib/system.js';
import { needRust } from './lib/toolchain.js';

/** Valgrind's exit status once it has reported something. */
const LEAK = 99;

needRust();
needPrograms({ valgrind: 'valgrind' });
// The addon's profile and flags, so that this checks the code that is shipped.
run(
  'cargo',
  ['build', '--release', '--locked', '-p', 'zkdilithium-constant-time'],
  withEnv(nativeEnv()),
);

for (const backend of ['scalar', process.arch === 'arm64' ? 'neon' : 'avx2']) {
  for (const control of [[], ['branch'], ['index']]) {
    const args = [
      '-q',
      `--error-exitcode=${LEAK}`,
      `${nativeFolder()}/release/constant-time`,
      backend,
      ...control,
    ];
    const { status, stderr } = spawnSync('valgrind', args, { encoding: 'utf8' });
    const [leak] = control;
    if (status !== (leak ? LEAK : 0)) fail(`valgrind ${args.join(' ')} gave ${status}:\n${stderr}`);
    console.log(
      `${backend}: ${leak ? `a planted secret ${leak} is caught` : 'no secret branch or index'}`,
    );
  }
}
