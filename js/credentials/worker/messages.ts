/** What a page and its prover's Worker send each other. */

import type { BuildName } from '../prover/builds.js';
import type { Job, Outcome } from '../prover/job.js';

/** The Worker says this when it starts to listen, and when asked. No secret is sent before it. */
export const READY = 'zkdilithium prover 2';

/** The page's first message. A Worker that was already running has said `READY` to nobody. */
export const ARE_YOU_READY = 'zkdilithium prover 2?';

/** The Worker's last words when its script calls `close()`. A page gets no event for that. */
export const CLOSING = 'zkdilithium prover closing';

export interface Order {
  id: number;
  /** The page compiles the build, so that the Worker's script needs no other file. */
  build: { name: BuildName; module: WebAssembly.Module };
  job: Job;
}

export type Answer = { id: number; outcome: Outcome } | { id: number; failure: string };
