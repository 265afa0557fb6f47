/** "Who knows what": each party's records side by side. A fact stands under its visit or credential. */

import { byId, element, say, span } from '../dom.js';
import { type Fact, factRow } from '../facts.js';
import { spelled } from './dates.js';
import { LABELS, listCountries, nameCountry } from './details.js';
import type { Issuance, Issuer } from './issuer.js';
import { Links } from './links.js';
import type { Site, Visit } from './sites.js';

/** One credential or one visit, as a party has recorded it. */
interface Sheet {
  title: string;
  isBad: boolean;
  /** What the visitor knows about it, and the party does not. */
  aside?: string;
  facts: Fact[];
}

const stateFact = (name: string, value?: string): Fact =>
  value ? { name, value } : { name, value: 'Unknown', tone: 'hidden' };

/** The latest comes first. The others are folded, unless they can be linked. */
function drawColumn(title: string, sheets: Sheet[]): HTMLElement {
  const drawn = sheets.toReversed().map(({ title, isBad, aside, facts }, index) => {
    const summary = element('summary', {}, title, ' ', span('note', aside ?? ''));
    summary.dataset.tone = isBad ? 'bad' : '';
    const open = index === 0 || facts.some(({ match }) => match);
    const list = element('dl', { className: 'seen' }, ...facts.map(factRow));
    return element('details', { open }, summary, list);
  });
  const body = drawn.length > 0 ? drawn : [element('dl', { className: 'seen' })];
  return element('div', { className: 'card' }, element('h4', {}, title), ...body);
}

function describeCountry({ terms, shown, source }: Visit): string | undefined {
  if (typeof shown?.country === 'string') return nameCountry(shown.country);
  // A shown value travels beside the proof, so the site can read it even if the proof fails.
  if (terms.show.includes('country')) return `${nameCountry(source.details.country)}, unproved`;
  return shown && terms.oneOf.country && listCountries(terms.oneOf.country);
}

export class Knowledge {
  readonly #links = new Links();
  #drawn = '';

  constructor(
    private readonly issuer: Issuer,
    private readonly sites: readonly Site[],
  ) {}

  render(): void {
    const { issuances, revokedCount } = this.issuer;
    this.#links.update(issuances, this.sites);
    const state = `${this.#links.size} ${revokedCount}`;
    if (this.#drawn === state) return;
    this.#drawn = state;
    const credentials = issuances.map((each) => this.#describeIssuance(each));
    byId('knowledge').replaceChildren(
      drawColumn('The issuer knows', credentials),
      ...this.sites.map(({ host, visits }) => {
        const sheets = visits.map((each) => this.#describeVisit(each));
        return drawColumn(`${host} knows`, sheets);
      }),
    );
    say(byId('matches'), this.#links.summarise());
  }

  #describeIssuance(issuance: Issuance): Sheet {
    const { number, details, holder, signature } = issuance;
    const isRevoked = this.issuer.hasRevoked(issuance);
    return {
      title: `Credential ${number}${isRevoked ? ', revoked' : ''}`,
      isBad: isRevoked,
      facts: [
        stateFact(LABELS.name, details.name),
        stateFact(LABELS.born, spelled(details.born)),
        stateFact(LABELS.country, nameCountry(details.country)),
        { name: 'A hash of your wallet’s secret', value: holder },
        { name: 'Its signature', value: signature, match: this.#links.findMatch(issuance) },
        stateFact('Where and when you use it'),
      ],
    };
  }

  #describeVisit(visit: Visit): Sheet {
    const { number, presentation, terms, shown, tag, refusal, source, original } = visit;
    const match = this.#links.findMatch(visit);
    const born = shown && terms.bounds.born?.max;
    const proof: Fact = { name: 'The proof', value: presentation, from: presentation.length >> 1 };
    // A changed copy matches its original all through. Other proofs have only a tag in common.
    const allVisits = this.sites.flatMap(({ visits }) => visits);
    const isCopied = original || allVisits.some((other) => other.original === visit);
    const isTagMarked = tag && !isCopied;
    return {
      title: `Visit ${number}, ${refusal ? 'refused' : 'accepted'}`,
      isBad: refusal !== undefined,
      aside: `(only you know: credential ${source.number})`,
      facts: [
        stateFact(LABELS.name),
        stateFact(LABELS.born, born && `On or before ${spelled(born)}`),
        stateFact(LABELS.country, describeCountry(visit)),
        stateFact('Revoked', shown && 'Not at the time'),
        isTagMarked ? proof : { ...proof, match },
        ...(tag ? [{ name: 'Its tag', value: tag, match: isTagMarked ? match : undefined }] : []),
      ],
    };
  }
}
