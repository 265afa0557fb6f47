/** A call of the Rust prover as plain data, which can be sent to a Worker. */

import type { OwnedBytes } from '../../shared/types.js';

export { Refusal } from '../../wasm/prover/refusal.js';

/** `policy` is what `encodePolicy` gives. */
export type PresentArguments = [
  credential: Uint8Array,
  policy: Uint8Array,
  counter: number,
  seed: Uint8Array,
];
export type VerifyArguments = [presentation: Uint8Array, info: Uint8Array, policy: Uint8Array];

export type Job = ['present', ...PresentArguments] | ['verify', ...VerifyArguments];

/** The answer, or the number of a `Refusal`. */
export type Outcome = OwnedBytes | number;

/** The two functions, which the wasm module and the addon both have. */
export interface Functions<Result> {
  present(...args: PresentArguments): Result;
  verify(...args: VerifyArguments): Result;
}

export function call<Result>(functions: Functions<Result>, job: Job): Result {
  if (job[0] === 'present') return functions.present(...(job.slice(1) as PresentArguments));
  return functions.verify(...(job.slice(1) as VerifyArguments));
}
