import { type ErrorCode, ZkDilithiumError } from '../shared/errors.js';
import type { OwnedBytes } from '../shared/types.js';
import { wipeableCopy } from '../shared/wipe.js';
import { VERSION } from './limits.js';

/** Reads an encoding from its start to its end. */
export class Reader {
  readonly #bytes: Uint8Array;
  readonly #name: string;
  readonly #code: ErrorCode;
  #at = 0;

  /** @param name - What an error calls the bytes, and `code` is that error's code. */
  constructor(bytes: Uint8Array, name: string, code: ErrorCode) {
    this.#bytes = bytes;
    this.#name = name;
    this.#code = code;
  }

  fail(problem: string): never {
    throw new ZkDilithiumError(this.#code, `${this.#name} ${problem}`);
  }

  /** A copy of the next bytes. So each is read once, even if another thread is changing them. */
  take(length: number): OwnedBytes {
    this.skip(length);
    return wipeableCopy(this.#bytes.subarray(this.#at - length, this.#at));
  }

  skip(length: number): void {
    if (length > this.#bytes.length - this.#at) this.fail('is cut short');
    this.#at += length;
  }

  /** The next bytes as a big-endian number. */
  number(length: number): number {
    return this.take(length).reduce((sum, byte) => 256 * sum + byte, 0);
  }

  version(): void {
    if (this.number(1) === VERSION) return;
    this.fail(`is of another kind or a later version: it must start with the byte ${VERSION}`);
  }

  end(): void {
    if (this.#at < this.#bytes.length) this.fail('has more bytes after its end');
  }
}
