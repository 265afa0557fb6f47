/** Builds the addon into `native/`: for this machine, or with `--target aarch64-unknown-linux-gnu`. */

import { parseArgs } from 'node:util';
import { ADDON_CRATE, installAddon, nativeEnv } from './lib/native.js';
import { fail, run, withEnv } from './lib/shell.js';
import { ARM_TARGET, needArmLinker, needRust } from './lib/toolchain.js';

const { target } = parseArgs({ options: { target: { type: 'string' } } }).values;
if (target !== undefined && target !== ARM_TARGET) {
  fail(`--target must be ${ARM_TARGET}, not ${target}. Leave it out to build for this machine.`);
}

const cross = process.platform === 'linux' && process.arch === 'arm64' ? undefined : target;
if (cross) needArmLinker();
else needRust();

const build = ['build', '--release', '--locked', `--package=${ADDON_CRATE}`];
run('cargo', cross ? [...build, `--target=${cross}`] : build, withEnv(nativeEnv(cross)));
console.log(`Built ${installAddon(cross)}.`);
