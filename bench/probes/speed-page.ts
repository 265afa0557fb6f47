/** The harness in a page. */

import * as wasm from 'zkdilithium';
import type { Schedule } from '../harness/interleave.js';
import { measure } from '../harness/measure.js';
import {
  kernelsAmong,
  listBackends,
  NOBLE,
  nobleSubject,
  zkDilithiumSubject,
} from '../harness/subjects.js';
import type { Row } from '../harness/workload.js';
import { post } from './post.js';

export interface SpeedInput {
  subjects: string[];
  rows: Row[];
  schedule: Schedule;
}

await post(async ({ subjects: names, rows, schedule }: SpeedInput) => {
  const subjects = [...listBackends(wasm), ...kernelsAmong(names, wasm)]
    .filter(([name]) => names.includes(name))
    .map(([name, api]) => zkDilithiumSubject(name, api));
  if (names.includes(NOBLE)) subjects.push(nobleSubject());
  if (subjects.length === 0) throw new Error(`none of ${names.join(', ')} runs here`);
  return measure(subjects, rows, schedule);
});
