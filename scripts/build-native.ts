/** Builds the addon into `native/`: for this machine, or with `--target aarch64-unknown-linux-gnu`. */

import { copyFileSync, mkdirSync, renameSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { addonName } from '../js/engine/addon-name.js';
import { fail, run, withEnv } from './lib/shell.js';
import { ARM_TARGET, needArmLinker, needRust } from './lib/toolchain.js';

const LIBRARIES: Record<string, string> = {
  darwin: 'libzkdilithium_node.dylib',
  win32: 'zkdilithium_node.dll',
};

const { target } = parseArgs({ options: { target: { type: 'string' } } }).values;
if (target !== undefined && target !== ARM_TARGET) {
  fail(`--target must be ${ARM_TARGET}, not ${target}. Leave it out to build for this machine.`);
}

const [platform, arch] = target ? ['linux', 'arm64'] : [process.platform, process.arch];
const cross = platform !== process.platform || arch !== process.arch;
if (cross) needArmLinker();
else needRust();

const args = ['build', '--release', '--locked', '-p', 'zkdilithium-node', '--target-dir=target'];
run(
  'cargo',
  cross ? [...args, '--target', ARM_TARGET] : args,
  withEnv({ CARGO_PROFILE_RELEASE_STRIP: 'true' }),
);

const library = LIBRARIES[platform] ?? 'libzkdilithium_node.so';
const addon = `native/${addonName(platform, arch)}`;
mkdirSync('native', { recursive: true });
// Overwriting the file in place would crash any process that has it loaded.
copyFileSync(`target/${cross ? `${ARM_TARGET}/` : ''}release/${library}`, `${addon}.new`);
renameSync(`${addon}.new`, addon);
console.log(`Built ${addon}.`);
