/** The search for links: the records of the issuer and the sites, pooled. */

import type { Status } from '../dom.js';
import { LEAST_RUN, Pool } from '../matches.js';
import { size } from '../units.js';
import type { Issuance } from './issuer.js';
import type { Site, Visit } from './sites.js';

type Entry = Issuance | Visit;

const isVisit = (entry: Entry): entry is Visit => 'presentation' in entry;

const isSameProof = (one: Entry, other: Entry): boolean =>
  isVisit(one) && isVisit(other) && (one.original ?? one) === (other.original ?? other);

function explainLink(one: Entry, other: Entry): string {
  if (!isVisit(one) || !isVisit(other)) return 'A proof holds bytes that the issuer has.';
  return isSameProof(one, other)
    ? 'A changed proof is the same proof but for one bit.'
    : 'The wallet gave the same tag more than once.';
}

export class Links {
  readonly #pool = new Pool<Entry>();
  /** What people call each record. */
  readonly #names = new Map<Entry, string>();
  /** For each record that has bytes in common with others, the first of those. */
  readonly #partners = new Map<Entry, Entry>();
  readonly #causes = new Set<string>();

  /** How many records have been pooled. */
  get size(): number {
    return this.#names.size;
  }

  /** Pools those of the records that are new. */
  update(issuances: readonly Issuance[], sites: readonly Site[]): void {
    for (const each of issuances) {
      this.#add(each, `credential ${each.number}`, [each.holder, each.signature]);
    }
    for (const { host, visits } of sites) {
      for (const each of visits) {
        this.#add(each, `visit ${each.number} to ${host}`, [each.presentation]);
      }
    }
  }

  /** The name of a record that has bytes in common with this one. */
  findMatch(entry: Entry): string | undefined {
    const partner = this.#partners.get(entry);
    if (!partner) return undefined;
    return `${this.#names.get(partner)}${isSameProof(entry, partner) ? ', but for one bit' : ''}`;
  }

  summarise(): Status {
    const visits = [...this.#names.keys()].filter(isVisit);
    if (visits.length === 0) {
      return {
        text: 'After a visit, this page pools all their records and searches them for a link.',
      };
    }
    if (this.#partners.size > 0) {
      const names = [...this.#names].filter(([entry]) => this.#partners.has(entry));
      const linked = new Intl.ListFormat('en-GB').format(names.map(([, name]) => name));
      const why = [...this.#causes].join(' ');
      const text = `These can be linked: ${linked}. ${why} No other records match.`;
      return { text, tone: 'warning' };
    }
    const bytes = visits.reduce((total, { presentation }) => total + presentation.length, 0);
    const proofs = `${visits.length} ${visits.length === 1 ? 'proof' : 'proofs'} (${size(bytes)})`;
    return {
      text:
        `Nothing matches. This page pooled ${proofs} with the issuer’s records, and no two have a run ` +
        `of ${LEAST_RUN} bytes in common. That leaves what you agreed to show, and the risks listed below.`,
      tone: 'good',
    };
  }

  #add(entry: Entry, name: string, parts: Uint8Array[]): void {
    if (this.#names.has(entry)) return;
    this.#names.set(entry, name);
    for (const other of parts.flatMap((bytes) => [...this.#pool.add(entry, bytes)])) {
      // The issuer knows anyway which of its credentials went to one wallet.
      if (other === entry || (!isVisit(entry) && !isVisit(other))) continue;
      if (!this.#partners.has(entry)) this.#partners.set(entry, other);
      if (!this.#partners.has(other)) this.#partners.set(other, entry);
      this.#causes.add(explainLink(entry, other));
    }
  }
}
