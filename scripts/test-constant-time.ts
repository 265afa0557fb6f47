/**
 * Runs keygen, secret key import, signing and the whole prover under valgrind, and shows that a leak
 * would be seen. For the signer, the seed, `K`, `s1`, `s2`, `rnd` and the message are marked
 * undefined, on each native back end and on a native build of the integer kernel.
 */

import { spawnSync } from 'node:child_process';
import { nativeEnv, nativeFolder } from './lib/native.js';
import { fail, run, withEnv } from './lib/shell.js';
import { needPrograms } from './lib/system.js';
import { needRust } from './lib/toolchain.js';

/** Valgrind's exit status once it has reported something. */
const LEAK = 99;

/** Runs a program of the native build as it is, and then with each of its planted leaks. */
function check(name: string, program: string, ...programArgs: string[]): void {
  for (const control of [[], ['branch'], ['index']]) {
    const path = `${nativeFolder()}/release/${program}`;
    const args = ['-q', `--error-exitcode=${LEAK}`, path, ...programArgs, ...control];
    const { status, stdout, stderr } = spawnSync('valgrind', args, { encoding: 'utf8' });
    const [leak] = control;
    if (status !== (leak ? LEAK : 0)) fail(`valgrind ${args.join(' ')} gave ${status}:\n${stderr}`);
    const verdict = leak ? `a planted secret ${leak} is caught` : 'no secret branch or index';
    // The prover prints the instruction set that it chose.
    console.log(`${name}: ${verdict}${stdout && !leak ? ` (${stdout})` : ''}`);
  }
}

needRust();
needPrograms({ valgrind: 'valgrind' });
// The addon's profile and flags, so that this checks the code that is shipped.
const build = ['build', '--release', '--locked', '--package=zkdilithium-constant-time'];
run('cargo', [...build, '--features=prover'], withEnv(nativeEnv()));
for (const backend of ['scalar', process.arch === 'arm64' ? 'neon' : 'avx2']) {
  check(backend, 'constant-time', backend);
}
// NEON is Arm's baseline, so there the prover has one instruction set.
for (const choice of process.arch === 'arm64' ? ['best'] : ['best', 'baseline']) {
  check(`the prover, ${choice}`, 'constant-time-prover', choice);
}

// The integer kernel ships only in wasm, which valgrind cannot run. This is the same source.
run('cargo', [...build, '--features=integer-kernel'], withEnv(nativeEnv()));
check('the integer kernel', 'constant-time', 'integer');
