import type { OwnedBytes } from '../../shared/types.js';
import { instantiate } from '../../wasm/prover/glue.js';
import { call, type Job, type Outcome } from './job.js';

/**
 * Runs jobs on one instance of a wasm build.
 *
 * A call can stop anywhere with no `catch` or `finally` run: a timeout or a full stack does that.
 * Its heap and its stack pointer are then in no known state. So the instance is used again only if
 * its last call reached the end, and is wiped and replaced otherwise.
 */
export function createRunner(module: WebAssembly.Module): (job: Job) => Outcome {
  let instance: ReturnType<typeof instantiate> | undefined;
  let isUnfinished = false;

  function discardUnfinished(): void {
    if (!isUnfinished) return;
    if (instance) new Uint8Array(instance.memory.buffer).fill(0);
    instance = undefined;
    isUnfinished = false;
  }

  return (job) => {
    discardUnfinished();
    instance ??= instantiate(module);
    isUnfinished = true;
    let outcome: Outcome;
    try {
      outcome = call(instance, job) as OwnedBytes;
    } catch (thrown) {
      // The glue throws a refusal's number once the Rust function has returned it.
      if (typeof thrown !== 'number') {
        // This only tidies up sooner. If it does not run, the next call discards the instance.
        discardUnfinished();
        throw thrown;
      }
      outcome = thrown;
    }
    isUnfinished = false;
    return outcome;
  };
}
