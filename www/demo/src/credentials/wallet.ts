/** The visitor's secret, its latest credential, and the counters that it has used. */

import { type Issuance, random } from './issuer.js';
import type { Quota } from './sites.js';

export class Wallet {
  /** It stays when the credential is renewed, so a new credential brings no new visits. */
  readonly secret = random(32);
  issuance: Issuance | undefined;
  readonly #used = new Map<string, Set<number>>();

  /** The counters that are left for a site. Each gives one tag. */
  listUnused(host: string, { limit, until }: Quota): number[] {
    const used = this.#used.get(`${host} ${until}`);
    return Array.from({ length: limit }, (_, counter) => counter).filter((c) => !used?.has(c));
  }

  spend(host: string, { until }: Quota, counter: number): void {
    const key = `${host} ${until}`;
    this.#used.set(key, (this.#used.get(key) ?? new Set<number>()).add(counter));
  }
}
