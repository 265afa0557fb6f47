/** A running core and its memory. Nothing outside this folder sees either. */

import { ZkDilithiumError } from '../shared/errors.js';
import { MU_LENGTH } from '../shared/lengths.js';
import type { OwnedBytes } from '../shared/types.js';
import { wipeableCopy } from '../shared/wipe.js';
import { Op, Part, Refusal } from '../wasm/abi.js';

/** One instance of the Rust engine: a wasm instance, or an object of the addon. */
export interface Core {
  /** All of the memory that JavaScript can reach. It never moves or grows. */
  readonly memory: Uint8Array;
  /** Where the workspace starts in `memory`. */
  readonly workspace: number;
  run(op: number, argument: number): number;
}

const OUTSIDE_FIELD = 'holds a value that is not below the modulus 7340033';

const KEY_FAULTS: Record<number, string> = {
  [Refusal.OutsideField]: OUTSIDE_FIELD,
  [Refusal.SecretOutOfRange]: 'is damaged: a secret coefficient is out of range',
  [Refusal.PublicPartMismatch]: 'is damaged: its public part does not match its secret part',
  [Refusal.KeyHashMismatch]: 'is damaged: its key hash does not match its public part',
};

/** Blames the caller's input where it can. Any other refusal is a fault of the package. */
function explainRefusal(refusal: number, op: number, keyName: string | undefined): Error {
  if (keyName && refusal in KEY_FAULTS) {
    return new ZkDilithiumError('INVALID_KEY', `${keyName} ${KEY_FAULTS[refusal]}`);
  }
  if (refusal === Refusal.InvalidMu) {
    return new ZkDilithiumError('INVALID_MU', `mu ${OUTSIDE_FIELD}`);
  }
  if (refusal === Refusal.InvalidSignature) {
    return new ZkDilithiumError(
      'INVALID_SIGNATURE',
      'signature does not verify for this key and mu',
    );
  }
  return new Error(`operation ${op} gave refusal ${refusal}`);
}

/** Each call opens the workspace, runs operations, and closes it. See `Engine.use`. */
export class Workspace {
  /** The expanded public key. */
  readonly publicPart: Uint8Array;
  /** The expanded secret key. */
  readonly secretPart: Uint8Array;
  /** The state of a hash that takes several operations. */
  readonly hasher: Uint8Array;
  /** Room for the μ of each signature that one operation can verify. Allocating it would be slow. */
  readonly mus: readonly Uint8Array[];
  /** The most messages that one operation can sign. */
  readonly signBatchSize: number;
  readonly #core: Core;
  /** Inputs and outputs. */
  readonly #window: Uint8Array;
  /** How many bytes of the window this call has used. */
  #used = 0;
  #state: 'closed' | 'open' | 'discarded' = 'closed';

  constructor(core: Core) {
    const view = (part: number): Uint8Array =>
      core.memory.subarray(
        core.workspace + core.run(Op.PartStart, part),
        core.workspace + core.run(Op.PartEnd, part),
      );
    this.#core = core;
    this.#window = view(Part.Window);
    this.publicPart = view(Part.Public);
    this.secretPart = view(Part.Secret);
    this.hasher = view(Part.Hasher);
    this.signBatchSize = core.run(Op.SignBatchSize, 0);
    this.mus = Array.from({ length: core.run(Op.BatchSize, 0) }, () => new Uint8Array(MU_LENGTH));
  }

  /** Whether the last call reached its end. */
  get isClosed(): boolean {
    return this.#state === 'closed';
  }

  open(): void {
    this.#state = 'open';
  }

  /** Wipes all but the public key. Only the last step makes the workspace fit for another call. */
  close(): void {
    this.#window.fill(0, 0, this.#used);
    this.secretPart.fill(0);
    this.hasher.fill(0);
    this.#used = 0;
    this.#mustBeOpen();
    this.#state = 'closed';
  }

  /** Wipes the whole core, with its stack. It can never run again. */
  discard(): void {
    this.#state = 'discarded';
    this.#core.memory.fill(0);
  }

  /** Writes the inputs of the next operation, one after another. */
  put(...inputs: Uint8Array[]): void {
    let end = 0;
    for (const input of inputs) {
      this.#window.set(input, end);
      end += input.length;
    }
    this.#used = Math.max(this.#used, end);
  }

  /**
   * Passes bytes to the hasher. Each is read once, and both of signing's hashes read that copy: a
   * shared buffer that changed between two reads would reuse a mask and reveal the key.
   */
  feed(bytes: Uint8Array): void {
    const room = this.#window.length;
    for (let at = 0; at < bytes.length; at += room) {
      const piece = bytes.length <= room ? bytes : bytes.subarray(at, at + room);
      this.put(piece);
      this.run(Op.Update, piece.length);
    }
  }

  /** @param keyName - What an error calls the input, if the operation imports a key. */
  run(op: number, argument = 0, keyName?: string): number {
    this.#mustBeOpen();
    const result = this.#core.run(op, argument);
    if (result < 0) throw explainRefusal(-result, op, keyName);
    return result;
  }

  /** Runs an operation, and returns a copy of its output. */
  take(op: number, argument = 0): OwnedBytes {
    return wipeableCopy(this.#window.subarray(0, this.#output(op, argument)));
  }

  /** Runs an operation, and copies its output to `target`. */
  takeInto(target: Uint8Array, op: number): void {
    target.set(this.#window.subarray(0, this.#output(op, 0)));
  }

  /** Runs an operation, and returns the length of its output. */
  #output(op: number, argument: number): number {
    const length = this.run(op, argument);
    this.#used = Math.max(this.#used, length);
    return length;
  }

  /** Only a replaced built-in, such as `Uint8Array.prototype.set`, can start a call inside a call. */
  #mustBeOpen(): void {
    if (this.#state === 'open') return;
    throw new ZkDilithiumError('INTERNAL', 'the package was called from inside one of its calls');
  }
}
