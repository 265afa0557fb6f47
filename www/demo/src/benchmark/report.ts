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

/**
 * A spread compares passes. A second pass that was broken off reached only some batches, so what the
 * harness makes of it is neither shown nor exported.
 */
export const hasSpreads = ({ passes }: SignatureTimes): boolean => passes >= 2;

export function exportJson(report: Report): string {
  const results = report.results.map((each) =>
    hasSpreads(report) ? each : { ...each, spread: null },
  );
  return `${JSON.stringify({ ...report, results }, undefined, 2)}\n`;
}

export function formatTime({ date }: Report): string {
  return new Date(date).toLocaleTimeString();
}

/** Which run the figures are from, and how they were taken. */
export function label(report: Report): string {
  const { seconds, version, userAgent, backend, passes, inputs, tickMs } = report;
  return (
    `Results of the ${seconds}-second run that ended at ${formatTime(report)}: zkdilithium ${version} ` +
    `in ${browserName(userAgent)}, which uses the ${subjectName(backend)} back end. ` +
    `${passes} whole ${passes === 1 ? 'pass' : 'passes'} over ${inputs} of the ${INPUTS} inputs, on a ` +
    `clock with steps of ${duration(tickMs)}. Every timed output was checked.`
  );
}

/** The reasons to distrust the figures. Empty if there are none. */
export function caveats(times: SignatureTimes): string {
  const { results, inputs } = times;
  const spread = Math.max(...results.map((result) => result.spread));
  return [
    hasSpreads(times) &&
      spread > NOISY &&
      `The spread reached ${percent(spread)}, so this device was busy and the figures are rough. ` +
        'Close other programs, and run it again.',
    !hasSpreads(times) &&
      'There was time for one whole pass only, so there is no spread, and noise could not be told from real work.',
    inputs < INPUTS / 4 &&
      `There was time for only ${inputs} messages, so the signing times depend on their luck. ` +
        'A longer run takes more.',
  ]
    .filter(Boolean)
    .join(' ');
}
