/**
 * Builds the addon into `native/`: for this machine, or with `--target aarch64-unknown-linux-gnu`.
 * With `--hardened`, it is hardened against Spectre v1, and then checked.
 */

import { readFileSync, rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { countHandovers, FEWEST_HANDOVERS } from './lib/hardening.js';
import { ADDON_CRATE, installAddon, nativeEnv, type Variant } from './lib/native.js';
import { fail, run, withEnv } from './lib/shell.js';
import { ARM_TARGET, needArmLinker, needRust } from './lib/toolchain.js';

const { target, hardened } = parseArgs({
  options: { target: { type: 'string' }, hardened: { type: 'boolean' } },
}).values;
if (target !== undefined && target !== ARM_TARGET) {
  fail(`--target must be ${ARM_TARGET}, not ${target}. Leave it out to build for this machine.`);
}
if (hardened && (target || process.arch !== 'x64')) {
  fail('--hardened builds only on and for x86-64: stable Rust has no such switch for Arm.');
}

const cross = process.platform === 'linux' && process.arch === 'arm64' ? undefined : target;
if (cross) needArmLinker();
else needRust();

const variant: Variant = hardened ? 'hardened' : cross;
const build = ['build', '--release', '--locked', `--package=${ADDON_CRATE}`];
run('cargo', build, withEnv(nativeEnv(variant)));
const addon = installAddon(variant);

if (hardened) {
  const handovers = countHandovers(readFileSync(addon));
  // `npm pack` would ship an addon that stayed.
  process.on('exit', (status) => status === 0 || rmSync(addon));
  if (handovers < FEWEST_HANDOVERS) {
    fail(`The compiler ignored the hardening flag: the addon has ${handovers} hardened calls.`);
  }
  run(process.execPath, ['test/support/addon-vectors.mjs', process.arch]);
  console.log(`Built ${addon}, hardened at ${handovers} calls and returns.`);
} else {
  console.log(`Built ${addon}.`);
}
