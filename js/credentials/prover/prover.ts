/** The prover, whichever of its bindings runs it. Arguments arrive checked. */

import { ZkDilithiumError } from '../../shared/errors.js';
import { randomBytes } from '../../shared/random.js';
import type { OwnedBytes } from '../../shared/types.js';
import type { CheckedPolicy } from '../policy.js';
import { encodePolicy } from '../policy-encoding.js';
import type { PresentationFault, ProverBackend } from '../types.js';
import { type Job, type Outcome, Refusal } from './job.js';

/** One build of the Rust prover, ready to run. */
export interface Binding {
  readonly name: ProverBackend;
  run(job: Job): Outcome | Promise<Outcome>;
}

export interface Prover {
  load(): Promise<ProverBackend>;
  present(credential: Uint8Array, policy: CheckedPolicy, counter: number): Promise<OwnedBytes>;
  /** The tag and the encoded shown values, or the reason for a refusal. */
  verify(
    presentation: Uint8Array,
    info: Uint8Array,
    policy: CheckedPolicy,
  ): Promise<OwnedBytes | PresentationFault>;
}

const SEED_LENGTH = 32;

function blameProver({ name }: Binding, problem: string, cause?: unknown): ZkDilithiumError {
  return new ZkDilithiumError('INTERNAL', `the ${name} prover failed: ${problem}`, { cause });
}

async function run(binding: Binding, job: Job): Promise<Outcome> {
  let outcome: Outcome;
  try {
    outcome = await binding.run(job);
  } catch (cause) {
    throw cause instanceof ZkDilithiumError ? cause : blameProver(binding, String(cause), cause);
  }
  if (outcome === Refusal.BadArgument) throw blameProver(binding, 'it refused checked arguments');
  return outcome;
}

/**
 * @param best - Loads the fastest binding that runs here.
 * @param spare - Loads one to try when the best makes a proof that fails its own check.
 */
export function createProver(best: () => Promise<Binding>, spare?: () => Promise<Binding>): Prover {
  let load = best;

  return {
    load: async () => (await load()).name,

    async present(credential, policy, counter) {
      const encoded = encodePolicy(policy);
      async function attempt(binding: Binding): Promise<Outcome> {
        // Two proofs from one seed would give the secret away, so a second attempt draws again.
        const seed = randomBytes(SEED_LENGTH);
        try {
          return await run(binding, ['present', credential, encoded, counter, seed]);
        } finally {
          seed.fill(0);
        }
      }

      const binding = await load();
      let outcome = await attempt(binding);
      if (typeof outcome === 'number' && spare && binding.name !== 'scalar') {
        outcome = await attempt(await spare());
        // Only now is it known that the fault lay with the first build.
        if (typeof outcome !== 'number') load = spare;
      }
      if (typeof outcome !== 'number') return outcome;
      throw blameProver(binding, 'its proof did not verify, and was not handed out');
    },

    async verify(presentation, info, policy) {
      const outcome = await run(await load(), ['verify', presentation, info, encodePolicy(policy)]);
      if (typeof outcome !== 'number') return outcome;
      if (outcome === Refusal.UnsupportedFormat) return 'unsupported-format';
      return outcome === Refusal.Malformed ? 'malformed' : 'invalid-proof';
    },
  };
}
