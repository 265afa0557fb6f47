import { requireAddon } from '../../engine/addon.js';
import type { ProverBackend } from '../types.js';
import { call, type Functions } from './job.js';
import { createProver, type Prover } from './prover.js';

/** The prover's exports in `crate/node`. Each call copies its arguments before it returns. */
interface Addon extends Functions<Promise<Uint8Array | number>> {
  proverBackend(): ProverBackend;
}

/**
 * The native prover, on Node's thread pool.
 * @param require - Resolves paths from an entry file of the package.
 */
export function addonProver(require: (path: string) => unknown): Prover {
  const addon = requireAddon(require) as unknown as Addon;
  return createProver(async () => ({
    name: addon.proverBackend(),
    async run(job) {
      const outcome = await call(addon, job);
      // The addon gives a `Buffer`.
      return typeof outcome === 'number' ? outcome : new Uint8Array(outcome);
    },
  }));
}
