/** What the application lets each origin ask. */

import { MAX_LIMIT } from '../../../credentials/limits.js';
import { getRule, isShown, RULE_FIELDS } from '../../../credentials/rules.js';
import { checkFields, checkInteger, checkList } from '../../../shared/arguments.js';
import { describe } from '../../../shared/describe.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import { canonicalName, checkServerName } from '../../common/names.js';
import { conjoinRules } from '../wire/conjunction.js';
import { dropImpliedExpiry } from '../wire/expiry.js';
import { MAX_LISTED } from '../wire/lists.js';
import { type Demand, MAX_DURATION } from '../wire/messages.js';
import {
  type RoutePolicy,
  type RouteRule,
  type RouteRules,
  readRouteRules,
  stringifyRules,
} from '../wire/policy.js';

/**
 * One policy that an origin may ask for. It may ask for fewer attributes than `show`, but its bounds
 * and sets must be exactly these: a refusal is an answer too, so an origin that could vary them could
 * search for a hidden value. That a credential has not expired needs no consent.
 */
export interface Consent extends RoutePolicy {
  /** The only limit that the origin may name. With one for each client, it could tell them apart. */
  limit: number;
  /** The only length of window that it may name, in seconds. */
  window: number;
  /**
   * The longest revocation list that is answered, up to 100,000. Keep it far below the number of
   * members: an issuer that lists all but one learns who is visiting.
   */
  maxRevoked: number;
  /**
   * For how many seconds a pass is used again, if the origin offers that. Those requests are linkable
   * to each other. By default every request gets a token of its own.
   */
  passLifetime?: number | undefined;
}

/** A checked {@link Consent}, and the origin that it is for. */
export interface Allowance {
  origin: string;
  rules: RouteRules;
  limit: number;
  window: number;
  maxRevoked: number;
  passLifetime: number;
}

function readConsent(value: unknown, name: string): Omit<Allowance, 'origin'> {
  const fields = checkFields(value, name, [
    ...RULE_FIELDS,
    'limit',
    'window',
    'maxRevoked',
    'passLifetime',
  ]);
  if (fields.limit === undefined || fields.window === undefined) {
    throw new TypeError(
      `${name} must give the origin's limit and window, as in { ...policy, limit: 10, window: 3600, maxRevoked: 1000 }: an origin that could choose them could tell clients apart`,
    );
  }
  if (fields.maxRevoked === undefined) {
    throw new TypeError(
      `${name} must give maxRevoked, the longest revocation list to answer, as in { ...policy, limit: 10, window: 3600, maxRevoked: 1000 }: keep it far below the number of members`,
    );
  }
  return {
    rules: readRouteRules(fields, name),
    limit: checkInteger(fields.limit, `${name}.limit`, 1, MAX_LIMIT),
    window: checkInteger(fields.window, `${name}.window`, 1, MAX_DURATION),
    maxRevoked: checkInteger(fields.maxRevoked, `${name}.maxRevoked`, 0, MAX_LISTED),
    passLifetime: checkInteger(fields.passLifetime ?? 0, `${name}.passLifetime`, 0, MAX_DURATION),
  };
}

/** What one origin may ask: a {@link Consent}, or a list of them. */
export function readConsents(value: unknown, name: string, origin: string): Allowance[] {
  const list = Array.isArray(value)
    ? checkList(value, name, 0, readConsent)
    : [readConsent(value, name)];
  return list.map((each) => ({ origin, ...each }));
}

export function readAllowances(allow: unknown = {}): Allowance[] {
  if (describe(allow) !== 'an Object') {
    throw new TypeError(`options.allow must be an object, not ${describe(allow)}`);
  }
  return Object.entries(allow as object).flatMap(([key, value]) => {
    const origin = canonicalName(checkServerName(key, 'each name in options.allow'));
    return readConsents(value, `options.allow['${key}']`, origin);
  });
}

function coversRule(allowed: RouteRule, asked: RouteRule): boolean {
  switch (asked.kind) {
    // Leaving out a bound or a set would show which of the others a holder fails.
    case 'hidden':
      return allowed.kind === 'hidden' || isShown(allowed);
    case 'shown':
      return isShown(allowed);
    case 'bounded':
      return allowed.kind === 'bounded' && allowed.min === asked.min && allowed.max === asked.max;
    case 'oneOf':
      return (
        allowed.kind === 'oneOf' &&
        allowed.members.length === asked.members.length &&
        allowed.members.every((member, index) => member === asked.members[index])
      );
  }
}

function coversRules(allowed: RouteRules, asked: RouteRules): boolean {
  return [...allowed.keys(), ...asked.keys()].every((attribute) =>
    coversRule(getRule(allowed, attribute), getRule(asked, attribute)),
  );
}

/**
 * The allowance that covers a challenge. It does not depend on the wallet, so a refusal here tells the
 * origin nothing about the holder.
 * @param proved - What this visit has proved already. The origin knows that one visitor meets that and
 * this challenge too, so one allowance must cover both together.
 * @returns Also all that the visit will then have proved.
 * @throws `ZkDilithiumError` `POLICY_NOT_ALLOWED`.
 */
export function findAllowance(
  allowances: Allowance[],
  origin: string,
  demand: Demand,
  proved?: RouteRules,
): { allowed: Allowance; rules: RouteRules } {
  const { limit, windowLength } = demand;
  const time = 1000 * demand.windowStart;
  const rules = proved ? conjoinRules(proved, demand.rules, time) : demand.rules;
  const asked = dropImpliedExpiry(rules, time);
  const found = allowances.find(
    (each) =>
      each.origin === origin &&
      each.limit === limit &&
      each.window === windowLength &&
      coversRules(dropImpliedExpiry(each.rules, time), asked),
  );
  if (found) return { allowed: found, rules };
  // A set holds the origin's own text, which must not reach a terminal or a log as it is.
  const printable = stringifyRules(rules)
    .slice(0, 500)
    .replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const whole = proved ? ' in one visit, which one entry must cover' : '';
  throw new ZkDilithiumError(
    'POLICY_NOT_ALLOWED',
    `options.allow['${origin}'] does not allow what it asks for${whole}: ${printable}, with limit ${limit} and window ${windowLength}`,
  );
}
