/** Runs cells by turns, so that whatever else the machine does falls on all of them alike. */

import type { Cell } from './cell.js';
import { sum } from './statistics.js';
import { INPUTS } from './workload.js';

/** A batch lasts at least this long, and at least this many ticks of the clock. */
const BATCH_MS = 4;
const BATCH_TICKS = 40;
const WARM_UP_ROUND_MS = 15;

/** In a punctual run: the share of the time that warm-up may take, and the fewest inputs. */
const WARM_UP_SHARE = 0.25;
const FEWEST_INPUTS = 8;

export interface Progress {
  phase: 'warm-up' | 'timing';
  /** From 0 to 1, within the phase. */
  done: number;
}

export interface Schedule {
  /** About how long to run, warm-up included. */
  seconds: number;
  /** Passes over the inputs that are made however long they take, unless the run is punctual. */
  leastPasses: number;
  /**
   * Ends on time, for someone who is waiting. Warm-up is cut short, only as many inputs are taken
   * as leave time for `leastPasses`, and any pass but the first is broken off when time is up.
   */
  punctual?: boolean;
  onProgress?: (progress: Progress) => void;
}

/** The smallest step of `performance.now()`, which browsers make as large as a millisecond. */
export function clockTick(): number {
  let tick = Number.POSITIVE_INFINITY;
  for (let trial = 0; trial < 20; trial++) {
    const start = performance.now();
    let now = start;
    while (now === start) now = performance.now();
    tick = Math.min(tick, now - start);
  }
  return tick;
}

/** Engines install optimised code from the event loop, so it must get a turn. */
const breathe = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

async function warmUp(cells: readonly Cell[], schedule: Schedule): Promise<void> {
  const { seconds, punctual, onProgress } = schedule;
  const end = punctual ? performance.now() + WARM_UP_SHARE * seconds * 1000 : Infinity;
  for (let cold = cells; cold.length > 0; cold = cold.filter((cell) => !cell.isWarm)) {
    onProgress?.({ phase: 'warm-up', done: 1 - cold.length / cells.length });
    for (const cell of cold) await cell.warmUp(WARM_UP_ROUND_MS);
    await breathe();
    if (performance.now() > end) return;
  }
}

/** The most inputs, by halves, of which a pass takes no longer than `passMs`. */
function inputsWithin(passMs: number, cells: readonly Cell[]): number {
  const inputMs = sum(cells.map((cell) => cell.inputMs));
  let inputs = INPUTS;
  while (inputs > FEWEST_INPUTS && inputs * inputMs > passMs) inputs /= 2;
  return inputs;
}

/** Warms the cells up and times them. Gives the inputs and the whole passes that all had. */
export async function interleave(
  cells: readonly Cell[],
  tickMs: number,
  schedule: Schedule,
): Promise<{ inputs: number; passes: number }> {
  const deadline = performance.now() + schedule.seconds * 1000;
  await warmUp(cells, schedule);
  const inputs = schedule.punctual
    ? inputsWithin((deadline - performance.now()) / schedule.leastPasses, cells)
    : INPUTS;
  for (const cell of cells) cell.plan(Math.max(BATCH_MS, BATCH_TICKS * tickMs), inputs);

  // Every cell's batches are spread evenly over a pass.
  const turns = cells
    .flatMap((cell) =>
      cell.batches.map((batch, index, all) => ({ cell, batch, at: (index + 0.5) / all.length })),
    )
    .sort((a, b) => a.at - b.at);

  const start = performance.now();
  let passes = 0;
  let planned = schedule.leastPasses;
  let done = 0;
  do {
    for (const [turn, { cell, batch }] of turns.entries()) {
      if (schedule.punctual && passes > 0 && performance.now() > deadline)
        return { inputs, passes };
      await cell.time(batch);
      const made = passes + (turn + 1) / turns.length;
      const passMs = (performance.now() - start) / made;
      planned = Math.max(schedule.leastPasses, Math.round((deadline - start) / passMs));
      done = Math.max(done, made / Math.max(planned, passes + 1));
      schedule.onProgress?.({ phase: 'timing', done });
    }
    await breathe();
  } while (++passes < planned);
  return { inputs, passes };
}
