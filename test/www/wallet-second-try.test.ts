/** When the wallet's page uses a counter again, so that a form which was not taken costs no visit. */

import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { describeScope } from '../../js/privacy-pass/unlinkable/client/quota.js';
import { findFailedTry, recordTry } from '../../www/wallet/src/second-try.js';

const card = { id: 'ann' };
const order = {
  url: new URL('https://news.example/1'),
  audience: 'news.example',
  issuer: { name: 'library.example' },
  demand: { rules: new Map(), windowStart: 0, windowLength: 86_400, limit: 3 },
  passLifetime: 0,
};
const ticket = { scope: describeScope(order), counter: 2, isSpare: false };
const find = (link = '', change = {}) =>
  findFailedTry(card, { ...order, ...change }, new URLSearchParams(link));

beforeEach(() => {
  const items = new Map();
  vi.stubGlobal('sessionStorage', {
    getItem: items.get.bind(items),
    setItem: items.set.bind(items),
  });
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers().unstubAllGlobals());
  recordTry(card, order, ticket);
});

test('a tab that is back within two minutes has it again, unless the site took the token', () => {
  vi.advanceTimersByTime(119_999);
  expect([find(), find('last-token=taken')]).toEqual([ticket, undefined]);
  vi.advanceTimersByTime(1);
  expect(find()).toBeUndefined();
});

test('a refusal frees it however late and however often, and a guess only once', () => {
  recordTry(card, { ...order, paid: ticket }, ticket);
  expect(find()).toBeUndefined();
  vi.advanceTimersByTime(3_600_000);
  expect(find('last-token=refused')).toEqual(ticket);
});

test.each([
  ['page', { url: new URL('https://news.example/2') }],
  ['policy', { demand: { ...order.demand, rules: new Map([['born', { kind: 'shown' }]]) } }],
  ['window', { demand: { ...order.demand, windowStart: 86_400 } }],
])('no site gets it for another %s', (_, change) => {
  expect(find('last-token=refused', change)).toBeUndefined();
});
