/** The options of the commands that run the harness. */

import { positiveOption } from './command.js';
import type { Schedule } from './harness/interleave.js';

export const HARNESS_OPTIONS = {
  subjects: { type: 'string' },
  operations: { type: 'string' },
  seconds: { type: 'string', default: '30' },
  passes: { type: 'string', default: '3' },
  rounds: { type: 'string', default: '15' },
  json: { type: 'boolean', default: false },
} as const;

export const HARNESS_USAGE = `
  --subjects LIST    such as simd128,scalar,noble (default: all that run)
  --operations LIST  such as keygen,sign,verify,present (default: all)
  --seconds N        about how long to run (default: ${HARNESS_OPTIONS.seconds.default})
  --passes N         the fewest passes over the inputs (default: ${HARNESS_OPTIONS.passes.default})
  --rounds N         how many presentations to time (default: ${HARNESS_OPTIONS.rounds.default})
  --json             prints JSON`;

export const readRounds = (values: { rounds: string }): number =>
  Math.ceil(positiveOption('rounds', values.rounds));

export function readSchedule(values: { seconds: string; passes: string }): Schedule {
  return {
    seconds: positiveOption('seconds', values.seconds),
    leastPasses: positiveOption('passes', values.passes),
  };
}
