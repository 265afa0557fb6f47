/** The benchmark. Nothing in this folder uses an API of Node, so that browsers run it too. */

import { Cell } from './cell.js';
import { clockTick, interleave, type Schedule } from './interleave.js';
import { Outputs } from './outputs.js';
import { quantile } from './statistics.js';
import type { Subject } from './task.js';
import { ROWS, type Row } from './workload.js';

export interface Result {
  subject: string;
  row: Row;
  meanMs: number;
  spread: number;
  perSecond: number;
  /** The time of each input, for signing and Privacy Pass. */
  messages?: { p50Ms: number; p99Ms: number; eachMs: number[] };
}

export interface Measurement {
  statistic: string;
  inputs: number;
  passes: number;
  tickMs: number;
  subjects: { name: string; scheme: string; checksum: string | undefined }[];
  results: Result[];
}

const STATISTIC = 'mean over all inputs, with each batch at its best pass';

/** Times those of `rows` that each subject has. Throws if an output is wrong. */
export async function measure(
  subjects: readonly Subject[],
  rows: readonly Row[],
  schedule: Schedule,
): Promise<Measurement> {
  const outputs = new Outputs();
  const entries = rows.flatMap((row) =>
    subjects.flatMap((subject) => {
      const task = subject.tasks[row];
      if (!task) return [];
      const cell = new Cell(task, (lap, index) => outputs.check(subject, row, index, lap.checksum));
      return [{ subject: subject.name, row, cell }];
    }),
  );
  if (entries.length === 0) throw new Error(`no subject has a row for ${rows.join(' or ')}`);
  const tickMs = clockTick();
  const cells = entries.map(({ cell }) => cell);
  const { inputs, passes } = await interleave(cells, tickMs, schedule);

  const results = entries.map(({ subject, row, cell }): Result => {
    const { meanMs, spread, callsMs } = cell.timing(tickMs);
    const result = { subject, row, meanMs, spread, perSecond: 1000 / meanMs };
    if (ROWS[row] === 'keygen' || ROWS[row] === 'verify' || row === 'sign, batch') return result;
    const [p50Ms, p99Ms] = [quantile(callsMs, 0.5), quantile(callsMs, 0.99)];
    return { ...result, messages: { p50Ms, p99Ms, eachMs: callsMs } };
  });
  return {
    statistic: STATISTIC,
    inputs,
    passes,
    tickMs,
    subjects: subjects.map(({ name, scheme }) => ({
      name,
      scheme,
      checksum: outputs.getChecksum(name),
    })),
    results,
  };
}
