import type { Result } from './measure.js';
import { ROWS, type Row } from './workload.js';

/** How many times as fast as `baseline` a subject is. */
export interface Ratio {
  subject: string;
  baseline: string;
  row: Row;
  ratio: number;
}

/** Where the baseline has no prepared or batch row, its one-shot row stands in. */
export function ratios(results: readonly Result[], subject: string, baseline: string): Ratio[] {
  const base = (row: Row): Result | undefined =>
    results.find((result) => result.subject === baseline && result.row === row);
  return results
    .filter((result) => result.subject === subject && subject !== baseline)
    .flatMap(({ row, meanMs }) => {
      const other = base(row) ?? base(ROWS[row]);
      return other ? [{ subject, baseline, row, ratio: other.meanMs / meanMs }] : [];
    });
}

/** Every subject against `baseline`, and SIMD128 against the scalar build. */
export function standardRatios(results: readonly Result[], baseline: string): Ratio[] {
  const subjects = new Set(results.map(({ subject }) => subject));
  return [
    ...[...subjects].flatMap((subject) => ratios(results, subject, baseline)),
    ...ratios(results, 'simd128', 'scalar'),
  ];
}
