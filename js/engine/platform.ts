/** Chooses among the back ends of an entry, and tests each before its first use. */

import { ZkDilithiumError } from '../shared/errors.js';
import type { BackendName, KernelName } from '../shared/types.js';
import { Engine } from './engine.js';
import { passesSelfTest } from './self-test.js';
import type { Core } from './workspace.js';

/** Where an entry of the package gets its engines. Both methods throw a `ZkDilithiumError`. */
export interface Platform {
  /** The fastest engine that works here. */
  best(): Engine;
  /** The engine of one back end. */
  named(name: BackendName | KernelName): Engine;
}

/** What the wasm builds and the addon each have to say about their back ends. */
export interface Backends {
  /** Fastest first. */
  names(): readonly BackendName[];
  /** Whether a back end is worth choosing here, if it runs. Throwing means no. */
  suits(name: BackendName): boolean;
  /**
   * Prepares a back end. Each call of the result starts a new core.
   * @param kernel - The Poseidon kernel of `simd128`, if the processor is not to decide it.
   */
  prepare(name: BackendName, kernel?: string): () => Core;
  /** Why a back end that is not among `names` cannot run. */
  whyAbsent: string;
  /** The error for when no back end runs. */
  unavailable(cause: unknown): ZkDilithiumError;
}

/** A full stack or a lack of memory says nothing about a back end. Firefox has `InternalError`. */
function isTransient(error: unknown): boolean {
  const { name, cause } = (error ?? {}) as Partial<Error>;
  return (
    name === 'RangeError' || name === 'InternalError' || (Boolean(cause) && isTransient(cause))
  );
}

function splitName(name: BackendName | KernelName): [backend: BackendName, kernel?: string] {
  const kernel = /^simd128-(.+)/.exec(name)?.[1];
  return kernel ? ['simd128', kernel] : [name as BackendName];
}

/** Only success is remembered, so a call that fails or is cut short decides nothing for the next. */
export function createPlatform(backends: Backends): Platform {
  const engines = new Map<string, Engine>();
  let best: Engine | undefined;

  function load(name: BackendName | KernelName): Engine {
    let engine = engines.get(name);
    if (engine) return engine;
    const [backend, kernel] = splitName(name);
    engine = new Engine(backend, backends.prepare(backend, kernel));
    if (!passesSelfTest(engine)) throw new Error('it fails its known-answer test on this engine');
    engines.set(name, engine);
    return engine;
  }

  function choose(): Engine {
    let cause: unknown;
    for (const name of backends.names()) {
      try {
        if (backends.suits(name)) return load(name);
      } catch (error) {
        cause = error;
        if (isTransient(error)) break;
      }
    }
    throw backends.unavailable(cause);
  }

  const platform: Platform = {
    best: () => (best ??= choose()),
    named(name) {
      let cause: unknown = backends.whyAbsent;
      if (backends.names().includes(splitName(name)[0])) {
        try {
          return load(name);
        } catch (error) {
          cause = error;
        }
        // If no back end can run, that is the better explanation.
        platform.best();
      }
      const message = `the back end '${name}' cannot run here: ${cause}`;
      throw new ZkDilithiumError('BACKEND_UNAVAILABLE', message, { cause });
    },
  };
  return platform;
}
