/** A site's card: what it asks, the buttons that answer, and the outcome. */

import { byId, onPress, reveal, type Status, showFigures } from '../dom.js';
import { type Job, Step } from '../step.js';
import { spelled } from './dates.js';
import { listCountries } from './details.js';
import type { Issuance, Issuer } from './issuer.js';
import type { Site, Terms } from './sites.js';
import { cheat, type Outcome, resendChanged, type Trip, visitHonestly } from './visits.js';
import type { Wallet } from './wallet.js';

export interface Visitor {
  issuer: Issuer;
  getWallet(): Wallet;
  /** The credential, if it is for the details on screen. */
  getHeld(): Issuance | undefined;
  /** Must call the card's `render`. */
  onChange(): void;
}

function explainTerms({ show, bounds, oneOf, quota }: Terms): Record<string, string> {
  const learns = [
    bounds.born && `That you were born on or before ${spelled(bounds.born.max)}.`,
    oneOf.country && `That your country is ${listCountries(oneOf.country)}.`,
    show.includes('country') && 'Your country.',
    quota && `A tag, like a ticket: you get ${quota.limit} an hour.`,
    'That id.example has not revoked you.',
  ];
  const hidden = [
    'Your name, your date of birth',
    oneOf.country && 'which country it is',
    'and whether you have been here before.',
  ];
  return {
    'It will learn': learns.filter(Boolean).join(' '),
    'The proof hides': hidden.filter(Boolean).join(', '),
  };
}

/** Adds the card to the page, and gives the function that brings it up to date. */
export function addSiteCard(site: Site, visitor: Visitor): () => void {
  const { issuer, getWallet, getHeld, onChange } = visitor;
  const template = byId<HTMLTemplateElement>('site').content;
  const card = byId('parties').appendChild(template.children[0]?.cloneNode(true) as HTMLElement);
  const part = <T extends HTMLElement>(selector: string): T => card.querySelector(selector) as T;
  const [visit, second] = [part<HTMLButtonElement>('.visit'), part<HTMLButtonElement>('.cheat')];
  card.ariaLabel = site.host;
  part('.address').textContent = site.host;
  part('.motto').textContent = site.motto;

  /** The terms on screen, which are those that the visitor agrees to. */
  let terms = site.stateTerms(new Date());
  let last: Outcome | undefined;

  function invite(): Status {
    if (!getHeld()) return { text: 'Get a credential first.' };
    const left = terms.quota && getWallet().listUnused(site.host, terms.quota).length;
    const quota = left === undefined ? '' : ` Visits left in this hour: ${left}.`;
    return { text: `Nothing is sent until you agree.${quota}` };
  }

  const step = new Step({
    status: part('.status'),
    meter: part<HTMLProgressElement>('progress'),
    inputs: () => ({
      credential: getHeld(),
      'site’s policy': JSON.stringify(terms),
      'revocation list': issuer.revokedCount,
    }),
    otherwise: invite,
    onChange,
  });

  async function go(button: HTMLElement, way: (trip: Trip) => Promise<Outcome>): Promise<void> {
    const issuance = getHeld();
    // A press during a proof must not spend a second visit.
    if (!issuance || step.isRunning) return;
    await step.run('Working…', async (job: Job) => {
      last = await way({ site, terms, issuer, wallet: getWallet(), held: issuance, job });
      return last;
    });
    reveal(part('.outcome'), button);
  }

  onPress(visit, () => go(visit, visitHonestly));
  onPress(second, () => {
    const sent = last?.sent;
    // The hour may have turned since the wallet refused, and then there is nothing to cheat on.
    onChange();
    if (!second.disabled) go(second, sent ? (trip) => resendChanged(trip, sent) : cheat);
  });

  return () => {
    terms = site.stateTerms(new Date());
    step.render();
    const outcome = last === step.outcome ? last : undefined;
    showFigures(part('.asks'), explainTerms(terms));
    showFigures(part('.facts'), step.isRunning ? undefined : outcome?.figures);
    visit.disabled = !getHeld();
    if (!outcome && document.activeElement === second) visit.focus({ preventScroll: true });
    second.disabled = !outcome;
    second.textContent = outcome && !outcome.sent ? 'Try anyway' : 'Change the proof';
    // A button that is really disabled would lose the keyboard's focus.
    for (const button of [visit, second]) button.ariaDisabled = step.isRunning ? 'true' : null;
  };
}
