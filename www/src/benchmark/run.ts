/** The page's benchmark. It runs in the worker. */

import * as wasm from 'zkdilithium';
import type { Progress } from '../../../bench/harness/interleave.js';
import { type Measurement, measure } from '../../../bench/harness/measure.js';
import { type Ratio, standardRatios } from '../../../bench/harness/ratios.js';
import {
  backendsOf,
  NOBLE,
  nobleSubject,
  zkDilithiumSubject,
} from '../../../bench/harness/subjects.js';
import { OPERATIONS } from '../../../bench/harness/workload.js';
import { ed25519Subject } from './ed25519.js';

export interface Report extends Measurement {
  /** The back end that the package chooses here. */
  backend: string;
  userAgent: string;
  ratios: Ratio[];
}

export async function runBenchmark(
  seconds: number,
  report: (progress: Progress) => void,
): Promise<Report> {
  const ed25519 = await ed25519Subject();
  const subjects = [
    ...[...backendsOf(wasm)].map(([name, api]) => zkDilithiumSubject(name, api)),
    nobleSubject(),
    ...(ed25519 ? [ed25519] : []),
  ];
  // Each report wakes the main thread, which must not compete with the benchmark.
  let shown = -1;
  function onProgress(progress: Progress): void {
    const percent = Math.floor(progress.done * 100);
    if (percent !== shown) report(progress);
    shown = percent;
  }
  const measurement = await measure(subjects, OPERATIONS, { seconds, leastPasses: 2, onProgress });
  return {
    backend: wasm.backend(),
    userAgent: navigator.userAgent,
    ...measurement,
    ratios: standardRatios(measurement.results, NOBLE),
  };
}
