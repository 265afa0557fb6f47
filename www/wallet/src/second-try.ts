/**
 * The wallet never hears how its form was answered. But a tab that is back at once, for the same page
 * and policy, has no pass: the site was down, or its list had just changed. So that this costs no
 * visit, the next token has the same counter, once. The site can link those two tokens.
 */

import { sha256 } from '../../../js/privacy-pass/common/wire/sha256.js';
import type { Agreed } from '../../../js/privacy-pass/unlinkable/client/agreement.js';
import { isSameScope, type Ticket } from '../../../js/privacy-pass/unlinkable/client/quota.js';
import { describeScope } from '../../../js/privacy-pass/unlinkable/client/token.js';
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

/** The counter of a token that this tab has just sent for the same page. */
export function findFailedTry(card: Card, order: Agreed): Ticket | undefined {
  const { name, ticket, until } = JSON.parse(sessionStorage.getItem(KEY) ?? '{}');
  const isSame = name === nameTry(card, order) && isSameScope(ticket.scope, describeScope(order));
  return isSame && Date.now() < until ? ticket : undefined;
}

export function recordTry(card: Card, order: Agreed, ticket: Ticket): void {
  const until = Date.now() + 1000 * Math.min(PATIENCE, order.passLifetime || PATIENCE);
  if (ticket === order.paid) forgetTry();
  else sessionStorage.setItem(KEY, JSON.stringify({ name: nameTry(card, order), ticket, until }));
}
