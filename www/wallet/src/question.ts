/** The screen that says what a site would learn, and asks. */

import type { Partner } from '../../../js/cli/wallet/settings.js';
import { getRule } from '../../../js/credentials/rules.js';
import type { Agreed } from '../../../js/privacy-pass/unlinkable/client/agreement.js';
import { EXPIRES } from '../../../js/privacy-pass/unlinkable/wire/expiry.js';
import type { Card, CardContent } from './cards.js';
import { makeGuardedButton } from './guarded-button.js';
import { make, makeActions, makeButton, makeNote, makeText, show } from './screen.js';
import {
  count,
  describeRule,
  formatMoment,
  formatSpan,
  givesAway,
  joinWords,
  nameAttribute,
} from './words.js';

/** The content is that of the credential that would be used. */
export interface Question extends CardContent {
  partner: Partner;
  card: Card;
  order: Agreed;
  visitsLeft: number;
}

function makeFacts(
  heading: string,
  className: string,
  facts: (string | false | undefined)[],
): HTMLElement {
  const items = facts.flatMap((fact) =>
    fact ? make('li', { className }, make('span', {}, fact)) : [],
  );
  return make('section', {}, make('h2', {}, heading), make('ul', { className: 'facts' }, ...items));
}

function describeDisclosure({ partner, order, attributes, schema }: Question): HTMLElement[] {
  const { rules, windowStart, passLifetime } = order.demand;
  const [vocabulary, time] = [{ schema, labels: partner.issuer.labels }, 1000 * windowStart];
  const clauses = Object.entries(attributes).map(([name, value]) =>
    describeRule([name, getRule(rules, name)], value, vocabulary, time),
  );
  const hidden = Object.keys(attributes)
    .filter((name) => !givesAway(getRule(rules, name), time))
    .map((name) => nameAttribute(name, vocabulary));
  const valid = schema[EXPIRES] === 'date' || order.demand.needsList ? 'valid ' : '';
  return [
    makeFacts('It will learn that', 'told', [
      `you have a ${valid}card from ${partner.issuer.title}`,
      ...clauses,
      passLifetime > 0 &&
        `the pages that you open in the next ${formatSpan(passLifetime)} are one visitor’s`,
    ]),
    makeFacts('Your wallet will not tell it', 'kept', [
      'which account is yours',
      hidden.length > 0 && `your exact ${joinWords(hidden, 'disjunction')}`,
    ]),
  ];
}

function describeCost({ order, visitsLeft }: Question): HTMLElement {
  if (order.paid) {
    return makeText(
      'You have only just agreed to this page, so trying again uses no further visit.',
    );
  }
  const { limit, windowStart, windowLength } = order.demand;
  const renewal = formatMoment(new Date(1000 * (windowStart + windowLength)));
  const left = make(
    'strong',
    {},
    `${visitsLeft.toLocaleString('en')} of ${count(limit, 'visit')} left.`,
  );
  return makeText(left, ` This uses one. You get new ones ${renewal}.`);
}

function showDeclined({ title }: Partner): void {
  show('You did not agree', [
    makeText(`Your wallet has told ${title} nothing about you, and no visit was used.`),
    makeText('You can close this page.'),
    makeActions(makeButton('Ask me again', () => location.reload())),
  ]);
}

export function ask(question: Question, onAgree: () => void): void {
  const { partner, card } = question;
  const decline = makeButton('No thanks', () => showDeclined(partner));
  const agree = makeGuardedButton('Agree', () => {
    decline.onclick = null;
    decline.setAttribute('aria-disabled', 'true');
    onAgree();
  });
  show(`Use your card at ${partner.title}?`, [
    makeNote(`${partner.name} · the card of ${card.label}`),
    ...describeDisclosure(question),
    describeCost(question),
    makeActions(decline, agree),
    makeNote('Like any site, it still sees your internet address, and can set cookies of its own.'),
  ]);
}
