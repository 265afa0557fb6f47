/**
 * A date named `expires` ends a credential at every route. No challenge has to say so: the holder and
 * the origin each add the check for themselves, once they know which key, and so which schema, is used.
 *
 * Each `time` here is the start of the window, in milliseconds, so that both sides mean the same day.
 */

import { getRule } from '../../../credentials/rules.js';
import type { Attributes, Schema } from '../../../credentials/types.js';
import { formatDay, type RouteRule, type RouteRules, resolveEnd } from './policy.js';

export const EXPIRES = 'expires';

/** Dates as `YYYY-MM-DD` are in order as text. Anything else is left for the schema to refuse. */
const isPast = (date: unknown, time: number): boolean =>
  typeof date === 'string' && date < formatDay(time);

/** Whether attributes hold an expiry that has passed. Those that a visitor showed may hold none. */
export function hasExpired(schema: Schema, attributes: Attributes, time: number): boolean {
  return schema[EXPIRES] === 'date' && isPast(attributes[EXPIRES], time);
}

/** The rule that is met by what meets `rule` and has not expired. */
function tighten(rule: RouteRule, time: number): RouteRule {
  const today = formatDay(time);
  switch (rule.kind) {
    case 'hidden':
      return { kind: 'bounded', min: today, max: undefined };
    // An attribute has one rule, so the origin checks a shown date itself, with `hasExpired`.
    case 'shown':
      return rule;
    case 'bounded':
      return rule.min === undefined || isPast(rule.min, time) ? { ...rule, min: today } : rule;
    case 'oneOf':
      return { ...rule, members: rule.members.filter((date) => !isPast(date, time)) };
  }
}

/** Rules with plain dates, and with the check of the expiry if the schema has one. */
export function addExpiry(rules: RouteRules, schema: Schema, time: number): RouteRules {
  if (schema[EXPIRES] !== 'date') return rules;
  return new Map(rules).set(EXPIRES, tighten(getRule(rules, EXPIRES), time));
}

/**
 * The rules without a `min` on `expires` that is today or earlier. {@link addExpiry} puts today in its
 * place, so it asks nothing that a route with no policy does not, and needs no consent.
 */
export function dropImpliedExpiry(rules: RouteRules, time: number): RouteRules {
  const rule = getRule(rules, EXPIRES);
  if (rule.kind !== 'bounded') return rules;
  const min = resolveEnd(rule.min, time);
  if (typeof min !== 'string' || min > formatDay(time)) return rules;
  const rest: RouteRule = rule.max === undefined ? { kind: 'hidden' } : { ...rule, min: undefined };
  return new Map(rules).set(EXPIRES, rest);
}
