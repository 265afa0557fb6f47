import { type ErrorCode, ZkDilithiumError } from '../shared/errors.js';
import { lengths } from '../shared/lengths.js';
import type { BackendName, OwnedBytes } from '../shared/types.js';
import { Op, Refusal } from '../wasm/abi.js';

/** One instance of the Rust engine: a wasm instance, or an object of the addon. */
export interface Core {
  /** All of the memory that JavaScript can reach. It never moves or grows. */
  readonly memory: Uint8Array;
  /** Where the workspace starts in `memory`. */
  readonly workspace: number;
  run(op: number, argument: number): number;
}

const REFUSALS: Record<number, string> = {
  [Refusal.OutsideField]: 'holds a value that is not below the modulus 7340033',
  [Refusal.SecretOutOfRange]: 'is damaged: a secret coefficient is out of range',
  [Refusal.PublicPartMismatch]: 'is damaged: its public part does not match its secret part',
  [Refusal.KeyHashMismatch]: 'is damaged: its key hash does not match its public part',
  [Refusal.InvalidSignature]: 'does not verify for this key and mu',
};

/** A running core, with views of the parts of its workspace. */
export class Workspace {
  /** Inputs and outputs. */
  readonly window: Uint8Array;
  /** The expanded public key. */
  readonly publicPart: Uint8Array;
  /** The expanded secret key. */
  readonly secretPart: Uint8Array;

  constructor(readonly core: Core) {
    let end = core.workspace;
    const next = (size: number): Uint8Array => {
      const start = end;
      end += core.run(size, 0);
      return core.memory.subarray(start, end);
    };
    this.window = next(Op.WindowSize);
    this.publicPart = next(Op.PublicSize);
    this.secretPart = next(Op.SecretSize);
  }

  /** Runs an operation that has no reason to refuse. */
  run(op: number, argument = 0): number {
    const result = this.core.run(op, argument);
    if (result < 0) throw new Error(`operation ${op} gave ${result}`);
    return result;
  }

  /** Runs an operation that checks the argument called `name`, and throws `code` if it is bad. */
  check(op: number, name: string, code: ErrorCode): void {
    const result = this.core.run(op, 0);
    if (result >= 0) return;
    const reason = REFUSALS[-result];
    if (reason === undefined) throw new Error(`operation ${op} gave ${result}`);
    throw new ZkDilithiumError(code, `${name} ${reason}`);
  }

  /** Clears the places where a secret can lie. */
  wipe(): void {
    this.secretPart.fill(0);
    this.window.fill(0, 0, lengths.secretKey);
  }

  /** A copy of the output. */
  take(length: number): OwnedBytes {
    return this.window.slice(0, length);
  }
}

/**
 * A back end. A call can stop anywhere, with no `catch` or `finally` run: a timeout or a full stack
 * does that. So a core is used again only if its last call reached the end, and is replaced
 * otherwise. Keys live outside the core, and lose nothing by that.
 */
export class Engine {
  readonly #start: () => Core;
  #workspace: Workspace | undefined;
  /** Set before a call touches the core, and cleared as the last step of that call. */
  #unfinished = false;

  constructor(
    readonly name: BackendName,
    start: () => Core,
  ) {
    this.#start = start;
  }

  /** Runs `task`, which must not call the user's code. */
  use<T>(task: (workspace: Workspace) => T): T {
    try {
      this.#discardUnfinished();
      this.#unfinished = true;
      this.#workspace ??= new Workspace(this.#start());
      const result = task(this.#workspace);
      this.#unfinished = false;
      return result;
    } catch (cause) {
      if (cause instanceof ZkDilithiumError) {
        // A refusal comes between operations, and leaves the core in order.
        this.#workspace?.wipe();
        this.#unfinished = false;
        throw cause;
      }
      this.#discardUnfinished();
      throw new ZkDilithiumError('INTERNAL', `the ${this.name} core failed: ${cause}`, { cause });
    }
  }

  /** {@link Engine.use}, for a task that puts secrets in the workspace. */
  useSecretly<T>(task: (workspace: Workspace) => T): T {
    return this.use((workspace) => {
      const result = task(workspace);
      workspace.wipe();
      return result;
    });
  }

  #discardUnfinished(): void {
    if (!this.#unfinished) return;
    this.#workspace?.core.memory.fill(0);
    this.#workspace = undefined;
    this.#unfinished = false;
  }
}
