/** What a route asks of a credential. An origin writes it, and a client compares it with its consent. */

import { MAX_INTEGER, MAX_TEXT_LENGTH } from '../../../credentials/limits.js';
import {
  RULE_FIELDS,
  type Rule,
  type RuleFields,
  type Rules,
  readRules,
  type ValueReader,
  writeRules,
} from '../../../credentials/rules.js';
import { checkAttributeName } from '../../../credentials/schema.js';
import type { AttributeValue } from '../../../credentials/types.js';
import { readDays } from '../../../credentials/values.js';
import { checkFields, checkInteger } from '../../../shared/arguments.js';
import { toBase64url } from '../../../shared/base64url.js';
import { encodeText } from '../../../shared/byte-arguments.js';
import { describe } from '../../../shared/describe.js';
import { fromUtf8, toUtf8 } from '../../../shared/utf8.js';

/**
 * A bound: an integer, a date as `YYYY-MM-DD`, or a date from today, such as `today`, `today-18y` or
 * `today+30d`. Today is the date in UTC on which the time window starts. A date may be up to 120 years
 * or 9,999 days from today, and 29 February becomes the 28th in a year without one. Each side works it
 * out for itself.
 */
export type Bound = number | string;

/**
 * What a visitor must show and prove. All other attributes stay hidden. A date named `expires` must be
 * today or later, whatever the policy says. A policy may show `expires` or bound it more tightly, and
 * a weaker `min` counts as `today`.
 *
 * An attribute has one rule. A policy travels in a header, so its JSON may have 5,400 bytes.
 */
export interface RoutePolicy {
  /** The attributes whose values the origin learns. */
  show?: readonly string[] | undefined;
  /** Inclusive bounds on integers and dates. The origin learns only that they are met. */
  bounds?:
    | Readonly<Record<string, { min?: Bound | undefined; max?: Bound | undefined }>>
    | undefined;
  /**
   * Sets of 1 to 256 values. The origin learns only that an attribute is one of them. Their dates are
   * never relative.
   */
  oneOf?: Readonly<Record<string, readonly AttributeValue[]>> | undefined;
}

/** A route's rules have met no schema yet, and their bounds may be relative to today. */
export type RouteRule = Rule<AttributeValue>;
export type RouteRules = Rules<AttributeValue>;

/** In bytes of JSON. A challenge with the longest policy stays within a header of 8 KB. */
const MAX_POLICY_LENGTH = 5400;

const FROM_TODAY = /^today(?:([+-][1-9]\d{0,3})d|([+-](?:[1-9]\d?|1[01]\d|120))y)?$/;
const DAY = 86_400_000;

const ROUTE_VALUES: ValueReader<AttributeValue> = {
  readEnd(value, path) {
    if (typeof value === 'number') return checkInteger(value, path, 0, MAX_INTEGER);
    if (typeof value === 'string' && value.startsWith('today')) {
      if (FROM_TODAY.test(value)) return value;
      throw new RangeError(
        `${path} must be today, or that with up to 120 years or 9999 days, as in today-18y or today+30d`,
      );
    }
    // What has no digit in it was not meant as a date.
    if (typeof value === 'boolean' || (typeof value === 'string' && !/\d/.test(value))) {
      const type = typeof value === 'string' ? 'text' : 'a boolean';
      throw new TypeError(`${path} is ${type}; only an integer or a date has bounds, so use oneOf`);
    }
    readDays(value, path);
    return value as string;
  },

  readMember(value, path) {
    if (typeof value === 'boolean') return value;
    if (typeof value === 'number') return checkInteger(value, path, 0, MAX_INTEGER);
    if (typeof value !== 'string') {
      throw new TypeError(
        `${path} must be a string, a number or a boolean, not ${describe(value)}`,
      );
    }
    encodeText(value, path, 0, MAX_TEXT_LENGTH);
    return value;
  },
};

/** The JSON of rules. Equal rules give the same text. */
export function stringifyRules(rules: RouteRules): string {
  const { oneOf, ...rest } = writeRules(rules);
  return JSON.stringify(Object.keys(oneOf).length > 0 ? { ...rest, oneOf } : rest);
}

const encodeJson = (rules: RouteRules): Uint8Array => toUtf8(stringifyRules(rules)) as Uint8Array;

/** The rules in the fields of the argument called `name`. */
export function readRouteRules(fields: RuleFields, name: string): RouteRules {
  // A route may name a shown attribute twice, as when it joins two lists.
  const show = Array.isArray(fields.show) ? [...new Set(fields.show)] : fields.show;
  const given = { show, bounds: fields.bounds, oneOf: fields.oneOf } satisfies Required<RuleFields>;
  const rules = readRules(given, name, (attribute, where) => {
    checkAttributeName(attribute, where);
    return ROUTE_VALUES;
  });
  const { length } = encodeJson(rules);
  if (length <= MAX_POLICY_LENGTH) return rules;
  throw new RangeError(
    `${name} has rules of ${length} bytes as JSON, and a challenge's header holds ${MAX_POLICY_LENGTH}: use fewer or shorter values`,
  );
}

/** The `policy` parameter of a challenge. It is ASCII, and equal rules give the same text. */
export function encodeRules(rules: RouteRules): string {
  return toBase64url(encodeJson(rules));
}

/**
 * The rules in the bytes of a `policy` parameter. An unknown field is an error: it may be a rule
 * from a later release, which the application cannot have agreed to.
 */
export function decodeRules(json: Uint8Array): RouteRules {
  if (json.length > MAX_POLICY_LENGTH) throw new RangeError('policy is too long');
  const fields = checkFields(JSON.parse(fromUtf8(json) ?? ''), 'policy', RULE_FIELDS);
  return readRouteRules(fields, 'policy');
}

/** The date in UTC of a time in milliseconds, as `YYYY-MM-DD`. */
export function formatDay(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** One end of a bound, with a relative date worked out for the day of `time`. */
export function resolveEnd(
  end: AttributeValue | undefined,
  time: number,
): AttributeValue | undefined {
  const [relative, days = 0, years = 0] = FROM_TODAY.exec(String(end)) ?? [];
  if (!relative) return end;
  const date = new Date(time + Number(days) * DAY);
  const month = date.getUTCMonth();
  date.setUTCFullYear(date.getUTCFullYear() + Number(years));
  // 29 February has run over into March. Whoever was born on 1 March has had no birthday yet.
  if (date.getUTCMonth() !== month) date.setUTCDate(0);
  return formatDay(date.getTime());
}

function resolveRule(rule: RouteRule, time: number): RouteRule {
  switch (rule.kind) {
    case 'bounded':
      return { ...rule, min: resolveEnd(rule.min, time), max: resolveEnd(rule.max, time) };
    // In a set, `today` is text like any other.
    case 'oneOf':
    case 'hidden':
    case 'shown':
      return rule;
  }
}

/** The same rules with plain dates, on the day of `time`. */
export function resolveRules(rules: RouteRules, time: number): RouteRules {
  return new Map([...rules].map(([attribute, rule]) => [attribute, resolveRule(rule, time)]));
}
