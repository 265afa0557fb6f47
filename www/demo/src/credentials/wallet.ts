/** The visitor's secret, and the counters that it has used. */

import { random } from './issuer.js';
import type { Terms } from './sites.js';

export class Wallet {
  /** It stays when the credential is renewed, so a new credential brings no new visits. */
  readonly secret = random(32);
  readonly #used = new Map<string, Set<number>>();

  /** The counters that are left for a site. Each gives one tag. */
  unused(host: string, { limit, until }: NonNullable<Terms['quota']>): number[] {
    const used = this.#used.get(`${host} ${until}`);
    return Array.from({ length: limit }, (_, counter) => counter).filter((c) => !used?.has(c));
  }

  spend(host: string, { until }: NonNullable<Terms['quota']>, counter: number): void {
    const key = `${host} ${until}`;
    this.#used.set(key, (this.#used.get(key) ?? new Set<number>()).add(counter));
  }
}
