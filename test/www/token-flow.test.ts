/** The story of the page's linkable token follows what the origin answers. */

import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { tokenFlow } from '../../www/demo/src/tokens/flow.js';

beforeEach(() => vi.useFakeTimers({ toFake: ['Date', 'performance'] }));
afterEach(() => vi.useRealTimers());

/** The stages from the redemption on, for a visitor who waits after the stage with this number. */
async function walk(pauseAfter) {
  const stages = [];
  for await (const stage of tokenFlow()) {
    if (stages.push(stage) === pauseAfter) vi.advanceTimersByTime(15 * 60_000);
  }
  expect(stages.filter(({ isLast }) => isLast)).toEqual([stages.at(-1)]);
  return stages.slice(3).map(({ story }) => story);
}

const ACCEPTED = expect.stringMatching(/^Accepted.*recorded its nonce/);
const EXPIRED = expect.stringMatching(/^Refused: the challenge has expired\. A token answers one/);

test('a token that is shown in time is taken once', async () => {
  expect(await walk()).toEqual([ACCEPTED, expect.stringMatching(/^Refused: spent.*same token/)]);
});

test.each([1, 3])('a wait after stage %i ends in an expiry, and no replay', async (stage) => {
  expect(await walk(stage)).toEqual([EXPIRED]);
});

test('a late replay is refused for its age', async () => {
  expect(await walk(4)).toEqual([ACCEPTED, EXPIRED]);
});
