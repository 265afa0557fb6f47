import type { BackendName } from '../shared/types.js';
import type { Engine } from './engine.js';

/** Where an entry of the package gets its engines. Both methods throw a `ZkDilithiumError`. */
export interface Platform {
  /** The fastest engine that works here. */
  best(): Engine;
  /** The engine of one back end. */
  named(name: BackendName): Engine;
}
