import type { Subject } from './task.js';
import { checksum, OPERATIONS, ROWS, type Row, verdictChecksum } from './workload.js';

const VALID = verdictChecksum(true);

/** Holds every timed output against the first of its scheme, operation and input. */
export class Outputs {
  readonly #first = new Map<string, { source: string; checksum: string }>();
  /** The checksum of each input's output, by subject and operation. */
  readonly #seen = new Map<string, string[]>();

  check({ name, scheme }: Subject, row: Row, index: number, found: string): void {
    const operation = ROWS[row];
    const source = `${name} (${row})`;
    if ((operation === 'verify' || operation === 'redeem') && found !== VALID) {
      throw new Error(`${source} refuses its own signature of input ${index}`);
    }
    const key = `${scheme} ${operation} ${index}`;
    const first = this.#first.get(key) ?? { source, checksum: found };
    this.#first.set(key, first);
    if (found !== first.checksum) {
      throw new Error(
        `outputs differ on input ${index}: ${source} gives ${found}, ${first.source} gave ${first.checksum}`,
      );
    }
    const seen = this.#seen.get(`${name} ${operation}`) ?? [];
    seen[index] = found;
    this.#seen.set(`${name} ${operation}`, seen);
  }

  /** One checksum of a subject's keys, signatures and verdicts, if any were timed. */
  getChecksum(name: string): string | undefined {
    const all = OPERATIONS.flatMap((operation) => this.#seen.get(`${name} ${operation}`) ?? []);
    return all.length > 0 ? checksum(new TextEncoder().encode(all.join(''))) : undefined;
  }
}
