import { expect, onTestFinished, test, vi } from 'vitest';
import { describeRule, formatMoment, formatSpan, givesAway } from '../../www/wallet/src/words.js';

const schema = {
  born: 'date',
  expires: 'date',
  homeBranch: 'text',
  tier: 'integer',
  staff: 'boolean',
};
const vocabulary = { schema, labels: new Map([['tier', 'level']]) };
const TIME = Date.parse('2030-03-15');
const bound = (min, max) => ({ kind: 'bounded', min, max });
const set = (...members) => ({ kind: 'oneOf', members });

test.each([
  ['born', bound(undefined, 'today-18y'), 'you are 18 or older', false],
  [
    'born',
    bound('today-26y', 'today-18y'),
    'your date of birth is between 15 March 2004 and 15 March 2012',
    false,
  ],
  [
    'born',
    bound(undefined, '1999-12-31'),
    'your date of birth is 31 December 1999 or earlier',
    false,
  ],
  [
    'expires',
    bound('today+30d', undefined),
    'your card’s expiry date is 14 April 2030 or later',
    false,
  ],
  ['tier', bound(0, 3), 'your level is between 0 and 3', false],
  ['tier', bound(undefined, 0), 'your level is 0 or less', false],
  ['tier', bound(2, undefined), 'your level is 2 or more', false],
  ['tier', bound(2, 2), 'your level is 2', true],
  ['homeBranch', set('East', 'West'), 'your home branch is East or West', false],
  ['homeBranch', set(...'ABCDEFGHI'), 'your home branch is one of 9 that it accepts', false],
  ['staff', set(true), 'your card says “staff: yes”', true],
  ['homeBranch', { kind: 'shown' }, 'your home branch is the card’s own', true],
  ['homeBranch', { kind: 'hidden' }, undefined, false],
])('%s under %j', (name, rule, words, isGivenAway) => {
  // Node's own locale decides the order of day and month.
  const said = describeRule([name, rule], 'the card’s own', vocabulary, TIME);
  expect(said?.replace(/([A-Z]\w+) (\d+), /g, '$2 $1 ')).toBe(words);
  expect(givesAway(rule, TIME)).toBe(isGivenAway);
});

test('a length of time is never rounded', () => {
  expect([1, 90, 600, 3600, 86_400].map(formatSpan)).toEqual([
    '1 second',
    '90 seconds',
    '10 minutes',
    '1 hour',
    '24 hours',
  ]);
});

test("a moment is told by the member's own clock", () => {
  vi.setSystemTime(new Date(2030, 2, 15, 9));
  onTestFinished(() => void vi.useRealTimers());
  expect(formatMoment(new Date(2030, 2, 15, 11, 30))).toMatch(/^at 11:30.* today$/);
  expect(formatMoment(new Date(2030, 2, 16, 0, 0))).toBe('at midnight');
  expect(formatMoment(new Date(2030, 2, 16, 1, 0))).toMatch(/^at 0?1:00.* tomorrow$/);
});
