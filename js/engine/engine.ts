import { ZkDilithiumError } from '../shared/errors.js';
import type { BackendName } from '../shared/types.js';
import { type Core, Workspace } from './workspace.js';

/**
 * A back end. Code outside this folder passes it to the operations here, and never calls `use`.
 *
 * A call can stop anywhere with no `catch` or `finally` run: a timeout or a full stack does that.
 * So a core is used again only if its last call closed the workspace, and is replaced otherwise.
 * Keys and streams keep their state outside the core, and lose nothing by that.
 */
export class Engine {
  readonly #start: () => Core;
  #workspace: Workspace | undefined;

  constructor(
    readonly name: BackendName,
    start: () => Core,
  ) {
    this.#start = start;
  }

  /** Runs `task`, which must not call the user's code, and then wipes what it left. */
  use<T>(task: (workspace: Workspace) => T): T {
    let workspace: Workspace | undefined;
    try {
      this.discardUnfinished();
      this.#workspace ??= new Workspace(this.#start());
      workspace = this.#workspace;
      workspace.open();
      const result = task(workspace);
      workspace.close();
      return result;
    } catch (cause) {
      // This only tidies up sooner. If it does not run, the next call discards the core.
      if (cause instanceof ZkDilithiumError) {
        workspace?.close();
        throw cause;
      }
      this.discardUnfinished();
      throw new ZkDilithiumError('INTERNAL', `the ${this.name} core failed: ${cause}`, { cause });
    }
  }

  /** Wipes and drops a core whose last call was cut short, with any secret that it left there. */
  discardUnfinished(): void {
    if (!this.#workspace || this.#workspace.isClosed) return;
    this.#workspace.discard();
    this.#workspace = undefined;
  }
}
