/** What a route asks of a credential. An origin writes it, and a client compares it with its consent. */

import { numberOf } from '../../../credentials/values.js';
import { checkFields, checkList, checkString, readEntries } from '../../../shared/arguments.js';

/**
 * A bound: an integer, a date as `YYYY-MM-DD`, or a date from today, such as `today`, `today-18y` or
 * `today+30d`. Today is the date in UTC on which the time window starts.
 */
export type Bound = number | string;

/** What a visitor must show and prove. All other attributes stay hidden. */
export interface RoutePolicy {
  /** The attributes whose values the origin learns. */
  show?: readonly string[] | undefined;
  /** Inclusive bounds on integers and dates. The origin learns only that they are met. */
  bounds?:
    | Readonly<Record<string, { min?: Bound | undefined; max?: Bound | undefined }>>
    | undefined;
}

interface Range {
  min?: Bound;
  max?: Bound;
}

/** A checked policy, sorted by name, so that equal ones have the same JSON. That JSON is ASCII. */
export interface Terms {
  show: string[];
  bounds: Record<string, Range>;
}

export const POLICY_FIELDS = ['show', 'bounds'] as const;

const NAME = /^[\w.-]{1,64}$/;
const FROM_TODAY = /^today(?:([+-][1-9]\d{0,3})d|([+-](?:[1-9]\d?|1[01]\d|120))y)?$/;
const DAY = 86_400_000;

function nameOf(value: unknown, name: string): string {
  const text = checkString(value, name);
  if (NAME.test(text)) return text;
  throw new RangeError(`${name} must be 1 to 64 ASCII letters, digits, _, - or .`);
}

function boundOf(value: unknown, name: string): Bound {
  if (typeof value === 'number') return numberOf('integer', value, name);
  if (typeof value !== 'string' || !value.startsWith('today')) numberOf('date', value, name);
  else if (!FROM_TODAY.test(value)) {
    throw new RangeError(
      `${name} must be today, or that with up to 120 years or 9999 days, as in today-18y or today+30d`,
    );
  }
  return value as string;
}

function rangeOf(value: unknown, name: string): Range {
  const { min, max } = checkFields(value, name, ['min', 'max']);
  if (min === undefined && max === undefined) throw new TypeError(`${name} needs a min or a max`);
  return {
    ...(min !== undefined && { min: boundOf(min, `${name}.min`) }),
    ...(max !== undefined && { max: boundOf(max, `${name}.max`) }),
  };
}

/** @param name - Of the argument that `fields` came from. */
export function termsOf(fields: { show: unknown; bounds: unknown }, name: string): Terms {
  const { show = [], bounds = {} } = fields;
  const given = readEntries(bounds, `${name}.bounds`);
  const shown = [...new Set(checkList(show, `${name}.show`, 0, nameOf))].sort();
  const ranges = [...given.keys()].sort().map((key): [string, Range] => {
    const at = `${name}.bounds.${nameOf(key, `each name in ${name}.bounds`)}`;
    if (shown.includes(key)) throw new RangeError(`${at} is shown, so it cannot be bounded too`);
    return [key, rangeOf(given.get(key), at)];
  });
  return { show: shown, bounds: Object.fromEntries(ranges) };
}

function resolveBound(bound: Bound, time: number): Bound {
  const [relative, days = 0, years = 0] = FROM_TODAY.exec(String(bound)) ?? [];
  if (!relative) return bound;
  const date = new Date(time + Number(days) * DAY);
  const month = date.getUTCMonth();
  date.setUTCFullYear(date.getUTCFullYear() + Number(years));
  // 29 February has run over into March. Whoever was born on 1 March has had no birthday yet.
  if (date.getUTCMonth() !== month) date.setUTCDate(0);
  return date.toISOString().slice(0, 10);
}

/** The same terms with plain dates, on the day of `time`. */
export function resolveTerms({ show, bounds }: Terms, time: number): Terms {
  const resolveRange = (range: Range): Range =>
    Object.fromEntries(Object.entries(range).map(([end, at]) => [end, resolveBound(at, time)]));
  const ranges = Object.entries(bounds).map(([name, range]) => [name, resolveRange(range)]);
  return { show, bounds: Object.fromEntries(ranges) };
}
