/**
 * A policy as the one value in which it crosses into Rust. These bytes are never stored or sent.
 *
 *     policy = u8(length) ‖ audience ‖ be16(length) ‖ nonce ‖ quota ‖ a rule for each attribute ‖ list
 *     quota  = 0, or 1 ‖ be32(limit) ‖ be16(length) ‖ scope ‖ u8(length) ‖ issuerName
 *     rule   = 0 (hidden), 1 (shown), 2 ‖ be32(min) ‖ be32(max), or 3 ‖ be16(count) ‖ members
 *     list   = 0, or 1 ‖ sha256(body) ‖ body
 *
 * An empty `issuerName` stands for none. Members are encoded as a credential's values are.
 */

import { be16, be32, concat } from '../shared/bytes.js';
import type { OwnedBytes } from '../shared/types.js';
import { type AttributeRule, type CheckedPolicy, getRange, type Quota } from './policy.js';
import { encodeValues } from './values.js';

type Parts = ArrayLike<number>[];

function encodeQuota(quota: Quota | undefined): Parts {
  if (!quota) return [[0]];
  const { limit, scope, issuerName = [] } = quota;
  return [[1], be32(limit), be16(scope.length), scope, [issuerName.length], issuerName];
}

function encodeRule({ attribute, rule }: AttributeRule): Parts {
  switch (rule.kind) {
    case 'hidden':
      return [[0]];
    case 'shown':
      return [[1]];
    case 'bounded':
      return [[2], ...getRange(attribute, rule).map(be32)];
    case 'oneOf':
      return [[3], be16(rule.members.length), encodeValues(rule.members)];
  }
}

export function encodePolicy({
  audience,
  nonce,
  quota,
  rules,
  revoked,
}: CheckedPolicy): OwnedBytes {
  return concat(
    [audience.length],
    audience,
    be16(nonce.length),
    nonce,
    ...encodeQuota(quota),
    ...rules.flatMap(encodeRule),
    ...(revoked ? [[1], revoked.hashBody(), revoked.body] : [[0]]),
  );
}
