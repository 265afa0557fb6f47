/** The results as a table, bars and a histogram. All are plain elements, so they reflow. */

import type { Result } from '../../../../bench/harness/measure.js';
import { mean } from '../../../../bench/harness/statistics.js';
import { percent, whole } from '../../../../bench/harness/text.js';
import { OPERATIONS, type Operation } from '../../../../bench/harness/workload.js';
import { element, figures, span } from '../dom.js';
import { duration } from '../units.js';
import { bin } from './bins.js';
import { OPERATION_NAMES, subjectName } from './labels.js';
import { NOISY } from './report.js';

function byOperation<T>(
  results: readonly Result[],
  draw: (name: string, group: Result[]) => T,
): T[] {
  const selectResults = (operation: Operation): Result[] =>
    results.filter(({ row }) => row === operation);
  return OPERATIONS.map((operation) => draw(OPERATION_NAMES[operation], selectResults(operation)));
}

function bar(subject: string, share: number, title = ''): HTMLElement {
  const made = element('span', { className: 'bar', title });
  made.dataset.subject = subject;
  made.style.setProperty('--share', String(share));
  return made;
}

/** The two SIMD back ends share a colour, and so an entry. */
const SERIES: Record<string, string> = {
  simd128: 'zkDilithium, WebAssembly with SIMD',
  scalar: 'zkDilithium, WebAssembly without SIMD',
  noble: '@noble/post-quantum, JavaScript',
  Ed25519: 'WebCrypto, native, not post-quantum',
};

/** An entry for each colour that the bars have. */
export function drawLegend(results: readonly Result[]): HTMLElement[] {
  const series = results.map(({ subject }) => (subject === 'relaxed-simd' ? 'simd128' : subject));
  const entries = [...new Set(series)].map((subject) => {
    const entry = element('li', {}, SERIES[subject] ?? subject);
    entry.dataset.subject = subject;
    return entry;
  });
  return [element('li', {}, 'Time for one call; shorter is faster.'), ...entries];
}

export function barCharts(results: readonly Result[]): HTMLElement[] {
  return byOperation(results, (name, group) => {
    const longest = Math.max(...group.map(({ meanMs }) => meanMs));
    const rows = group.flatMap(({ subject, meanMs }) => [
      element('dt', {}, subjectName(subject)),
      element(
        'dd',
        {},
        span('track', bar(subject, meanMs / longest)),
        span('figure', duration(meanMs)),
      ),
    ]);
    const list = element('dl', { className: 'bars' }, ...rows);
    return element('div', { className: 'card' }, element('h3', {}, name), list);
  });
}

export function tableBodies(results: readonly Result[], hasSpreads: boolean): HTMLElement[] {
  return byOperation(results, (name, group) => {
    const rows = group.map(({ subject, meanMs, spread, perSecond }) => {
      const cells = [
        element('td', {}, duration(meanMs)),
        hasSpreads
          ? element('td', { className: spread > NOISY ? 'noisy' : '' }, `+${percent(spread)}`)
          : element('td', {}, '–'),
        element('td', {}, whole(perSecond)),
      ];
      const head = element('th', { scope: 'row' }, subjectName(subject));
      return element('tr', {}, head, ...cells);
    });
    const title = element('tr', {}, element('th', { scope: 'rowgroup', colSpan: 4 }, name));
    return element('tbody', {}, title, ...rows);
  });
}

export function histogram({ subject, messages }: Result): HTMLElement[] {
  if (!messages) return [];
  const { width, counts } = bin(messages.eachMs);
  const tallest = Math.max(...counts);
  const edge = (at: number): string => String(Number((at * width).toPrecision(4)));
  const columns = counts.map((count, at) =>
    bar(subject, count / tallest, `${count} from ${edge(at)} ms`),
  );
  const ariaLabel = `Signing time of ${messages.eachMs.length} messages on ${subjectName(subject)}`;
  const ticks = [0, 1, 2, 3, 4].map((quarter) =>
    span('', `${edge((quarter * counts.length) / 4)}${quarter === 4 ? '+\u00a0ms' : ''}`),
  );
  // The table's mean takes whole batches at their best, so it is not the mean of these bars.
  const summary = figures({
    Median: duration(messages.p50Ms),
    Mean: duration(mean(messages.eachMs)),
    p99: duration(messages.p99Ms),
  });
  return [
    element('dl', { className: 'facts' }, ...summary),
    element('div', { className: 'columns', role: 'img', ariaLabel }, ...columns),
    element('div', { className: 'axis', ariaHidden: 'true' }, ...ticks),
  ];
}
