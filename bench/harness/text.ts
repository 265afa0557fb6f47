/** Figures as text. */

import type { Measurement } from './measure.js';
import type { Ratio } from './ratios.js';

/** Three significant digits, and never an exponent. */
export function digits(value: number): string {
  return value >= 100 ? value.toFixed(0) : value.toPrecision(3);
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

export function whole(value: number): string {
  return Math.round(value).toLocaleString('en-US');
}

/** Columns of text: the first `labels` aligned left, the others right. */
export function table(lines: readonly (readonly string[])[], labels = 1): string {
  const width = (column: number): number => Math.max(...lines.map((l) => l[column]?.length ?? 0));
  const pad = (text: string, column: number): string =>
    column < labels ? text.padEnd(width(column)) : text.padStart(width(column));
  return lines.map((line) => line.map(pad).join('  ').trimEnd()).join('\n');
}

/** The table of results with a column of ratios for each baseline, then the checksums. */
export function measurementText(measurement: Measurement, ratios: readonly Ratio[]): string {
  const { results, subjects, statistic, inputs, passes } = measurement;
  const baselines = [...new Set(ratios.map(({ baseline }) => baseline))];
  const head = ['', '', 'mean ms', 'spread', 'a second', 'p50 ms', 'p99 ms'];
  const lines = results.flatMap(({ row, subject, meanMs, spread, perSecond, messages }, index) => {
    const against = (baseline: string): string => {
      const found = ratios.find(
        (r) => r.row === row && r.subject === subject && r.baseline === baseline,
      );
      return found ? `${found.ratio.toFixed(2)}×` : '';
    };
    const startsRow = results[index - 1]?.row !== row;
    const line = [
      ...[startsRow ? row : '', subject, digits(meanMs), `+${percent(spread)}`, whole(perSecond)],
      ...(messages ? [digits(messages.p50Ms), digits(messages.p99Ms)] : ['', '']),
      ...baselines.map(against),
    ];
    return startsRow && index > 0 ? [[], line] : [line];
  });
  const checksums = subjects.map(({ name, scheme, checksum }) => [
    name,
    scheme,
    checksum ?? 'none',
  ]);
  return [
    table([[...head, ...baselines.map((name) => `vs ${name}`)], ...lines], 2),
    `Time: the ${statistic} (${inputs} inputs, ${passes} passes).\n` +
      'Spread: how much slower the median pass is. Ratios: times as fast.',
    table([['subject', 'scheme', 'checksum'], ...checksums], 3),
  ].join('\n\n');
}
