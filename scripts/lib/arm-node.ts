/** Debian's Node for arm64, unpacked into the cache. The host's packages stay as they are. */

import {
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { fail, prepare } from './shell.js';
import { CACHE, mayUseApt, needPrograms } from './system.js';
import { needArmLinker } from './toolchain.js';

/** Downloads `nodejs` and all that it needs, with an apt state that knows of nothing installed. */
function download(state: string): string[] {
  const archives = join(state, 'archives');
  for (const folder of ['lists/partial', 'archives/partial']) {
    mkdirSync(join(state, folder), { recursive: true });
  }
  writeFileSync(join(state, 'status'), '');
  const options = [
    'APT::Architecture=arm64',
    'APT::Architectures=arm64',
    `Dir::State=${state}`,
    `Dir::State::lists=${state}/lists`,
    `Dir::State::status=${state}/status`,
    `Dir::Cache=${state}`,
    `Dir::Cache::archives=${archives}`,
  ].flatMap((option) => ['-o', option]);
  const apt = (...args: string[]): void => prepare('apt-get', ['-qq', ...options, ...args]);
  apt('update');
  apt('install', '-y', '--download-only', '--no-install-recommends', 'nodejs');
  const packages = readdirSync(archives).filter((file) => file.endsWith('.deb'));
  return packages.map((file) => join(archives, file));
}

function armNodeRoot(): string {
  const root = join(CACHE, 'node-arm64');
  if (existsSync(root)) return root;
  if (!mayUseApt()) {
    fail(
      'Node for arm64 comes from Debian. There, set ZKDILITHIUM_APT=1 to let this download it ' +
        `into ${root} with apt-get, which needs no root. Or run this on an Arm machine.`,
    );
  }
  const work = `${root}.partial`;
  const unpacked = join(work, 'root');
  rmSync(work, { recursive: true, force: true });
  for (const file of download(work)) prepare('dpkg-deb', ['--extract', file, unpacked]);
  // From Debian 13 on, no package holds `/lib`, where programs look for their loader.
  if (!existsSync(join(unpacked, 'lib'))) symlinkSync('usr/lib', join(unpacked, 'lib'));
  renameSync(unpacked, root);
  rmSync(work, { recursive: true });
  return root;
}

/**
 * Installs what it takes to build for Arm and to run the result here.
 * @returns A folder for `qemu-aarch64 -L`, with Node at `usr/bin/node`.
 */
export function needEmulation(): string {
  needArmLinker();
  needPrograms({ 'qemu-aarch64': 'qemu-user' });
  return armNodeRoot();
}
