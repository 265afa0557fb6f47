import { quantile } from '../../../../bench/harness/statistics.js';

const MOST_BINS = 40;

/** Counts in bins of a round width from zero. The last bin also takes all that lies beyond it. */
export function bin(values: readonly number[]): { width: number; counts: number[] } {
  const end = Math.max(quantile(values, 0.99), Number.EPSILON);
  const power = 10 ** Math.floor(Math.log10(end / MOST_BINS));
  const width = power * ([1, 2, 2.5, 5].find((step) => step * power * MOST_BINS > end) ?? 10);
  // A multiple of four, so that the axis has round labels.
  const length = 4 * (Math.floor(end / width / 4) + 1);
  const findBin = (value: number): number => Math.min(length - 1, Math.floor(value / width));
  const counts = Array.from({ length }, (_, at) => values.filter((v) => findBin(v) === at).length);
  return { width, counts };
}
