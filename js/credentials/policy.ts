/** Checks a policy, and puts it in the form that the prover takes. */

import { checkSecretInteger, readEntries, readKnownEntries } from '../shared/arguments.js';
import { copyBytes, encodeText } from '../shared/byte-arguments.js';
import { describe, quote } from '../shared/describe.js';
import { ZkDilithiumError } from '../shared/errors.js';
import {
  MAX_AUDIENCE_LENGTH,
  MAX_LIMIT,
  MAX_NONCE_LENGTH,
  MAX_SCOPE_LENGTH,
  MIN_NONCE_LENGTH,
} from './limits.js';
import { type Attribute, attributeNamed } from './schema.js';
import { LARGEST, numberOf, type Value } from './values.js';

/** What a policy asks of one attribute. `min` and `max` are 0 unless it is bounded. */
export interface Rule {
  readonly mode: typeof HIDDEN | typeof SHOWN | typeof BOUNDED;
  readonly min: number;
  readonly max: number;
}

export const HIDDEN = 0;
export const SHOWN = 1;
export const BOUNDED = 2;

/** A checked policy. It shares no memory with the caller's, which may change during a proof. */
export interface Terms {
  readonly audience: Uint8Array;
  readonly nonce: Uint8Array;
  /** One for each attribute of the schema, in its order. */
  readonly rules: readonly Rule[];
  readonly scope: Uint8Array | undefined;
  /** 1 if there is no scope. */
  readonly limit: number;
}

function readShown(show: unknown, attributes: readonly Attribute[]): Map<Attribute, Rule> {
  if (!Array.isArray(show)) {
    throw new TypeError(`policy.show must be an array of names, not ${describe(show)}`);
  }
  const rules = new Map<Attribute, Rule>();
  for (const [index, name] of show.entries()) {
    if (typeof name !== 'string') {
      throw new TypeError(`policy.show[${index}] must be a string, not ${describe(name)}`);
    }
    const attribute = attributeNamed(attributes, name, 'policy.show');
    if (rules.has(attribute)) throw new TypeError(`policy.show names ${quote(name)} twice`);
    rules.set(attribute, { mode: SHOWN, min: 0, max: 0 });
  }
  return rules;
}

function readBound(bound: unknown, { name, type }: Attribute): Rule {
  const path = `policy.bounds.${name}`;
  if (type !== 'integer' && type !== 'date') {
    throw new TypeError(`${path} bounds a ${type} attribute; only an integer or a date has bounds`);
  }
  const fields = readKnownEntries(bound, path, ['min', 'max']);
  const [min, max] = ['min', 'max'].map((end) => {
    const value = fields.get(end);
    if (value === undefined) return undefined;
    // A policy is no secret, so its errors can show the value.
    const shown = typeof value === 'string' ? ` (${quote(value)})` : '';
    return numberOf(type, value, `${path}.${end}${shown}`);
  });
  if (min === undefined && max === undefined) throw new TypeError(`${path} needs a min or a max`);
  const rule: Rule = { mode: BOUNDED, min: min ?? 0, max: max ?? LARGEST[type] };
  if (rule.min > rule.max) throw new RangeError(`${path} has a min above its max`);
  return rule;
}

function readRules(fields: Map<string, unknown>, attributes: readonly Attribute[]): Rule[] {
  const [show = [], bounds = {}] = [fields.get('show'), fields.get('bounds')];
  const rules = readShown(show, attributes);
  for (const [name, bound] of readEntries(bounds, 'policy.bounds')) {
    const attribute = attributeNamed(attributes, name, 'policy.bounds');
    if (rules.has(attribute)) {
      throw new TypeError(`policy both shows and bounds ${quote(name)}; it can do one of them`);
    }
    rules.set(attribute, readBound(bound, attribute));
  }
  return attributes.map((attribute) => rules.get(attribute) ?? { mode: HIDDEN, min: 0, max: 0 });
}

export function readPolicy(policy: unknown, attributes: readonly Attribute[]): Terms {
  const known = ['audience', 'nonce', 'show', 'bounds', 'scope', 'limit'];
  const fields = readKnownEntries(policy, 'policy', known);
  const [scope, limit] = [fields.get('scope'), fields.get('limit')];
  if ((scope === undefined) !== (limit === undefined)) {
    throw new TypeError('policy.scope and policy.limit go together: give both or neither');
  }
  return {
    audience: encodeText(fields.get('audience'), 'policy.audience', 1, MAX_AUDIENCE_LENGTH),
    nonce: copyBytes(fields.get('nonce'), 'policy.nonce', MIN_NONCE_LENGTH, MAX_NONCE_LENGTH),
    rules: readRules(fields, attributes),
    scope: scope === undefined ? undefined : copyBytes(scope, 'policy.scope', 0, MAX_SCOPE_LENGTH),
    limit: limit === undefined ? 1 : checkSecretInteger(limit, 'policy.limit', 1, MAX_LIMIT),
  };
}

/** The counter in the options of `present`. */
export function readCounter(options: unknown = {}, { limit }: Terms): number {
  const counter = readKnownEntries(options, 'options', ['counter']).get('counter');
  if (counter !== undefined) return checkSecretInteger(counter, 'options.counter', 0, limit - 1);
  if (limit === 1) return 0;
  throw new TypeError(
    'options.counter is required when policy.limit is above 1: a counter used twice links the two presentations',
  );
}

/** Throws `POLICY_NOT_MET` for the first value outside its bound. */
export function mustMeet({ rules }: Terms, values: readonly Value[]): void {
  for (const [index, { attribute, number }] of values.entries()) {
    const { mode, min, max } = rules[index] as Rule;
    if (mode !== BOUNDED || (number >= min && number <= max)) continue;
    const message = `the credential's attribute ${quote(attribute.name)} is outside the policy's bound`;
    throw Object.assign(new ZkDilithiumError('POLICY_NOT_MET', message), {
      attribute: attribute.name,
    });
  }
}
