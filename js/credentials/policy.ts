/** Checks a caller's policy against an issuer's schema. */

import { checkInteger, checkPlainFields, checkSecretInteger } from '../shared/arguments.js';
import { copyBytes, encodeText } from '../shared/byte-arguments.js';
import { quote } from '../shared/describe.js';
import type { Info } from './info.js';
import {
  MAX_AUDIENCE_LENGTH,
  MAX_INTEGER,
  MAX_ISSUER_NAME_LENGTH,
  MAX_LIMIT,
  MAX_NONCE_LENGTH,
  MAX_SCOPE_LENGTH,
  MIN_NONCE_LENGTH,
} from './limits.js';
import { type ListContent, readUsableList } from './revocation/list.js';
import { getRule, RULE_FIELDS, type Rule, type RuleFields, readRules } from './rules.js';
import { type Attribute, findAttribute } from './schema.js';
import { LARGEST, readValue, type Value } from './values.js';

export interface AttributeRule {
  readonly attribute: Attribute;
  readonly rule: Rule<Value>;
}

/** How many tags a holder has, and what they depend on. */
export interface Quota {
  readonly scope: Uint8Array;
  readonly limit: number;
  /** Takes the place of the issuer's id in the tags, so that they outlast a key. */
  readonly issuerName: Uint8Array | undefined;
}

/** It shares no memory that the caller can change, since a proof is made later. */
export interface CheckedPolicy {
  readonly audience: Uint8Array;
  readonly nonce: Uint8Array;
  readonly quota: Quota | undefined;
  /** One for each attribute of the schema, in its order. */
  readonly rules: readonly AttributeRule[];
  readonly revoked: ListContent | undefined;
}

const FIELDS = [
  'audience',
  'nonce',
  ...RULE_FIELDS,
  'scope',
  'limit',
  'issuerName',
  'revoked',
] as const;
type Fields = Record<(typeof FIELDS)[number], unknown>;

/** A policy is no secret, so its errors show the value, unlike those of a credential's attributes. */
function readPublicValue(attribute: Attribute, value: unknown, path: string): Value {
  if (attribute.type === 'integer') checkInteger(value, path, 0, MAX_INTEGER);
  const shown = typeof value === 'string' ? ` (${quote(value)})` : '';
  return readValue(attribute, value, path + shown);
}

function readEnd(attribute: Attribute, value: unknown, path: string): Value {
  const { type } = attribute;
  if (type === 'integer' || type === 'date') return readPublicValue(attribute, value, path);
  throw new TypeError(
    `${path} bounds a ${type} attribute; only an integer or a date has bounds, so use oneOf`,
  );
}

/** The ends of a bound as numbers. An open end is the first or the last value of the type. */
export function getRange(
  { type }: Attribute,
  { min, max }: Extract<Rule<Value>, { kind: 'bounded' }>,
): [min: number, max: number] {
  return [min?.number ?? 0, max?.number ?? LARGEST[type]];
}

/** The rule of each attribute, from the fields of the argument called `name`. */
export function readAttributeRules(
  fields: RuleFields,
  name: string,
  attributes: readonly Attribute[],
): AttributeRule[] {
  const rules = readRules(fields, name, (named, where) => {
    const attribute = findAttribute(attributes, named, where);
    return {
      readEnd: (value, path) => readEnd(attribute, value, path),
      readMember: (value, path) => readPublicValue(attribute, value, path),
    };
  });
  return attributes.map((attribute) => {
    const rule = getRule(rules, attribute.name);
    if (rule.kind === 'bounded') {
      const [min, max] = getRange(attribute, rule);
      if (min > max)
        throw new RangeError(`${name}.bounds.${attribute.name} has a min above its max`);
    }
    return { attribute, rule };
  });
}

function readQuota({ scope, limit, issuerName }: Fields): Quota | undefined {
  if ((scope === undefined) !== (limit === undefined)) {
    throw new TypeError('policy.scope and policy.limit go together: give both or neither');
  }
  if (scope === undefined) {
    if (issuerName === undefined) return undefined;
    throw new TypeError(
      'policy.issuerName needs policy.scope and policy.limit: it changes only tags',
    );
  }
  return {
    scope: copyBytes(scope, 'policy.scope', 0, MAX_SCOPE_LENGTH),
    limit: checkInteger(limit, 'policy.limit', 1, MAX_LIMIT),
    issuerName:
      issuerName === undefined
        ? undefined
        : encodeText(issuerName, 'policy.issuerName', 1, MAX_ISSUER_NAME_LENGTH),
  };
}

export function readPolicy(policy: unknown, info: Info): CheckedPolicy {
  const fields = checkPlainFields(policy, 'policy', FIELDS);
  return {
    audience: encodeText(fields.audience, 'policy.audience', 1, MAX_AUDIENCE_LENGTH),
    nonce: copyBytes(fields.nonce, 'policy.nonce', MIN_NONCE_LENGTH, MAX_NONCE_LENGTH),
    quota: readQuota(fields),
    rules: readAttributeRules(fields, 'policy', info.attributes),
    revoked: fields.revoked === undefined ? undefined : readUsableList(fields.revoked, info),
  };
}

/** The counter in the options of `present`. */
export function readCounter(options: unknown = {}, { quota }: CheckedPolicy): number {
  const { counter } = checkPlainFields(options, 'options', ['counter']);
  const limit = quota?.limit ?? 1;
  if (counter !== undefined) return checkSecretInteger(counter, 'options.counter', 0, limit - 1);
  if (limit === 1) return 0;
  throw new TypeError(
    'options.counter is required when policy.limit is above 1: a counter used twice links the two presentations',
  );
}
