/** Loads the native addon. */

import { ZkDilithiumError } from '../shared/errors.js';
import type { BackendName } from '../shared/types.js';
import { addonName } from './addon-name.js';
import { type Core, Engine } from './engine.js';
import type { Platform } from './platform.js';

/** The exports of `crate/node`. */
interface Addon {
  backends(): [BackendName, ...BackendName[]];
  workspaceSize(): number;
  Engine: new (
    backend: BackendName,
  ) => {
    run(memory: Uint8Array, op: number, argument: number): number;
  };
}

function requireAddon(require: (path: string) => unknown): Addon {
  const { platform, arch } = process;
  try {
    return require(`../../native/${addonName(platform, arch)}`) as Addon;
  } catch (cause) {
    throw new ZkDilithiumError(
      'NATIVE_UNAVAILABLE',
      `zkdilithium/native has no addon that loads on ${platform}-${arch}. To get one, run ` +
        "'npm run build:native' and then 'npm pack' in a clone of zkdilithium, and install that " +
        "tarball. Or import 'zkdilithium', which has the same API on WebAssembly",
      { cause },
    );
  }
}

/** @param require - Resolves paths from an entry file of the package. */
export function loadAddon(require: (path: string) => unknown): Platform {
  const addon = requireAddon(require);
  const start = (name: BackendName): Core => {
    const engine = new addon.Engine(name);
    const memory = new Uint8Array(addon.workspaceSize());
    return { memory, workspace: 0, run: (op, argument) => engine.run(memory, op, argument) };
  };
  const names = addon.backends();
  const engines = names.map((name) => new Engine(name, () => start(name)));
  return {
    best: () => engines[0] as Engine,
    named(name: BackendName): Engine {
      const engine = engines[names.indexOf(name)];
      if (engine) return engine;
      const message = `the back end '${name}' cannot run here: this addon has ${names.join(' and ')}`;
      throw new ZkDilithiumError('BACKEND_UNAVAILABLE', message);
    },
  };
}
