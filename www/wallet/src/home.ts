/** The list of cards, and forgetting one. */

import type { Issuer, Settings } from '../../../js/cli/wallet/settings.js';
import { hasExpired } from '../../../js/privacy-pass/unlinkable/wire/expiry.js';
import { type Card, forgetCard, listCards, readCard } from './cards.js';
import { makeGuardedButton } from './guarded-button.js';
import { announce, make, makeActions, makeButton, makeLink, makeText, show } from './screen.js';
import { forgetTry } from './second-try.js';
import { showFailure } from './stop.js';
import { formatValue, nameAttribute } from './words.js';

/** What a card says. One that cannot be opened is still listed, so that it can be forgotten. */
async function listAttributes(card: Card, issuer: Issuer | undefined): Promise<HTMLElement[]> {
  const warn = (text: string): HTMLElement => make('p', { className: 'warning' }, text);
  const content = await readCard(card);
  if (!content) return [warn('This card cannot be read. Renew it.')];
  const { attributes, schema } = content;
  const vocabulary = { schema, labels: issuer?.labels ?? new Map() };
  const rows = Object.entries(attributes).flatMap(([name, value]) => [
    make('dt', {}, nameAttribute(name, vocabulary)),
    make('dd', {}, formatValue(name, value, vocabulary)),
  ]);
  const isPast = hasExpired(schema, attributes, Date.now());
  return [make('dl', {}, ...rows), ...(isPast ? [warn('This card has expired.')] : [])];
}

export async function makeCardView(card: Card, issuer: Issuer | undefined): Promise<HTMLElement> {
  const heading = make('h2', {}, `${issuer?.title ?? card.issuer}: ${card.label}`);
  return make('section', { className: 'well' }, heading, ...(await listAttributes(card, issuer)));
}

function askToForget(card: Card, title: string, settings: Settings): void {
  async function forget(): Promise<void> {
    await forgetCard(card);
    forgetTry();
    await showCards(settings);
    announce(`The card of ${card.label} is forgotten.`);
  }
  show(`Forget the card of ${card.label}?`, [
    makeText(
      'Nobody will be able to use it in this browser. Do this before you leave a shared computer.',
    ),
    makeText(
      `${title} is not told, and counts the card as yours until it expires. To get a new one sooner, you may have to ask them to cancel it.`,
    ),
    makeActions(
      makeButton('Keep it', () => showCards(settings).catch(showFailure)),
      makeGuardedButton('Forget it', () => forget().catch(showFailure)),
    ),
  ]);
}

export async function showCards(settings: Settings): Promise<void> {
  const cards = await listCards();
  if (cards.length === 0) {
    const links = settings.issuers.map(({ title, signIn }) =>
      makeLink(`Go to ${title}`, signIn, 'primary'),
    );
    return show('You have no cards yet', [
      makeText('A card lets you into sites for members, without telling them who you are.'),
      makeText('To get one, sign in where you are a member, and follow the link to your wallet.'),
      makeActions(...links),
    ]);
  }
  const views = cards.map(async (card) => {
    const issuer = settings.issuers.find(({ name }) => name === card.issuer);
    const forget = makeButton('Forget', () =>
      askToForget(card, issuer?.title ?? card.issuer, settings),
    );
    forget.setAttribute('aria-label', `Forget the card of ${card.label}`);
    const renew = issuer && makeLink('Renew', issuer.signIn);
    renew?.setAttribute('aria-label', `Renew the card of ${card.label}`);
    const view = await makeCardView(card, issuer);
    view.append(makeActions(renew, forget));
    return view;
  });
  show('Your cards', [
    makeText('When a site needs a card, it sends you here, and your wallet asks you first.'),
    ...(await Promise.all(views)),
  ]);
}
