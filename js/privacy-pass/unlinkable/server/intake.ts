/** The bounds on what strangers can make an origin hold and compute. */

import {
  MIN_PRESENTATION_LENGTH,
  PRESENTATION_FORMAT,
  TAG_LENGTH,
} from '../../../credentials/limits.js';
import { toBase64url } from '../../../shared/base64url.js';
import type { OwnedBytes } from '../../../shared/types.js';
import { type BodyFault, isBodyTaken, readBody } from '../../common/wire/body.js';
import { MAX_TOKEN_LENGTH } from '../wire/messages.js';

export class Intake {
  readonly #maxPending: number;
  readonly #bodyTimeout: number;
  /** The tags that the proofs claim which are waiting or being checked. */
  readonly #pending = new Set<string>();
  /** How many bytes each body holds that is still arriving, in the order of their first bytes. */
  readonly #uploads = new Map<AbortController, number>();
  /** How many more bytes they may take. */
  #room: number;

  constructor(maxPending: number, bodyTimeout: number) {
    this.#maxPending = maxPending;
    this.#bodyTimeout = bodyTimeout;
    this.#room = 2 * maxPending * MAX_TOKEN_LENGTH;
  }

  /**
   * A token, or a form with one. A body is charged for its bytes as they arrive, and not for its
   * connection, so clients that send next to nothing keep nobody out. It throws if the server has
   * let something else read the body.
   */
  async read(
    request: Request,
    maxLength = MAX_TOKEN_LENGTH,
  ): Promise<OwnedBytes | BodyFault | 'busy' | 'malformed'> {
    if (Number(request.headers.get('content-length')) > maxLength) return 'too-long';
    const upload = new AbortController();
    try {
      const body = await readBody(request, {
        maxLength,
        timeout: this.#bodyTimeout,
        signal: upload.signal,
        onGrow: (bytes) => this.#charge(upload, bytes),
      });
      // One that had to give way may be an honest client's on a slow line, and worth sending again.
      return upload.signal.aborted ? 'busy' : body;
    } catch (error) {
      if (isBodyTaken(error)) throw error;
      return 'malformed';
    } finally {
      this.#release(upload);
    }
  }

  /** Tokens are all about one size, so the slowest upload is the one that has taken longest. */
  #charge(upload: AbortController, bytes: number): void {
    for (const other of this.#uploads.keys()) {
      if (bytes <= this.#room) break;
      if (other === upload) continue;
      this.#release(other);
      other.abort();
    }
    this.#room -= bytes;
    this.#uploads.set(upload, (this.#uploads.get(upload) ?? 0) + bytes);
  }

  #release(upload: AbortController): void {
    this.#room += this.#uploads.get(upload) ?? 0;
    this.#uploads.delete(upload);
  }

  /**
   * Runs the check of a presentation, unless too many are pending. What cannot be a proof takes no
   * place, and copies of one proof take one place between them.
   */
  async run<T extends object>(
    presentation: Uint8Array,
    check: () => Promise<T>,
  ): Promise<T | 'malformed' | 'spent' | 'busy'> {
    if (presentation.length < MIN_PRESENTATION_LENGTH) return 'malformed';
    if (presentation[0] !== PRESENTATION_FORMAT) return 'malformed';
    // With a scope, the tag comes straight after the format's byte.
    const tag = toBase64url(presentation.subarray(1, 1 + TAG_LENGTH));
    if (this.#pending.has(tag)) return 'spent';
    if (this.#pending.size >= this.#maxPending) return 'busy';
    this.#pending.add(tag);
    try {
      // In WebAssembly a check blocks the thread. Run at once, it would leave the other requests to
      // queue in the kernel without bound. After a turn of the event loop they have been counted.
      await new Promise((resolve) => setTimeout(resolve));
      return await check();
    } finally {
      this.#pending.delete(tag);
    }
  }
}
