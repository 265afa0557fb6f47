/** What a presentation claims under a policy, and the digest of that. */

import { blake3 } from '@noble/hashes/blake3.js';
import {
  type Attribute,
  buildPlace,
  encodeValue,
  hashToField,
  LARGEST,
  placeValue,
  readInfo,
  readValue,
  toNumber,
  type Value,
} from './attributes.js';
import { be16, be32, join, packField, Reader, sha256 } from './bytes.js';
import { range } from './field.js';
import { PARAMETERS } from './parameters.js';

/** The package's policy, but with a list as its bytes. It is trusted to be well formed. */
export interface Policy {
  audience: string;
  nonce: Uint8Array;
  show?: string[];
  bounds?: Record<string, { min?: Value; max?: Value }>;
  oneOf?: Record<string, Value[]>;
  scope?: Uint8Array;
  limit?: number;
  issuerName?: string;
  /** Its signature and its dates are no part of the proof, and are not checked here. */
  revoked?: Uint8Array;
}

/** `part` is the rule's part of the digest. */
export type Rule = { part: Uint8Array } & (
  | { kind: 'hidden' }
  | { kind: 'shown'; place: number[] }
  | { kind: 'bounded'; lowest: number[]; span: number }
  | { kind: 'set'; places: number[][] }
);

function buildRule(attribute: Attribute, policy: Policy, shown: Map<string, Value>): Rule {
  const find = <T>(record: Record<string, T> = {}) =>
    new Map(Object.entries(record)).get(attribute.name);
  const [value, bound, set] = [shown.get(attribute.name), find(policy.bounds), find(policy.oneOf)];
  if (value !== undefined) {
    const part = join([1], encodeValue(attribute, value));
    return { kind: 'shown', part, place: placeValue(attribute, value) };
  }
  if (bound) {
    const min = bound.min === undefined ? 0 : toNumber(attribute, bound.min);
    const max = bound.max === undefined ? LARGEST[attribute.type] : toNumber(attribute, bound.max);
    const part = join([2], be32(min), be32(max));
    return { kind: 'bounded', part, lowest: buildPlace(attribute, min), span: max - min };
  }
  if (set) {
    const encode = (member: Value) => encodeValue(attribute, member);
    const members = [...new Set(set)].sort((a, b) => Buffer.compare(encode(a), encode(b)));
    const part = join([3], be16(members.length), ...members.map(encode));
    return { kind: 'set', part, places: members.map((member) => placeValue(attribute, member)) };
  }
  return { kind: 'hidden', part: join([0]) };
}

function hashScope(info: Uint8Array, { issuerName, audience, limit, scope }: Policy) {
  const issuer = sha256(
    issuerName === undefined ? info : join('zkdilithium issuer name', issuerName),
  );
  const name = join(audience);
  const input = join(issuer, [name.length], name, be32(limit), scope);
  return hashToField('zkdilithium scope', input, 11);
}

function readList(list: Uint8Array, info: Uint8Array) {
  const reader = new Reader(list);
  if (!reader.take(33).equals(join([1], sha256(info)))) throw new Error('another issuer’s list');
  reader.take(16);
  const body = reader.take(reader.remaining - 2340);
  const handles = range(body.readUInt32BE()).map((i) => body.readBigUInt64BE(4 + 8 * i));
  return { handles, hash: sha256(body) };
}

/** Reads a presentation up to its proof. */
export function readStatement(reader: Reader, info: Uint8Array, policy: Policy) {
  const { publicKey, attributes } = readInfo(info);
  const list = policy.revoked && readList(policy.revoked, info);

  const s = policy.scope
    ? hashScope(info, policy)
    : hashToField('zkdilithium no scope', reader.take(32), 11);
  const limit = policy.scope ? policy.limit : 1;
  const tag = reader.takeElements(12, 24).elements;
  const shown = new Map<string, Value>();
  for (const attribute of attributes) {
    if (policy.show?.includes(attribute.name)) {
      shown.set(attribute.name, readValue(attribute, reader));
    }
  }
  const rules = attributes.map((attribute) => buildRule(attribute, policy, shown));

  const parts = [
    'zkdilithium presentation, version 2',
    PARAMETERS.flatMap(be32),
    info,
    ...rules.map(({ part }) => part),
    policy.audience,
    packField(s),
    be32(limit),
    policy.nonce,
    packField(tag),
    list?.hash ?? [],
  ].map((part) => join(part));
  const digest = blake3(join(...parts.flatMap((part) => [be32(part.length), part])));
  return { publicKey, rules, s, limit, tag, shown, handles: list?.handles, digest };
}

export type Statement = ReturnType<typeof readStatement>;
