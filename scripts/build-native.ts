/** Builds the addon into `native/`: for this machine, or with `--target aarch64-unknown-linux-gnu`. */

import { copyFileSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { addonName } from '../js/engine/addon-name.js';
import { notices } from './lib/notices.js';
import { fail, run } from './lib/shell.js';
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

// Panic messages would carry this machine's paths into the tarball.
const cargoHome = process.env.CARGO_HOME ?? join(homedir(), '.cargo');
const rustflags = [`--remap-path-prefix=${cargoHome}=cargo`];
run('cargo', [
  ...['build', '--release', '--locked', '-p', 'zkdilithium-node', '--target-dir=target/addon'],
  '--config=profile.release.strip=true',
  `--config=build.rustflags=${JSON.stringify(rustflags)}`,
  ...(cross ? ['--target', ARM_TARGET] : []),
]);

const library = LIBRARIES[platform] ?? 'libzkdilithium_node.so';
const addon = `native/${addonName(platform, arch)}`;
mkdirSync('native', { recursive: true });
// Overwriting the file in place would crash any process that has it loaded.
copyFileSync(`target/addon/${cross ? `${ARM_TARGET}/` : ''}release/${library}`, `${addon}.new`);
renameSync(`${addon}.new`, addon);
writeFileSync(`${addon}.NOTICES.txt`, notices('zkdilithium-node', target ?? 'host-tuple'));
console.log(`Built ${addon}.`);
