/** Reaches the cores that the package starts, which its API keeps to itself. */

import { Op } from '../../js/wasm/abi.js';

/** Runs an operation of a core. */
export type Run = (op: number, argument: number) => number;

export interface Cores {
  /** The memory of each core that has started, oldest first, as it is now. */
  memories: (() => Uint8Array)[];
  /** While this is set, each operation goes through it. */
  intercept?: ((run: Run, op: number, argument: number) => number) | undefined;
  /** What a module that imports `test.probe` calls. */
  probe?: ((site: number) => void) | undefined;
  /** Stops watching. */
  restore(): void;
}

const through = (cores: Cores, run: Run, op: number, argument: number): number =>
  cores.intercept ? cores.intercept(run, op, argument) : run(op, argument);

/** Watches each wasm instance that is made from now on. */
export function watchWasm(): Cores {
  const { Instance } = WebAssembly;
  const cores: Cores = { memories: [], restore: () => Object.assign(WebAssembly, { Instance }) };
  class Watched {
    readonly exports: WebAssembly.Exports;

    constructor(module: WebAssembly.Module, imports: WebAssembly.Imports) {
      const test = { probe: (site: number) => cores.probe?.(site) };
      const { exports } = new Instance(module, { ...imports, test });
      const run: Run = (op, argument) => through(cores, exports.run as Run, op, argument);
      cores.memories.push(() => new Uint8Array((exports.memory as WebAssembly.Memory).buffer));
      this.exports = { ...exports, run };
    }
  }
  Object.assign(WebAssembly, { Instance: Watched });
  return cores;
}

/** Watches the workspace of each engine of the addon that runs from now on. */
export function watchAddon(addon: {
  Engine: { prototype: { run(memory: Uint8Array, op: number, argument: number): number } };
}): Cores {
  const { prototype } = addon.Engine;
  const { run } = prototype;
  const seen = new WeakSet<Uint8Array>();
  const cores: Cores = { memories: [], restore: () => Object.assign(prototype, { run }) };
  prototype.run = function (memory, op, argument) {
    if (!seen.has(memory)) cores.memories.push(() => memory);
    seen.add(memory);
    return through(cores, run.bind(this, memory), op, argument);
  };
  return cores;
}

/** Makes the core trap in place of the next `target` operation, which must follow a message. */
export function trapAt(cores: Cores, target: number): void {
  cores.intercept = (run, op, argument) => {
    if (op !== target) return run(op, argument);
    cores.intercept = undefined;
    // A piece longer than the window fails a bounds check, and Rust panics.
    return run(Op.Update, 2 ** 30);
  };
}
