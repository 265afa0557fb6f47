/** What an origin knows of a visitor who has proved two policies, as one policy. */

import { getRule } from '../../../credentials/rules.js';
import type { Attributes, AttributeValue } from '../../../credentials/types.js';
import { type RouteRule, type RouteRules, resolveEnd } from './policy.js';

type End = AttributeValue | undefined;
type Limited = Extract<RouteRule, { kind: 'bounded' | 'oneOf' }>;

/** Integers and `YYYY-MM-DD` are both in order under `<`. An open end is below and above nothing. */
function isBelow(a: End, b: End): boolean {
  return a !== undefined && b !== undefined && typeof a === typeof b && a < b;
}

function admits(rule: Limited, value: AttributeValue, time: number): boolean {
  switch (rule.kind) {
    case 'bounded':
      return (
        !isBelow(value, resolveEnd(rule.min, time)) && !isBelow(resolveEnd(rule.max, time), value)
      );
    case 'oneOf':
      return rule.members.includes(value);
  }
}

/** Whether shown values keep the bounds and sets that `rules` has for them. */
export function admitsShown(rules: RouteRules, shown: Attributes, time: number): boolean {
  return Object.entries(shown).every(([name, value]) => {
    const rule = getRule(rules, name);
    return rule.kind === 'shown' || rule.kind === 'hidden' || admits(rule, value, time);
  });
}

function intersect(a: Limited, b: Limited, time: number): Limited {
  if (a.kind === 'oneOf') {
    return { ...a, members: a.members.filter((member) => admits(b, member, time)) };
  }
  if (b.kind === 'oneOf') return intersect(b, a, time);
  // Each end stays as it was written, since consent compares the text.
  const isLower = (x: End, y: End): boolean => isBelow(resolveEnd(x, time), resolveEnd(y, time));
  return {
    kind: 'bounded',
    min: isLower(b.min, a.min) ? a.min : (b.min ?? a.min),
    max: isLower(a.max, b.max) ? a.max : (b.max ?? a.max),
  };
}

function conjoinRule(a: RouteRule, b: RouteRule, time: number): RouteRule {
  // A value that is shown says all that a bound or a set could.
  if (a.kind === 'shown' || b.kind === 'hidden') return a;
  if (b.kind === 'shown' || a.kind === 'hidden') return b;
  return intersect(a, b, time);
}

/** @param time - The start of the window, in milliseconds. */
export function conjoinRules(a: RouteRules, b: RouteRules, time: number): RouteRules {
  const names = [...new Set([...a.keys(), ...b.keys()])].sort();
  return new Map(
    names.map((name) => [name, conjoinRule(getRule(a, name), getRule(b, name), time)]),
  );
}
