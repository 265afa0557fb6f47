/** "Who knows what": the records of the issuer and the sites side by side, and a search for links. */

import { byId, element, type Status, say } from '../dom.js';
import { type Fact, factRow } from '../facts.js';
import { LEAST_RUN, Pool } from '../matches.js';
import { size } from '../units.js';
import { spelled } from './dates.js';
import { countryName, type Issuance, LABELS } from './issuer.js';
import type { Site, Visit } from './sites.js';

const ISSUER = 'the issuer';

/** Visits are named for people, and the names are unique. */
const nameVisit = (site: Site, { number }: Visit): string => `visit ${number} to ${site.host}`;

function column(title: string, facts: Fact[]): HTMLElement {
  const list = element('dl', { className: 'seen' }, ...facts.map(factRow));
  return element('div', { className: 'card' }, element('h4', {}, title), list);
}

export class Knowledge {
  readonly #pool = new Pool<string>();
  readonly #pooled = new Set<Issuance | Visit>();
  /** For each record that has bytes in common with others, the first of those. */
  readonly #links = new Map<string, string>();
  #proofBytes = 0;
  #drawn = -1;

  constructor(private readonly sites: readonly Site[]) {}

  /** @param issuance - The latest. The issuer's earlier records stay in the search. */
  render(issuance: Issuance | undefined): void {
    if (issuance) this.#add(issuance, ISSUER, [issuance.holder, issuance.signature]);
    for (const site of this.sites) {
      for (const visit of site.visits)
        this.#add(visit, nameVisit(site, visit), [visit.presentation]);
    }
    if (this.#drawn === this.#pooled.size) return;
    this.#drawn = this.#pooled.size;
    byId('knowledge').replaceChildren(
      column('The issuer knows', issuance ? this.#ofIssuer(issuance) : []),
      ...this.sites.map((site) => column(`${site.host} knows`, this.#ofSite(site))),
    );
    say(byId('matches'), this.#finding());
  }

  #add(record: Issuance | Visit, name: string, parts: Uint8Array[]): void {
    if (this.#pooled.has(record)) return;
    this.#pooled.add(record);
    for (const bytes of parts) {
      if (name !== ISSUER) this.#proofBytes += bytes.length;
      for (const other of this.#pool.add(name, bytes)) {
        if (other === name) continue;
        if (!this.#links.has(name)) this.#links.set(name, other);
        if (!this.#links.has(other)) this.#links.set(other, name);
      }
    }
  }

  #ofIssuer({ details, holder, signature }: Issuance): Fact[] {
    return [
      { name: LABELS.name, value: details.name },
      { name: LABELS.born, value: spelled(details.born) },
      { name: LABELS.country, value: countryName(details.country) },
      { name: 'A hash of your wallet’s secret', value: holder },
      { name: 'Its signature', value: signature, match: this.#links.get(ISSUER) },
      { name: 'Where and when you use it', value: 'Unknown', tone: 'hidden' },
    ];
  }

  #ofSite(site: Site): Fact[] {
    if (site.visits.length === 0) return [];
    const proved = site.visits.findLast(({ shown }) => shown);
    const [born, country] = [proved?.terms.bounds.born?.max, proved?.shown?.country];
    const known = (name: string, value: string | undefined): Fact =>
      value ? { name, value } : { name, value: 'Unknown', tone: 'hidden' };
    const visits = site.visits.flatMap((visit): Fact[] => {
      const { number, presentation, tag, refusal } = visit;
      const match = this.#links.get(nameVisit(site, visit));
      const name = `Visit ${number}, ${refusal ? 'refused' : 'accepted'}: its proof`;
      const proof: Fact = { name, value: presentation, from: presentation.length >> 1 };
      if (refusal) proof.tone = 'bad';
      if (!tag) return [{ ...proof, match }];
      return [proof, { name: `Visit ${number}: its tag`, value: tag, match }];
    });
    return [
      known(LABELS.name, undefined),
      known(LABELS.born, born && `On or before ${spelled(born)}`),
      known(LABELS.country, typeof country === 'string' ? countryName(country) : undefined),
      ...visits,
    ];
  }

  #finding(): Status {
    const count = this.sites.flatMap(({ visits }) => visits).length;
    if (count === 0) {
      return {
        text: 'After a visit, this page pools all their records and searches them for a link.',
      };
    }
    if (this.#links.size > 0) {
      const linked = new Intl.ListFormat('en-GB').format([...this.#links.keys()].sort());
      const why = 'The wallet gave the same tag more than once. No other records match.';
      return { text: `These can be linked: ${linked}. ${why}`, tone: 'warning' };
    }
    const proofs = `${count} ${count === 1 ? 'proof' : 'proofs'} (${size(this.#proofBytes)})`;
    return {
      text:
        `Nothing matches. This page pooled ${proofs} with the issuer’s hash and signature, and no two ` +
        `have a run of ${LEAST_RUN} bytes in common. That leaves what you agreed to show, and the risks listed below.`,
      tone: 'good',
    };
  }
}
