/** What the harness asks of the things that it times. */

import { INPUTS, type Row } from './workload.js';

/** One timed call. */
export interface Lap {
  ms: number;
  checksum: string;
}

/** One row of one subject. */
export interface Task {
  /** How many inputs a call takes. */
  readonly inputsPerCall: number;
  /** Makes `count` calls in a row, from call number `first`. Inputs start again after the last. */
  run(first: number, count: number): Promise<Lap[]>;
}

export interface Subject {
  readonly name: string;
  /** Subjects of one scheme must give the same outputs. */
  readonly scheme: string;
  readonly tasks: Partial<Record<Row, Task>>;
}

type Maybe<T> = T | Promise<T>;

/**
 * A task that runs in this thread.
 * @param prepare - Gives the call for an input. Only that call is timed.
 * @param check - Gives the checksum of its output.
 */
export function localTask<T>(
  prepare: (index: number) => Maybe<() => Maybe<T>>,
  check: (output: T, index: number) => Maybe<string>,
  inputsPerCall = 1,
): Task {
  async function run(first: number, count: number): Promise<Lap[]> {
    const findFirstInput = (call: number): number => ((first + call) * inputsPerCall) % INPUTS;
    const calls: (() => Maybe<T>)[] = [];
    for (let call = 0; call < count; call++) calls.push(await prepare(findFirstInput(call)));

    // One lap ends where the next starts, so a batch is wrong by one tick of the clock at most.
    const timed: { ms: number; output: T }[] = [];
    let start = performance.now();
    for (const call of calls) {
      const result = call();
      const output = result instanceof Promise ? await result : result;
      const end = performance.now();
      timed.push({ ms: end - start, output });
      start = end;
    }

    const laps: Lap[] = [];
    for (const [call, { ms, output }] of timed.entries()) {
      laps.push({ ms, checksum: await check(output, findFirstInput(call)) });
    }
    return laps;
  }
  return { inputsPerCall, run };
}
