/** The results as a table, bars and a histogram. All are plain elements, so they reflow. */

import type { Result } from '../../../bench/harness/measure.js';
import { percent, whole } from '../../../bench/harness/text.js';
import { OPERATIONS, type Operation } from '../../../bench/harness/workload.js';
import { element, span } from '../dom.js';
import { duration } from '../units.js';
import { bin } from './bins.js';
import { OPERATION_NAMES, subjectName } from './labels.js';

function byOperation<T>(
  results: readonly Result[],
  draw: (name: string, group: Result[]) => T,
): T[] {
  const groupOf = (operation: Operation): Result[] =>
    results.filter(({ row }) => row === operation);
  return OPERATIONS.map((operation) => draw(OPERATION_NAMES[operation], groupOf(operation)));
}

function bar(subject: string, share: number, title = ''): HTMLElement {
  const made = element('span', { className: 'bar', title });
  made.dataset.subject = subject;
  made.style.setProperty('--share', String(share));
  return made;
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

export function tableBodies(results: readonly Result[]): HTMLElement[] {
  return byOperation(results, (name, group) => {
    const rows = group.map(({ subject, meanMs, spread, perSecond }) => {
      const figures = [duration(meanMs), `+${percent(spread)}`, whole(perSecond)];
      const head = element('th', { scope: 'row' }, subjectName(subject));
      return element('tr', {}, head, ...figures.map((figure) => element('td', {}, figure)));
    });
    const title = element('tr', {}, element('th', { scope: 'rowgroup', colSpan: 4 }, name));
    return element('tbody', {}, title, ...rows);
  });
}

export function histogram({ subject, meanMs, messages }: Result): HTMLElement[] {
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
  const figures = Object.entries({ Median: messages.p50Ms, Mean: meanMs, p99: messages.p99Ms }).map(
    ([name, ms]) => element('div', {}, element('dt', {}, name), element('dd', {}, duration(ms))),
  );
  return [
    element('dl', { className: 'facts' }, ...figures),
    element('div', { className: 'columns', role: 'img', ariaLabel }, ...columns),
    element('div', { className: 'axis', ariaHidden: 'true' }, ...ticks),
  ];
}
