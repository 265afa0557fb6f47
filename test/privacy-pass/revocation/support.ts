/** What the tests of revocation lists at an origin and in a client share. */

import { onTestFinished, vi } from 'vitest';
import { key, newOrigin, textIn } from '../unlinkable-support.js';

export const LISTS_TYPE = 'application/private-token-revocations';
export const ASK_FOR_LISTS = { headers: { accept: LISTS_TYPE } };

/** Moves stopped clocks on. No timer of the real clock fires for it, as on a runtime that was frozen. */
export const passTime = (milliseconds) => void vi.advanceTimersByTime(milliseconds);

export async function countUsed(wallet) {
  const { usage } = JSON.parse(await textIn(wallet));
  return usage.flatMap(({ used }) => used).length;
}

/** A list of `size` made-up holders from the `first` on, issued `age` seconds ago. */
export function makeList(size, { age = 0, first = 0, under = key } = {}) {
  const holders = Array.from({ length: size }, (_, at) => {
    const holder = Buffer.alloc(36);
    holder.writeUIntLE(first + at, 0, 3);
    return holder;
  });
  return under.revocationList(holders, { issued: new Date(Date.now() - 1000 * age) });
}

/** An origin that checks lists, until the test ends. */
export function openOrigin(options) {
  const origin = newOrigin({ revocation: undefined, ...options });
  onTestFinished(() => origin.close());
  return origin;
}
