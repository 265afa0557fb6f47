/** An origin's time, which stays safe when the system clock is set wrongly. Times are in milliseconds. */

import { MAX_SKEW } from '../skew.js';

/**
 * How much time the clock may give back by running slow while one record lives. A store keeps each
 * record for longer than that past its expiry.
 */
const CATCH_UP = 200_000;

/** How long a leap ahead has to last before it is taken for the truth, and can no longer be undone. */
const PROBATION = 86_400_000;

const toSeconds = (time: number): number => Math.round(time / 1000);

/**
 * Follows the wall clock forwards at once, since a machine that wakes from sleep must not honour
 * challenges whose records a store has dropped meanwhile.
 *
 * It goes back only to undo a leap that it saw, and only as far as `floor`: the time that it would
 * show without the leap. Records are made to last from `floor`, so they are still there afterwards.
 *
 * When the wall clock falls behind `floor`, this one runs on, for it would otherwise honour expired
 * challenges. It runs a little slow until the two meet, or every such step would put it further
 * ahead of its peers, for good.
 */
export class SteadyClock {
  readonly #pace: number;
  #time: number | undefined;
  /** By `performance.now()`, which does not jump. */
  #lastRead = 0;
  #lastLeap = 0;
  /** How much of the time is owed to leaps that may yet be undone. */
  #lead = 0;
  #farAhead = false;
  /** The time at which a leap was last undone, and the furthest that any such leap had reached. */
  undone: { at: number; peak: number } | undefined;

  /** @param lifetime - The longest that a record is needed. */
  constructor(lifetime: number) {
    this.#pace = lifetime / (lifetime + CATCH_UP);
  }

  /** No later reading will be less than this. It is as of the last reading. */
  get floor(): number {
    return (this.#time ?? 0) - this.#lead;
  }

  read(): number {
    const [wall, running] = [Date.now(), performance.now()];
    const elapsed = running - this.#lastRead;
    this.#lastRead = running;
    if (running - this.#lastLeap > PROBATION) this.#lead = 0;
    // The very first reading may be the wrong one, so it is compared with the start of the process.
    const leap = wall - ((this.#time ?? performance.timeOrigin) + elapsed);
    if (leap > MAX_SKEW) {
      this.#lead += leap;
      this.#lastLeap = running;
    }
    let time = this.#time === undefined ? wall : Math.max(wall, this.#time + this.#pace * elapsed);
    if (time - wall > MAX_SKEW && this.#lead > 0) time = this.#undoLeap(time, wall);
    this.#reportGap(time - wall);
    this.#time = time;
    return time;
  }

  #undoLeap(time: number, wall: number): number {
    const back = Math.min(this.#lead, time - wall);
    this.#lead -= back;
    this.undone = { at: time - back, peak: Math.max(time, this.undone?.peak ?? 0) };
    if (back > MAX_SKEW) {
      console.error(
        `zkdilithium: the system clock was ${toSeconds(back)} s ahead, and is back. Clients may have refused this origin's challenges meanwhile.`,
      );
    }
    return time - back;
  }

  #reportGap(gap: number): void {
    if (gap > MAX_SKEW && !this.#farAhead) {
      console.error(
        `zkdilithium: the system clock has fallen ${toSeconds(gap)} s behind this origin's time, which cannot follow without accepting tokens twice. Set the clock; or, if it is right now, restart the origin.`,
      );
    }
    this.#farAhead = gap > MAX_SKEW;
  }
}
