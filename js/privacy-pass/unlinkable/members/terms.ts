/** How long a holder's credentials last. Times are in seconds since 1970. */

import type { Schema } from '../../../credentials/types.js';
import { EXPIRES } from '../wire/expiry.js';

export const DAY = 86_400;

/**
 * For how long after its end a credential may still get in. An origin goes by the day on which its
 * window began, a window lasts up to a day, and the hour covers late tokens and slow clocks.
 */
const AFTERLIFE = DAY + 3600;

export interface Term {
  /** When the last of the credentials with an `expires` ends, or 0 if there is none. */
  until: number;
  /** Whether there may be a credential under a key with no `expires`, which lasts as long as that key. */
  undated: boolean;
}

export const readClock = (): number => Math.floor(Date.now() / 1000);

export const isDated = (schema: Schema): boolean => schema[EXPIRES] === 'date';

/** A credential is good through the day that it names. */
export const findEndOfDay = (date: string): number => Date.parse(date) / 1000 + DAY;

export const joinTerms = (a: Term, b: Term = a): Term => ({
  until: Math.max(a.until, b.until),
  undated: a.undated || b.undated,
});

/** Whether an origin may still take one of the credentials that have an `expires`. */
export const isStillTaken = ({ until }: Term, time: number): boolean => time < until + AFTERLIFE;
