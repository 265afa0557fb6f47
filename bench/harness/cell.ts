/** The timings of one task, and the figures that follow from them. */

import { mean, median, minimum, sum } from './statistics.js';
import type { Lap, Task } from './task.js';
import { INPUTS } from './workload.js';

/** Warm-up ends when this many rounds in a row bring no gain, or after the most rounds. */
const STEADY_ROUNDS = 3;
const MOST_ROUNDS = 20;
const GAIN = 0.95;
const WARM_UP_INPUTS = 8;

/** A single call is worth timing if it lasts this many ticks of the clock. */
const TICKS_PER_CALL = 10;

export interface Timing {
  /** Milliseconds for one input: the mean over all inputs, with each batch at its best pass. */
  meanMs: number;
  /** How far above `meanMs` the same mean lies with each batch at its median pass: 0.1 is 10%. */
  spread: number;
  /** Milliseconds for each call. */
  callsMs: number[];
}

interface Batch {
  first: number;
  count: number;
  /** The time of each call, for each pass. */
  passes: number[][];
}

export class Cell {
  batches: Batch[] = [];
  #callMs = Number.POSITIVE_INFINITY;
  #lastCallMs = 0;
  #rounds = 0;
  #steadyRounds = 0;
  /** How many different calls a pass makes. */
  #calls = 0;

  /** @param check - Throws unless a lap has the right output for its first input. */
  constructor(
    private readonly task: Task,
    private readonly check: (lap: Lap, index: number) => void,
  ) {}

  get isWarm(): boolean {
    return this.#steadyRounds >= STEADY_ROUNDS || this.#rounds >= MOST_ROUNDS;
  }

  /** Milliseconds for one input in the last round of warm-up, noise included. */
  get inputMs(): number {
    return this.#lastCallMs / this.task.inputsPerCall;
  }

  /** Repeats the first inputs for `ms`, and notes whether they are still getting faster. */
  async warmUp(ms: number): Promise<void> {
    const count = Math.ceil(WARM_UP_INPUTS / this.task.inputsPerCall);
    const times: number[] = [];
    while (sum(times) < ms) times.push(...(await this.#run(0, count)));
    const callMs = mean(times);
    this.#steadyRounds = callMs < this.#callMs * GAIN ? 0 : this.#steadyRounds + 1;
    this.#callMs = Math.min(this.#callMs, callMs);
    this.#lastCallMs = callMs;
    this.#rounds++;
  }

  /**
   * Cuts the first `inputs` into batches of about `ms`. A task too fast to fill one batch with them
   * goes on through the rest, and round again.
   */
  plan(ms: number, inputs: number): void {
    const least = Math.ceil(inputs / this.task.inputsPerCall);
    const wanted = Math.ceil(ms / this.#callMs);
    const calls = least * Math.ceil(wanted / least);
    this.#calls = Math.min(calls, INPUTS / this.task.inputsPerCall);
    const length = Math.floor(calls / wanted);
    const edge = (batch: number): number => Math.floor((batch * calls) / length);
    this.batches = Array.from({ length }, (_, batch) => ({
      first: edge(batch),
      count: edge(batch + 1) - edge(batch),
      passes: [],
    }));
  }

  async time(batch: Batch): Promise<void> {
    batch.passes.push(await this.#run(batch.first, batch.count));
  }

  timing(tickMs: number): Timing {
    const inputs = sum(this.batches.map(({ count }) => count)) * this.task.inputsPerCall;
    const meanAt = (pick: (totals: number[]) => number): number =>
      sum(this.batches.map(({ passes }) => pick(passes.map(sum)))) / inputs;
    const meanMs = meanAt(minimum);

    const samples = Array.from({ length: this.#calls }, (): number[] => []);
    for (const { first, passes } of this.batches) {
      for (const times of passes) {
        for (const [call, ms] of times.entries()) samples[(first + call) % this.#calls]?.push(ms);
      }
    }
    // The best reading of a coarse clock is the one rounded down furthest; its mean has no bias.
    const pick = meanMs >= tickMs * TICKS_PER_CALL ? minimum : mean;
    return { meanMs, spread: meanAt(median) / meanMs - 1, callsMs: samples.map(pick) };
  }

  async #run(first: number, count: number): Promise<number[]> {
    const laps = await this.task.run(first, count);
    for (const [call, lap] of laps.entries()) {
      this.check(lap, ((first + call) * this.task.inputsPerCall) % INPUTS);
    }
    return laps.map(({ ms }) => ms);
  }
}
