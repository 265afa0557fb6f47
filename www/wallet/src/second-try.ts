/**
 * The wallet never hears how its form was answered. A site that has refused the token says so in its
 * next link, and one that was down is known by a tab that is back at once for the same page and policy.
 * So that neither costs a visit, the next token has the same counter. The site can link those tokens.
 */

import { LAST_TOKEN, type TokenFate } from '../../../js/privacy-pass/common/wire/entry.js';
import { sha256 } from '../../../js/privacy-pass/common/wire/sha256.js';
import type { Agreed } from '../../../js/privacy-pass/unlinkable/client/agreement.js';
import {
  describeScope,
  isSameScope,
  type Ticket,
} from '../../../js/privacy-pass/unlinkable/client/quota.js';
import { stringifyRules } from '../../../js/privacy-pass/unlinkable/wire/policy.js';
import { toBase64url } from '../../../js/shared/base64url.js';
import type { Card } from './cards.js';

const KEY = 'last-try';
/** For how many seconds a return counts as "at once". A pass lasts longer, unless the site says so. */
const PATIENCE = 120;

function nameTry(card: Card, { url, demand }: Agreed): string {
  const text = JSON.stringify([card.id, url.href, stringifyRules(demand.rules)]);
  return toBase64url(sha256(new TextEncoder().encode(text)));
}

export const forgetTry = (): void => sessionStorage.removeItem(KEY);

/** The counter of this tab's last token, if that was for the same page and was not taken. */
export function findFailedTry(
  card: Card,
  order: Agreed,
  link: URLSearchParams,
): Ticket | undefined {
  const { name, ticket, until } = JSON.parse(sessionStorage.getItem(KEY) ?? '{}');
  const isSame = name === nameTry(card, order) && isSameScope(ticket.scope, describeScope(order));
  const told = link.get(LAST_TOKEN) as TokenFate | null;
  const hasFailed = told === null ? Date.now() < until : told === 'refused';
  return isSame && hasFailed ? ticket : undefined;
}

export function recordTry(card: Card, order: Agreed, ticket: Ticket): void {
  const patience = 1000 * Math.min(PATIENCE, order.passLifetime || PATIENCE);
  // The guess is made once: if it was wrong, the counter would never get the member in.
  const until = ticket === order.paid ? 0 : Date.now() + patience;
  sessionStorage.setItem(KEY, JSON.stringify({ name: nameTry(card, order), ticket, until }));
}
