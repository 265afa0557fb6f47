/** What a run of the benchmark gives, and what must be said beside its figures. */

import { percent } from '../../../../bench/harness/text.js';
import { INPUTS } from '../../../../bench/harness/workload.js';
import { duration } from '../units.js';
import { browserName, subjectName } from './labels.js';
import type { ProofTimes } from './proofs.js';
import type { SignatureTimes } from './signatures.js';

export interface Report extends SignatureTimes {
  /** When the run ended, in ISO 8601. */
  date: string;
  /** Of the package. */
  version: string;
  userAgent: string;
  /** The duration that was chosen. */
  seconds: number;
  proofs: ProofTimes;
}

/** Above this spread, even the best pass has probably been disturbed. */
export const NOISY = 0.5;

export function formatTime({ date }: Report): string {
  return new Date(date).toLocaleTimeString();
}

/** Which run the figures are from, and how they were taken. */
export function label(report: Report): string {
  const { seconds, version, userAgent, backend, passes, inputs, tickMs } = report;
  return (
    `Results of the ${seconds}-second run that ended at ${formatTime(report)}: zkdilithium ${version} ` +
    `in ${browserName(userAgent)}, which uses the ${subjectName(backend)} back end. ` +
    `${passes} ${passes === 1 ? 'pass' : 'passes'} over ${inputs} of the ${INPUTS} inputs, on a ` +
    `clock with steps of ${duration(tickMs)}. Every timed output was checked.`
  );
}

/** The reasons to distrust the figures. Empty if there are none. */
export function caveats({ results, passes, inputs }: SignatureTimes): string {
  const spread = Math.max(...results.map((result) => result.spread));
  return [
    spread > NOISY &&
      `The spread reached ${percent(spread)}, so this device was busy and the figures are rough. ` +
        'Close other programs, and run it again.',
    passes < 2 && 'There was time for one pass only, so noise could not be told from real work.',
    inputs < INPUTS / 4 &&
      `There was time for only ${inputs} messages, so the signing times depend on their luck. ` +
        'A longer run takes more.',
  ]
    .filter(Boolean)
    .join(' ');
}
