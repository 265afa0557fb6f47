/**
 * The one model of what a policy asks of an attribute. The prover, Privacy Pass's challenges and a
 * client's consent all work on these rules.
 *
 * No `switch` on a rule's kind has a default arm, and each one returns a value. So a new kind does not
 * compile until every place has decided what to do with it, and is never taken for "hidden".
 */

import { checkList, checkPlainFields, checkString, readEntries } from '../shared/arguments.js';
import { describe, quote } from '../shared/describe.js';
import { MAX_SET_SIZE } from './limits.js';

/** `V` is the form of a value: as a caller writes it, or as it is signed. */
export type Rule<V> =
  | { readonly kind: 'hidden' }
  | { readonly kind: 'shown' }
  /** Both ends count, and at least one is given. */
  | { readonly kind: 'bounded'; readonly min: V | undefined; readonly max: V | undefined }
  /** The members are distinct, and in an order that does not depend on the caller's. */
  | { readonly kind: 'oneOf'; readonly members: readonly V[] };

/** Rules by the names of their attributes. An attribute that has none is hidden. */
export type Rules<V> = ReadonlyMap<string, Rule<V>>;

/** Rules as a caller writes them. */
export interface WrittenRules<V> {
  show: string[];
  bounds: Record<string, { min?: V; max?: V }>;
  oneOf: Record<string, V[]>;
}

/** The fields of a policy that give rules. */
export const RULE_FIELDS = ['show', 'bounds', 'oneOf'] as const;
export type RuleFields = Partial<Record<(typeof RULE_FIELDS)[number], unknown>>;

/** Checks the values in the rule of one attribute. `path` is what an error calls the value. */
export interface ValueReader<V> {
  readEnd(value: unknown, path: string): V;
  readMember(value: unknown, path: string): V;
}

export function getRule<V>(rules: Rules<V>, attribute: string): Rule<V> {
  return rules.get(attribute) ?? { kind: 'hidden' };
}

function readBound<V>(bound: unknown, path: string, reader: ValueReader<V>): Rule<V> {
  const ends = checkPlainFields(bound, path, ['min', 'max']);
  const [min, max] = (['min', 'max'] as const).map((end) =>
    ends[end] === undefined ? undefined : reader.readEnd(ends[end], `${path}.${end}`),
  );
  if (min === undefined && max === undefined) throw new TypeError(`${path} needs a min or a max`);
  return { kind: 'bounded', min, max };
}

function readSet<V>(set: unknown, path: string, reader: ValueReader<V>): Rule<V> {
  if (!Array.isArray(set)) {
    throw new TypeError(`${path} must be an array of values, not ${describe(set)}`);
  }
  const wrongSize = (): Error =>
    new RangeError(`${path} must have 1 to ${MAX_SET_SIZE} different values`);
  // A value has only one spelling, so what a `Map` takes for a repeat is one.
  const members = new Map<unknown, V>();
  for (const [index, given] of set.entries()) {
    if (members.has(given)) continue;
    if (members.size === MAX_SET_SIZE) throw wrongSize();
    members.set(given, reader.readMember(given, `${path}[${index}]`));
  }
  if (members.size === 0) throw wrongSize();
  const sorted = [...members.keys()].sort();
  if (sorted.some((given) => typeof given !== typeof sorted[0])) {
    throw new TypeError(`${path} must have values of one type`);
  }
  return { kind: 'oneOf', members: sorted.map((given) => members.get(given) as V) };
}

/**
 * The rules in the fields of the argument called `name`.
 * @param openAttribute - Checks a name in the field called `where`, and says how to read its values.
 */
export function readRules<V>(
  { show = [], bounds = {}, oneOf = {} }: RuleFields,
  name: string,
  openAttribute: (attribute: string, where: string) => ValueReader<V>,
): Rules<V> {
  const rules = new Map<string, Rule<V>>();
  const places = new Map<string, string>();

  function claim(attribute: string, where: string): ValueReader<V> {
    const [reader, earlier] = [openAttribute(attribute, where), places.get(attribute)];
    if (earlier === where) throw new TypeError(`${where} names ${quote(attribute)} twice`);
    if (earlier) {
      throw new TypeError(
        `${earlier} and ${where} both name ${quote(attribute)}; an attribute has one rule`,
      );
    }
    places.set(attribute, where);
    return reader;
  }

  for (const attribute of checkList(show, `${name}.show`, 0, checkString)) {
    claim(attribute, `${name}.show`);
    rules.set(attribute, { kind: 'shown' });
  }
  for (const [given, where, read] of [
    [bounds, `${name}.bounds`, readBound],
    [oneOf, `${name}.oneOf`, readSet],
  ] as const) {
    for (const [attribute, rule] of readEntries(given, where)) {
      rules.set(attribute, read(rule, `${where}.${attribute}`, claim(attribute, where)));
    }
  }
  return rules;
}

/** Reverses {@link readRules}. Equal rules give the same JSON, whatever order they were written in. */
export function writeRules<V>(rules: Rules<V>): WrittenRules<V> {
  const show: string[] = [];
  const bounds: [string, { min?: V; max?: V }][] = [];
  const oneOf: [string, V[]][] = [];

  /** Its number means nothing. Having to return one is what makes a missing arm a compile error. */
  function write(attribute: string, rule: Rule<V>): number {
    switch (rule.kind) {
      case 'hidden':
        return 0;
      case 'shown':
        return show.push(attribute);
      case 'bounded': {
        const { min, max } = rule;
        const ends = { ...(min !== undefined && { min }), ...(max !== undefined && { max }) };
        return bounds.push([attribute, ends]);
      }
      case 'oneOf':
        return oneOf.push([attribute, [...rule.members]]);
    }
  }

  for (const attribute of [...rules.keys()].sort()) write(attribute, getRule(rules, attribute));
  // Unlike assignment, `fromEntries` makes `__proto__` an ordinary field.
  return { show, bounds: Object.fromEntries(bounds), oneOf: Object.fromEntries(oneOf) };
}

/** Whether the verifier learns the attribute's value. */
export function isShown<V>(rule: Rule<V>): boolean {
  switch (rule.kind) {
    case 'shown':
      return true;
    case 'hidden':
    case 'bounded':
    case 'oneOf':
      return false;
  }
}
