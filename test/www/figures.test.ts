import { expect, test } from 'vitest';
import { bin } from '../../www/demo/src/benchmark/bins.js';
import { browserName } from '../../www/demo/src/benchmark/labels.js';
import { caveats, exportJson } from '../../www/demo/src/benchmark/report.js';
import { yearsBefore } from '../../www/demo/src/credentials/dates.js';
import { duration } from '../../www/demo/src/units.js';

test.each([
  [0.0123, '12.3 µs'],
  [0.09999, '100 µs'],
  [0.9999, '1.00 ms'],
  [12.34, '12.3 ms'],
  [1500, '1.50 s'],
])('%f ms is shown as %s', (ms, shown) => {
  expect(duration(ms).replace('\u00a0', ' ')).toBe(shown);
});

test('bins have a round width, and the last takes an outlier', () => {
  const values = [...new Array(150).fill(0.7), ...new Array(49).fill(4.1), 900];
  const { width, counts } = bin(values);
  expect(width).toBeCloseTo(0.2);
  expect(counts).toHaveLength(24);
  expect([counts[3], counts[20], counts[23]]).toEqual([150, 49, 1]);
});

test('a clock that never ticked still gives bins', () => {
  expect(bin([0, 0]).counts[0]).toBe(2);
});

test.each([
  ['AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36', 'Chrome 140'],
  ['Chrome/140.0.0.0 Safari/537.36 Edg/141.0.0.0', 'Edge 141'],
  ['(X11; Linux x86_64; rv:143.0) Gecko/20100101 Firefox/143.0', 'Firefox 143'],
  ['AppleWebKit/605.1.15 Version/18.6 Mobile/15E148 Safari/604.1', 'Safari 18.6'],
  ['Unknown/1.0', 'Unknown/1.0'],
])('%s is named %s', (userAgent, name) => {
  expect(browserName(userAgent)).toBe(name);
});

test.each([
  [{}, /^$/],
  [{ results: [{ spread: 0.02 }, { spread: 1.2 }] }, /^The spread reached 120.0%/],
  // The second pass was broken off, and gave some batches a spread.
  [{ passes: 1, results: [{ spread: 1.2 }] }, /^There was time for one whole pass only[^%]*$/],
  [{ inputs: 32 }, /^There was time for only 32 messages/],
])('a run with %j has the caveats %s', (change, expected) => {
  const quiet = { results: [{ spread: 0.1 }], passes: 3, inputs: 256 };
  expect(caveats({ ...quiet, ...change })).toMatch(expected);
});

test.each([
  [1, null],
  [2, 0.1],
])('after %i whole passes, the export has the spread %s', (passes, spread) => {
  const exported = JSON.parse(exportJson({ passes, results: [{ meanMs: 2, spread: 0.1 }] }));
  expect(exported).toEqual({ passes, results: [{ meanMs: 2, spread }] });
});

test.each([
  [new Date(2026, 11, 31, 23, 59), '2008-12-31'],
  [new Date(2027, 0, 1, 0, 1), '2009-01-01'],
  [new Date(2028, 1, 29), '2010-02-28'],
])('on %s, 18-year-olds were born by %s', (today, born) => {
  expect(yearsBefore(today, 18)).toBe(born);
});
