/** A policy, a value and a time in plain words. Nothing here touches the page. */

import type { AttributeValue, Schema } from '../../../js/credentials/types.js';
import { type RouteRule, resolveEnd } from '../../../js/privacy-pass/unlinkable/wire/policy.js';

/** The page is in English, so only an English browser's own way to write a date is used. */
const LOCALES = [
  ...(globalThis.navigator?.languages ?? []).filter((tag) => /^en\b/.test(tag)),
  'en-GB',
];
const BIRTH_DATE = /^(born|dob|birth[_-]?(date|day)|date[_-]?of[_-]?birth)$/i;
/** A longer set is counted, and not spelt out. */
const MAX_LISTED = 8;

/** An issuer's attributes: their types, and what its settings call them. */
export interface Vocabulary {
  schema: Schema;
  labels: ReadonlyMap<string, string>;
}

export const count = (number: number, unit: string): string =>
  `${number.toLocaleString('en')} ${unit}${number === 1 ? '' : 's'}`;

export const joinWords = (words: string[], type: 'conjunction' | 'disjunction'): string =>
  new Intl.ListFormat('en-GB', { type }).format(words);

export function nameAttribute(name: string, { labels }: Pick<Vocabulary, 'labels'>): string {
  if (BIRTH_DATE.test(name)) return labels.get(name) ?? 'date of birth';
  const spaced = name.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[_.-]+/g, ' ');
  return labels.get(name) ?? (name === 'expires' ? 'card’s expiry date' : spaced.toLowerCase());
}

export const formatDate = (day: string): string =>
  new Date(day).toLocaleDateString(LOCALES, { dateStyle: 'long', timeZone: 'UTC' });

export function formatValue(name: string, value: AttributeValue, { schema }: Vocabulary): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  return schema[name] === 'date' ? formatDate(`${value}`) : `${value}`;
}

/** A length of time, in the largest unit that measures it exactly. */
export function formatSpan(seconds: number): string {
  if (seconds % 3600 === 0) return count(seconds / 3600, 'hour');
  return seconds % 60 === 0 ? count(seconds / 60, 'minute') : count(seconds, 'second');
}

/** A moment within a day from now, by the member's clock: `at 13:00 tomorrow`. */
export function formatMoment(moment: Date): string {
  if (moment.toTimeString().startsWith('00:00')) return 'at midnight';
  const time = moment.toLocaleTimeString(LOCALES, { timeStyle: 'short' });
  return `at ${time} ${moment.toDateString() === new Date().toDateString() ? 'today' : 'tomorrow'}`;
}

type Bounded = Extract<RouteRule, { kind: 'bounded' }>;

function describeBound(name: string, rule: Bounded, vocabulary: Vocabulary, time: number): string {
  const age = /^today-(\d+)y$/.exec(`${rule.max}`)?.[1];
  if (BIRTH_DATE.test(name) && age && rule.min === undefined) return `you are ${age} or older`;
  const [min, max] = [rule.min, rule.max].map((end) => {
    const value = resolveEnd(end, time);
    return value === undefined ? value : formatValue(name, value, vocabulary);
  });
  const subject = `your ${nameAttribute(name, vocabulary)} is`;
  if (min === max) return `${subject} ${min}`;
  if (min && max) return `${subject} between ${min} and ${max}`;
  const [above, below] =
    vocabulary.schema[name] === 'date' ? ['later', 'earlier'] : ['more', 'less'];
  return min ? `${subject} ${min} or ${above}` : `${subject} ${max} or ${below}`;
}

/**
 * What a site learns from one rule, as a clause, or nothing if the attribute stays hidden.
 * @param value - The card's own value, which is told only if the rule shows it.
 * @param time - The start of the window, which decides what `today` is.
 */
export function describeRule(
  [name, rule]: [string, RouteRule],
  value: AttributeValue,
  vocabulary: Vocabulary,
  time: number,
): string | undefined {
  const label = nameAttribute(name, vocabulary);
  const state = (text: string): string =>
    vocabulary.schema[name] === 'boolean'
      ? `your card says “${label}: ${text}”`
      : `your ${label} is ${text}`;
  switch (rule.kind) {
    case 'hidden':
      return undefined;
    case 'shown':
      return state(formatValue(name, value, vocabulary) || 'blank');
    case 'bounded':
      return describeBound(name, rule, vocabulary, time);
    case 'oneOf': {
      const members = rule.members.map((member) => formatValue(name, member, vocabulary));
      if (members.length > MAX_LISTED) return state(`one of ${members.length} that it accepts`);
      return state(joinWords(members, 'disjunction'));
    }
  }
}

/** Whether a site learns the value itself. A rule that only one value meets gives it away too. */
export function givesAway(rule: RouteRule, time: number): boolean {
  switch (rule.kind) {
    case 'hidden':
      return false;
    case 'shown':
      return true;
    case 'bounded':
      return resolveEnd(rule.min, time) === resolveEnd(rule.max, time);
    case 'oneOf':
      return rule.members.length === 1;
  }
}
