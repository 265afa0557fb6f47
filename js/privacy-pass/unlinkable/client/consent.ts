/** What the application lets each origin ask. */

import { MAX_LIMIT } from '../../../credentials/limits.js';
import { checkFields, checkInteger, checkList } from '../../../shared/arguments.js';
import { describe } from '../../../shared/describe.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import { canonicalName, checkServerName } from '../../common/names.js';
import { type Demand, MAX_DURATION } from '../wire/messages.js';
import { POLICY_FIELDS, type RoutePolicy, type Terms, termsOf } from '../wire/policy.js';

/**
 * One policy that an origin may ask for. It may ask for fewer attributes than `show`, but its bounds
 * must be exactly these: a refusal is an answer too, so an origin that could vary them could search
 * for a hidden value.
 */
export interface Consent extends RoutePolicy {
  /** The only limit that the origin may name. By default any. */
  limit?: number | undefined;
  /** The only length of window that it may name, in seconds. By default any. */
  window?: number | undefined;
  /**
   * For how many seconds a pass is used again, if the origin offers that. Those requests are linkable
   * to each other. By default every request gets a token of its own.
   */
  passLifetime?: number | undefined;
}

export interface Allowance {
  origin: string;
  terms: Terms;
  limit: number | undefined;
  window: number | undefined;
  passLifetime: number;
}

function allowanceOf(value: unknown, name: string): Omit<Allowance, 'origin'> {
  const fields = checkFields(value, name, [...POLICY_FIELDS, 'limit', 'window', 'passLifetime']);
  const optional = (key: 'limit' | 'window', most: number): number | undefined =>
    fields[key] === undefined ? undefined : checkInteger(fields[key], `${name}.${key}`, 1, most);
  return {
    terms: termsOf(fields, name),
    limit: optional('limit', MAX_LIMIT),
    window: optional('window', MAX_DURATION),
    passLifetime: checkInteger(fields.passLifetime ?? 0, `${name}.passLifetime`, 0, MAX_DURATION),
  };
}

export function allowancesOf(allow: unknown = {}): Allowance[] {
  if (describe(allow) !== 'an Object') {
    throw new TypeError(`options.allow must be an object, not ${describe(allow)}`);
  }
  return Object.entries(allow as object).flatMap(([key, value]) => {
    const origin = canonicalName(checkServerName(key, 'each name in options.allow'));
    const name = `options.allow['${key}']`;
    const list = Array.isArray(value)
      ? checkList(value, name, 0, allowanceOf)
      : [allowanceOf(value, name)];
    return list.map((each) => ({ origin, ...each }));
  });
}

/**
 * The allowance that covers a challenge. It does not depend on the wallet, so a refusal here tells the
 * origin nothing about the holder.
 * @throws `ZkDilithiumError` `POLICY_NOT_ALLOWED`.
 */
export function allowanceFor(allowances: Allowance[], origin: string, demand: Demand): Allowance {
  const { terms, limit, windowLength } = demand;
  const found = allowances.find(
    (each) =>
      each.origin === origin &&
      terms.show.every((name) => each.terms.show.includes(name)) &&
      JSON.stringify(each.terms.bounds) === JSON.stringify(terms.bounds) &&
      (each.limit ?? limit) === limit &&
      (each.window ?? windowLength) === windowLength,
  );
  if (found) return found;
  const asked = JSON.stringify({ ...terms, limit, window: windowLength }).slice(0, 500);
  throw new ZkDilithiumError(
    'POLICY_NOT_ALLOWED',
    `options.allow['${origin}'] does not allow what it asks for: ${asked}`,
  );
}
