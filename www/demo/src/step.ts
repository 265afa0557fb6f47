/**
 * An action with a line of status. An outcome is kept together with the inputs that it was about,
 * and is shown only while those are the inputs on screen. So no event has to clear a status.
 */

import type { Watch } from './background.js';
import { failure, type Status, say } from './dom.js';

/** Values that are compared with `===`, under the names that the visitor knows them by. */
export type Inputs = Record<string, unknown>;

export interface Job extends Watch {
  /** Replaces the text that is shown while the job runs, and hides its progress. */
  announce(text: string): void;
}

export interface StepOptions {
  status: HTMLElement;
  meter?: HTMLProgressElement;
  inputs(): Inputs;
  /** The status when no outcome is about the present inputs. */
  otherwise(): Status;
  /** Must call `render`, on this step and on every step that depends on it. */
  onChange(): void;
}

interface Running {
  controller: AbortController;
  text: string;
  /** Missing while the job waits for another step. */
  inputs?: Inputs;
  /** From 0 to 1, once a long job has reported it. */
  progress?: number | undefined;
}

export class Step {
  #outcome: { inputs: Inputs; status: Status } | undefined;
  #running: Running | undefined;
  #succeeded = Promise.resolve(true);

  constructor(private readonly options: StepOptions) {}

  get isRunning(): boolean {
    return this.#running !== undefined;
  }

  get hasProgress(): boolean {
    return this.#running?.progress !== undefined;
  }

  /** The last outcome, if it is about the present inputs. */
  get outcome(): Status | undefined {
    const last = this.#outcome;
    return last && !this.#changedSince(last.inputs) ? last.status : undefined;
  }

  /**
   * Runs `work` in place of any job of this step. It resolves to whether the work came to its end.
   * @param work - Gives the outcome, or nothing if `otherwise` describes it.
   * @param after - A step that makes this one's inputs. If that fails, this one is dropped.
   */
  run(
    text: string,
    work: (job: Job) => Promise<Status | undefined>,
    after?: Step,
  ): Promise<boolean> {
    this.drop();
    const running: Running = { controller: new AbortController(), text };
    this.#running = running;
    this.#succeeded = this.#perform(running, work, after).finally(() => {
      if (this.#running === running) this.#running = undefined;
      this.options.onChange();
    });
    return this.#succeeded;
  }

  /** Ends the job, if there is one, without a word. */
  drop(): void {
    this.#running?.controller.abort();
    this.#running = undefined;
  }

  /** Ends the job, if there is one, and says why. */
  cancel(text: string): void {
    if (!this.#running) return;
    this.drop();
    this.#record({ text });
  }

  render(): void {
    const { status, meter, otherwise } = this.options;
    const changed = this.#running?.inputs && this.#changedSince(this.#running.inputs);
    if (changed) this.cancel(`Stopped, because the ${changed} changed.`);
    say(status, this.#running ?? this.outcome ?? otherwise());
    if (!meter) return;
    meter.hidden = !this.hasProgress;
    meter.value = this.#running?.progress ?? 0;
  }

  async #perform(
    running: Running,
    work: (job: Job) => Promise<Status | undefined>,
    after: Step | undefined,
  ): Promise<boolean> {
    const { signal } = running.controller;
    const update = (change: Partial<Running>): void => {
      Object.assign(running, change);
      this.options.onChange();
    };
    if (after?.isRunning) {
      const { text } = running;
      update({ text: 'Waiting for the step before…' });
      if (!(await after.#succeeded) || signal.aborted) return false;
      running.text = text;
    }
    update({ inputs: this.options.inputs() });
    try {
      const status = await work({
        signal,
        onProgress: (progress) => update({ progress }),
        announce: (text) => update({ text, progress: undefined }),
      });
      signal.throwIfAborted();
      this.#record(status);
      return true;
    } catch (error) {
      if (!signal.aborted) this.#record(failure(error));
      return false;
    }
  }

  #record(status: Status | undefined): void {
    this.#outcome = status && { inputs: this.options.inputs(), status };
  }

  /** The name of the first input that is no longer as it was. */
  #changedSince(before: Inputs): string | undefined {
    return Object.entries(this.options.inputs()).find(([name, now]) => now !== before[name])?.[0];
  }
}
