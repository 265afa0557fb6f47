/** A site's card: what it asks, the buttons that answer, and the outcome. */

import { byId, reveal, type Status, showFigures } from '../dom.js';
import { type Job, Step } from '../step.js';
import { spelled } from './dates.js';
import type { Issuance } from './issuer.js';
import type { Site, Terms } from './sites.js';
import { cheat, type Outcome, resendChanged, type Trip, visitHonestly } from './visits.js';
import type { Wallet } from './wallet.js';

export interface Visitor {
  wallet: Wallet;
  /** The credential, if it is for the details on screen. */
  held(): Issuance | undefined;
  /** Must call the card's `render`. */
  onChange(): void;
}

function asks({ show, bounds, quota }: Terms): Record<string, string> {
  const learns = [
    bounds.born && `That id.example says you were born on or before ${spelled(bounds.born.max)}.`,
    show.includes('country') && 'Your country, from id.example.',
    quota && `And a tag, like a ticket: you get ${quota.limit} an hour.`,
  ];
  const hidden = [
    'Your name, your date of birth',
    !show.includes('country') && 'your country',
    'and whether you have been here before.',
  ];
  return {
    'It will learn': learns.filter(Boolean).join(' '),
    'The proof hides': hidden.filter(Boolean).join(', '),
  };
}

/** Adds the card to the page, and gives the function that brings it up to date. */
export function siteCard(site: Site, { wallet, held, onChange }: Visitor): () => void {
  const template = byId<HTMLTemplateElement>('site').content;
  const card = byId('parties').appendChild(template.children[0]?.cloneNode(true) as HTMLElement);
  const part = <T extends HTMLElement>(selector: string): T => card.querySelector(selector) as T;
  const [visit, second] = [part<HTMLButtonElement>('.visit'), part<HTMLButtonElement>('.cheat')];
  card.ariaLabel = site.host;
  part('.address').textContent = site.host;
  part('.motto').textContent = site.motto;

  /** The terms on screen, which are those that the visitor agrees to. */
  let terms = site.termsAt(new Date());
  let last: Outcome | undefined;

  function invitation(): Status {
    if (!held()) return { text: 'Get a credential first.' };
    const left = terms.quota && wallet.unused(site.host, terms.quota).length;
    const quota = left === undefined ? '' : ` Visits left in this hour: ${left}.`;
    return { text: `Nothing is sent until you agree.${quota}` };
  }

  const step = new Step({
    status: part('.status'),
    meter: part<HTMLProgressElement>('progress'),
    inputs: () => ({ credential: held(), 'site’s policy': JSON.stringify(terms) }),
    otherwise: invitation,
    onChange,
  });

  async function go(button: HTMLElement, way: (trip: Trip) => Promise<Outcome>): Promise<void> {
    const issuance = held();
    // A double click must not spend two visits.
    if (!issuance || step.isRunning) return;
    await step.run('Working…', async (job: Job) => {
      last = await way({ site, terms, wallet, held: issuance, job });
      return last;
    });
    reveal(part('.outcome'), button);
  }

  visit.addEventListener('click', () => go(visit, visitHonestly));
  second.addEventListener('click', () => {
    const sent = last?.sent;
    // The hour may have turned since the wallet refused, and then there is nothing to cheat on.
    onChange();
    if (!second.disabled) go(second, sent ? (trip) => resendChanged(trip, sent) : cheat);
  });

  return () => {
    terms = site.termsAt(new Date());
    step.render();
    const outcome = last === step.outcome ? last : undefined;
    showFigures(part('.asks'), asks(terms));
    showFigures(part('.facts'), step.isRunning ? undefined : outcome?.figures);
    visit.disabled = !held();
    if (!outcome && document.activeElement === second) visit.focus({ preventScroll: true });
    second.disabled = !outcome;
    second.textContent = outcome && !outcome.sent ? 'Try anyway' : 'Change the proof';
    // A button that is really disabled would lose the keyboard's focus.
    for (const button of [visit, second]) button.ariaDisabled = step.isRunning ? 'true' : null;
  };
}
