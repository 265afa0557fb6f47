/** Ways to stop a call so that no `catch` or `finally` of it can be relied on. */

import { createContext, runInContext } from 'node:vm';

const context = createContext({});

/**
 * Runs `action(point)` until it has been terminated inside its `nth` call of `point`. A timeout that
 * strikes sooner, on a busy machine, cuts the action elsewhere, and it is run again.
 */
export function terminateAt(nth, action) {
  for (let timeout = 2, left = nth; left > 0; timeout *= 2) {
    left = nth;
    const point = () => {
      if (--left === 0) for (;;);
    };
    context.run = () => {
      action(point);
      throw new Error(`the action has only ${nth - left} points, not ${nth}`);
    };
    try {
      runInContext('run()', context, { timeout });
    } catch (error) {
      if (error.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    }
  }
}

/** `action` as one that calls `point` before and after each operation of the cores. */
export const betweenOperations = (cores, action) => (point) => {
  cores.intercept = (run, op, argument) => {
    point();
    const result = run(op, argument);
    point();
    return result;
  };
  action();
};

/** How often `action(point)` calls `point`. */
export function countPoints(action) {
  let count = 0;
  action(() => count++);
  return count;
}

/**
 * Runs `action` with no stack to spare, then with one frame more each time, until it returns.
 * After every `stride` failures, it goes back up and calls `afterFailure`. Returns how often it did.
 */
export function overflowing(action, afterFailure, stride = 1) {
  for (let round = 0; ; round++) {
    let [spare, outcome] = [round * stride, undefined];
    const descend = () => {
      try {
        descend();
      } catch {
        // This is the deepest frame.
      }
      if (spare-- !== 0) return;
      outcome = 'failed';
      action();
      outcome = 'returned';
    };
    descend();
    if (outcome === 'returned') return round;
    afterFailure(round);
  }
}
