/** Keygen, sign and verify on every back end and on two yardsticks. It runs in the worker. */

import * as wasm from 'zkdilithium';
import { type Measurement, measure } from '../../../../bench/harness/measure.js';
import { type Ratio, standardRatios } from '../../../../bench/harness/ratios.js';
import {
  listBackends,
  NOBLE,
  nobleSubject,
  zkDilithiumSubject,
} from '../../../../bench/harness/subjects.js';
import { OPERATIONS } from '../../../../bench/harness/workload.js';
import { ed25519Subject } from './ed25519.js';

export interface SignatureTimes extends Measurement {
  /** The back end that the package chooses here. */
  backend: string;
  ratios: Ratio[];
}

export async function timeSignatures(seconds: number): Promise<SignatureTimes> {
  const start = performance.now();
  const ed25519 = await ed25519Subject();
  const subjects = [
    ...[...listBackends(wasm)].map(([name, api]) => zkDilithiumSubject(name, api)),
    nobleSubject(),
    ...(ed25519 ? [ed25519] : []),
  ];
  const measurement = await measure(subjects, OPERATIONS, {
    seconds: seconds - (performance.now() - start) / 1000,
    leastPasses: 3,
    punctual: true,
  });
  return {
    backend: wasm.backend(),
    ...measurement,
    ratios: standardRatios(measurement.results, NOBLE),
  };
}
