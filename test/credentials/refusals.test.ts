/** The vectors of what TypeScript and Rust must both refuse. Each is refused here for its own reason. */

import { describe, expect, test } from 'vitest';
import * as wasm from 'zkdilithium/credentials';
import * as native from 'zkdilithium/credentials/native';
import { fromHex, loadVectors } from '../support/vectors.js';
import { failureOf } from './support.js';

const { notes, seed, schema, secret, numberOfTests, ...groups } =
  loadVectors('credential-refusals');

const MESSAGES = {
  'bad-date': /must be a real date/,
  'bad-name': /a name is 1 to 64|malformed name/,
  'bad-type': /no known type/,
  'bad-value': /is no valid/,
  'cut-short': /is cut short/,
  'empty-bound': /needs a min or a max|min above its max/,
  'missing-value': /is missing/,
  'needs-scope': /needs policy.scope/,
  'not-met': /outside the policy's bound|not in the policy's set/,
  'not-ordered': /only an integer or a date has bounds/,
  order: /repeated or out of order/,
  'other-issuer': /for another issuer/,
  'out-of-range': /must have \d+ to \d+ bytes|must be an integer from/,
  'outside-field': /outside the field/,
  'set-size': /1 to 256 different values/,
  signature: /signature that is not this issuer's/,
  'too-many-attributes': /15 attributes/,
  'trailing-bytes': /more bytes after its end/,
  'two-rules': /twice|an attribute has one rule/,
  'unknown-attribute': /which the schema lacks/,
  version: /a later version/,
  'wrong-type': /, not a (string|number|boolean)$/,
};

/** The same data, with each typed value as JavaScript writes it. */
function untype(data) {
  if (Array.isArray(data)) return data.map(untype);
  if (typeof data !== 'object') return data;
  const typed = data.text ?? data.integer ?? data.date ?? data.boolean;
  return (
    typed ?? Object.fromEntries(Object.entries(data).map(([key, part]) => [key, untype(part)]))
  );
}

function toPolicy({ nonce, scope, ...rest }) {
  return {
    ...untype(rest),
    nonce: fromHex(nonce),
    scope: scope === undefined ? scope : fromHex(scope),
  };
}

const findGood = (cases) => fromHex(cases.find(({ id }) => id === 'good').bytes);

describe.each(Object.entries({ wasm, native }))('%s', async (_, api) => {
  const issuer = api.CredentialIssuer.fromSeed(fromHex(seed), schema);
  const pending = await api.requestCredential(issuer.info, { secret: fromHex(secret) });
  const credential = api.Credential.fromBytes(findGood(groups.credentials));
  const present = ({ policy }) => credential.present(toPolicy(policy), { counter: 0 });
  const verify = ({ policy }) =>
    api.verifyPresentation(new Uint8Array(0), issuer.info, toPolicy(policy));

  /** Each group, the code of its errors, and the call. An error with no code is the caller's mistake. */
  const calls = [
    ['schemas', undefined, (each) => api.CredentialIssuer.fromSeed(fromHex(seed), each.schema)],
    ['issuerInfos', 'INVALID_ISSUER_INFO', ({ bytes }) => api.IssuerInfo.fromBytes(fromHex(bytes))],
    ['requests', 'INVALID_CREDENTIAL_REQUEST', ({ bytes }) => issuer.holderOf(fromHex(bytes))],
    ['responses', 'INVALID_CREDENTIAL', ({ bytes }) => pending.finalize(fromHex(bytes))],
    ['credentials', 'INVALID_CREDENTIAL', ({ bytes }) => api.Credential.fromBytes(fromHex(bytes))],
    ['attributes', undefined, (each) => issuer.issue(pending.request, untype(each.attributes))],
    ['policies', undefined, present],
    ['policies', undefined, verify],
    ['unmet', 'POLICY_NOT_MET', present],
  ];

  test('every case is read', () => {
    expect([...new Set(calls.map(([group]) => group))]).toEqual(Object.keys(groups));
    expect(Object.values(groups).flat()).toHaveLength(numberOfTests);
    expect(pending.request).toEqual(findGood(groups.requests));
  });

  describe.each(calls)('%s (%#)', (group, code, call) => {
    test.each(groups[group])('$id is $result', async (vector) => {
      if (vector.result === 'valid') return expect(await call(vector)).toBeTypeOf('object');
      const error = await failureOf(() => call(vector));
      expect(error.message).toMatch(MESSAGES[vector.reason]);
      expect([error.code, error.attribute]).toEqual([code, vector.attribute]);
      expect(code ? ['ZkDilithiumError'] : ['TypeError', 'RangeError']).toContain(error.name);
    });
  });
});
