/** Loads the native addon. */

import { ZkDilithiumError } from '../shared/errors.js';
import type { BackendName } from '../shared/types.js';
import { addonName } from './addon-name.js';
import { createPlatform, type Platform } from './platform.js';

/** The build puts the hash of the addon's source here: see `scripts/lib/fingerprint.ts`. */
declare const ADDON_FINGERPRINT: string;

/** The exports of `crate/node`. */
interface Addon {
  fingerprint(): string;
  backends(): [BackendName, ...BackendName[]];
  workspaceSize(): number;
  Engine: new (
    backend: BackendName,
  ) => {
    run(memory: Uint8Array, op: number, argument: number): number;
  };
}

function nativeUnavailable(problem: string, cause?: unknown): ZkDilithiumError {
  return new ZkDilithiumError(
    'NATIVE_UNAVAILABLE',
    `zkdilithium/native ${problem}. To get one, run ` +
      "'npm run build:native' and then 'npm pack' in a clone of zkdilithium, and install that " +
      "tarball. Or import 'zkdilithium', which has the same API on WebAssembly",
    { cause },
  );
}

/**
 * The addon, if it was built from this package's source. Another could number its operations or
 * lay out its memory differently, and would then give wrong answers.
 * @param require - Resolves paths from an entry file of the package.
 */
export function requireAddon(require: (path: string) => unknown): Addon {
  const { platform, arch } = process;
  let addon: Addon;
  try {
    addon = require(`../../native/${addonName(platform, arch)}`) as Addon;
  } catch (cause) {
    throw nativeUnavailable(`has no addon that loads on ${platform}-${arch}`, cause);
  }
  if (addon.fingerprint() === ADDON_FINGERPRINT) return addon;
  throw nativeUnavailable('needs an addon built from its own source, and found another');
}

/** @param require - As for {@link requireAddon}. */
export function loadAddon(require: (path: string) => unknown): Platform {
  const addon = requireAddon(require);
  const names = addon.backends();
  return createPlatform({
    names: () => names,
    suits: () => true,
    prepare: (name) => () => {
      const engine = new addon.Engine(name);
      const memory = new Uint8Array(addon.workspaceSize());
      return { memory, workspace: 0, run: (op, argument) => engine.run(memory, op, argument) };
    },
    whyAbsent: `this addon has ${names.join(' and ')}`,
    unavailable: (cause) => nativeUnavailable(`has no addon that works here (${cause})`, cause),
  });
}
