/**
 * The one optimised native build. The addon and the Rust tests share its profile, its flags and its
 * folder, so that their dependencies are compiled once.
 */

import { copyFileSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { addonName } from '../../js/engine/addon-name.js';
import { addonFingerprint } from './fingerprint.js';
import { HARDENING_FLAG } from './hardening.js';
import { notices } from './notices.js';
import { fail, output } from './shell.js';
import { ARM_TARGET, pathRemapping, withRustflags } from './toolchain.js';

export const ADDON_CRATE = 'zkdilithium-node';

/** A build for another target, or a hardened one. The plain build for this machine has no name. */
export type Variant = typeof ARM_TARGET | 'hardened' | undefined;

/** Builds with other flags, plain `cargo` among them, would undo each other's work in one folder. */
export const nativeFolder = (variant?: Variant): string =>
  resolve('target', variant === ARM_TARGET ? 'cross' : (variant ?? 'native'));

const LIBRARIES: Record<string, string> = {
  darwin: 'libzkdilithium_node.dylib',
  win32: 'zkdilithium_node.dll',
};

/**
 * The target that cargo is given, if any. With one, the compiler flags do not reach build scripts:
 * those are unoptimised, and LLVM's hardening makes unoptimised code crash.
 */
function namedTarget(variant: Variant): string | undefined {
  if (variant !== 'hardened') return variant;
  return output('rustc', ['--print=host-tuple']) ?? fail('rustc did not name its host.');
}

/** The environment in which cargo makes the build. The caller's own compiler flags are kept. */
export function nativeEnv(variant?: Variant): Record<string, string> {
  const { CARGO_ENCODED_RUSTFLAGS: encoded, RUSTFLAGS: plain = '' } = process.env;
  const own = (encoded?.split('\x1f') ?? plain.split(/\s+/)).filter((flag) => flag !== '');
  const target = namedTarget(variant);
  return {
    ...(target && { CARGO_BUILD_TARGET: target }),
    CARGO_TARGET_DIR: nativeFolder(variant),
    ZKDILITHIUM_FINGERPRINT: addonFingerprint(),
    ...withRustflags([
      ...own,
      ...(variant === 'hardened' ? [HARDENING_FLAG] : []),
      ...pathRemapping(),
    ]),
  };
}

/** Copies the addon that cargo has built into `native/`, with its notices, and returns its path. */
export function installAddon(variant?: Variant): string {
  const cross = variant === ARM_TARGET ? variant : undefined;
  const [platform, arch] = cross ? ['linux', 'arm64'] : [process.platform, process.arch];
  const library = LIBRARIES[platform] ?? 'libzkdilithium_node.so';
  const addon = `native/${addonName(platform, arch)}`;
  const built = resolve(nativeFolder(variant), namedTarget(variant) ?? '', 'release', library);
  mkdirSync('native', { recursive: true });
  // Overwriting the file in place would crash any process that has it loaded.
  copyFileSync(built, `${addon}.new`);
  renameSync(`${addon}.new`, addon);
  writeFileSync(`${addon}.NOTICES.txt`, notices(ADDON_CRATE, cross ?? 'host-tuple'));
  return addon;
}
