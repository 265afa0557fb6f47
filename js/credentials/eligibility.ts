/**
 * Whether a credential meets a policy. The holder finds that out before it proves, to give a clear error.
 *
 * The verifier can see how long an answer takes. So the work here depends on the policy and on the
 * verdict, and not on which member of a set a value is, or on where it lies in its bounds.
 */

import { quote } from '../shared/describe.js';
import { ZkDilithiumError } from '../shared/errors.js';
import { wipeAfter } from '../shared/wipe.js';
import { MAX_TEXT_LENGTH } from './limits.js';
import { type AttributeRule, getRange } from './policy.js';
import type { Value } from './values.js';

function isMember({ number, text }: Value, members: readonly Value[]): boolean {
  // With its text padded, no read below falls outside the array, whatever the text's length.
  return wipeAfter(new Uint8Array(MAX_TEXT_LENGTH), (padded) => {
    padded.set(text);
    let found = 0;
    for (const member of members) {
      let difference = (member.number ^ number) | (member.text.length ^ text.length);
      for (let at = 0; at < member.text.length; at++) {
        difference |= (member.text[at] as number) ^ (padded[at] as number);
      }
      // Only a difference of zero turns negative here.
      found |= (difference - 1) >>> 31;
    }
    return found === 1;
  });
}

/** How a value breaks its rule, or `null` if it does not. */
function findBreach({ attribute, rule }: AttributeRule, value: Value): string | null {
  switch (rule.kind) {
    case 'hidden':
    case 'shown':
      return null;
    case 'bounded': {
      const [min, max] = getRange(attribute, rule);
      const isInside = ((value.number - min) | (max - value.number)) >= 0;
      return isInside ? null : "is outside the policy's bound";
    }
    case 'oneOf':
      return isMember(value, rule.members) ? null : "is not in the policy's set";
  }
}

/** The `POLICY_NOT_MET` error. It names the attribute, and never its value. */
export function refuseAttribute(attribute: string, breach: string): ZkDilithiumError {
  const message = `the credential's attribute ${quote(attribute)} ${breach}`;
  return Object.assign(new ZkDilithiumError('POLICY_NOT_MET', message), { attribute });
}

/** Throws `POLICY_NOT_MET` for the first value that breaks its rule. Both are in the schema's order. */
export function checkRulesMet(rules: readonly AttributeRule[], values: readonly Value[]): void {
  for (const [index, each] of rules.entries()) {
    const breach = findBreach(each, values[index] as Value);
    if (breach) throw refuseAttribute(each.attribute.name, breach);
  }
}
