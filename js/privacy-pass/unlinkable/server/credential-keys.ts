/** The keys that an issuer of credentials and its origins are given. */

import { isOfKind } from '../../../credentials/brand.js';
import { readAttributeRules } from '../../../credentials/policy.js';
import { readSchema } from '../../../credentials/schema.js';
import type { CredentialIssuer, IssuerInfo } from '../../../credentials/types.js';
import { checkList } from '../../../shared/arguments.js';
import { describe } from '../../../shared/describe.js';
import type { TrustedKey } from '../../common/server/redeemer.js';
import { applyRules, MAX_KEYS } from '../wire/messages.js';
import type { RouteRules } from '../wire/policy.js';

function readKeys<T>(
  value: unknown,
  name: string,
  readKey: (item: unknown, name: string) => T,
): T[] {
  const keys = checkList(value, name, 1, readKey);
  if (keys.length <= MAX_KEYS) return keys;
  throw new RangeError(
    `${name} may have ${MAX_KEYS} keys, not ${keys.length}: clients refuse more`,
  );
}

export function readCredentialIssuers(value: unknown, name: string): CredentialIssuer[] {
  return readKeys(value, name, (key, at) => {
    if (isOfKind(key, 'CredentialIssuer')) return key;
    throw new TypeError(`${at} must come from CredentialIssuer.fromSeed, not be ${describe(key)}`);
  });
}

export function readIssuerInfos(value: unknown, name: string): TrustedKey<IssuerInfo>[] {
  return readKeys(value, name, (key, at) => {
    if (isOfKind(key, 'IssuerInfo')) return { key, id: key.id };
    const given = isOfKind(key, 'CredentialIssuer')
      ? 'a CredentialIssuer: pass its info'
      : `${describe(key)}: IssuerInfo.fromBytes makes one`;
    throw new TypeError(`${at} must be an IssuerInfo, not ${given}`);
  });
}

/**
 * The keys whose schemas have what a policy asks for. While an attribute is being added, only some do.
 * If none does, it throws what is wrong with the first.
 * @param time - The start of the window, in milliseconds.
 * @param name - Of the argument that the rules came from.
 */
export function selectFittingKeys(
  keys: readonly TrustedKey<IssuerInfo>[],
  rules: RouteRules,
  time: number,
  name = 'policy',
): TrustedKey<IssuerInfo>[] {
  const faults: unknown[] = [];
  const fitting = keys.filter(({ key: { schema } }) => {
    try {
      readAttributeRules(applyRules(rules, schema, time), name, readSchema(schema));
      return true;
    } catch (fault) {
      faults.push(fault);
      return false;
    }
  });
  if (fitting.length > 0) return fitting;
  throw faults[0];
}
