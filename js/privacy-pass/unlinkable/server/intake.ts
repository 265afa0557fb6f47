/** The bounds on what strangers can make an origin hold and compute. */

import type { OwnedBytes } from '../../../shared/types.js';
import { type BodyFault, readBody } from '../../common/wire/body.js';
import { MAX_TOKEN_LENGTH } from '../wire/messages.js';

export class Intake {
  readonly #maxPending: number;
  readonly #bodyTimeout: number;
  /** How many proofs are waiting or being checked. */
  #pending = 0;
  /** How many more bytes the bodies that are still arriving may take. */
  #room: number;

  constructor(maxPending: number, bodyTimeout: number) {
    this.#maxPending = maxPending;
    this.#bodyTimeout = bodyTimeout;
    this.#room = 2 * maxPending * MAX_TOKEN_LENGTH;
  }

  /**
   * The token in a request's body. A body is charged for its bytes as they arrive, and not for its
   * connection, so clients that send next to nothing keep nobody out.
   */
  async read(request: Request): Promise<OwnedBytes | BodyFault | 'malformed'> {
    if (Number(request.headers.get('content-length')) > MAX_TOKEN_LENGTH) return 'too-long';
    let held = 0;
    const mayGrow = (bytes: number): boolean => {
      if (bytes > this.#room) return false;
      this.#room -= bytes;
      held += bytes;
      return true;
    };
    try {
      const limits = { maxLength: MAX_TOKEN_LENGTH, timeout: this.#bodyTimeout, mayGrow };
      return await readBody(request, limits);
    } catch {
      return 'malformed';
    } finally {
      this.#room += held;
    }
  }

  /** Runs the check of a proof, unless too many are pending. */
  async run<T>(check: () => Promise<T>): Promise<T | 'busy'> {
    if (this.#pending >= this.#maxPending) return 'busy';
    this.#pending++;
    try {
      // In WebAssembly a check blocks the thread. Run at once, it would leave the other requests to
      // queue in the kernel without bound. After a turn of the event loop they have been counted.
      await new Promise((resolve) => setTimeout(resolve));
      return await check();
    } finally {
      this.#pending--;
    }
  }
}
