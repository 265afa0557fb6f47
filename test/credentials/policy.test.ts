/** A faulty policy is refused by both sides, by name, and before the prover loads. */

import { beforeEach, describe, expect, test, vi } from 'vitest';
import * as api from 'zkdilithium/credentials';
import { failureOf, issued, policyWith } from './support.js';

const { credential, info } = await issued(api);
const scope = new Uint8Array(4);
const compile = vi.spyOn(WebAssembly, 'compile');
beforeEach(() => () => expect(compile).toHaveBeenCalledTimes(0));

const FAULTS = [
  [{ audience: undefined }, TypeError, 'policy.audience must be a string'],
  [{ audience: '' }, RangeError, 'policy.audience must have 1 to 255 bytes'],
  [{ audience: 'é'.repeat(128) }, RangeError, 'policy.audience must have 1 to 255 bytes'],
  [{ audience: 'a\udc00' }, RangeError, 'policy.audience is not well-formed'],
  [{ nonce: 'sixteen letters.' }, TypeError, 'policy.nonce must be a Uint8Array'],
  [{ nonce: new Uint8Array(15) }, RangeError, 'policy.nonce must have 16 to 1024 bytes, not 15'],
  [{ nonce: new Uint8Array(1025) }, RangeError, 'not 1025'],
  [{ scope }, TypeError, 'policy.scope and policy.limit go together'],
  [{ limit: 1 }, TypeError, 'policy.scope and policy.limit go together'],
  [{ scope: null, limit: 1 }, TypeError, 'policy.scope must be a Uint8Array'],
  [{ scope: new Uint8Array(1025), limit: 1 }, RangeError, 'policy.scope must have 0 to 1024'],
  [{ scope, limit: '2' }, TypeError, 'policy.limit must be a number'],
  ...[0, 261_984, 1.5].map((limit) => [{ scope, limit }, RangeError, 'from 1 to 261983']),
  [{ bound: {} }, TypeError, 'policy.bound is not one of {'],
  [{ show: 'country' }, TypeError, 'policy.show must be an array'],
  [{ show: null }, TypeError, 'policy.show must be an array'],
  [{ show: [1] }, TypeError, 'policy.show[0] must be a string'],
  [{ show: ['Country'] }, TypeError, 'policy.show names "Country", which the schema lacks'],
  [{ show: ['toString'] }, TypeError, 'policy.show names "toString"'],
  [{ show: ['tier', 'tier'] }, TypeError, 'policy.show names "tier" twice'],
  [
    { show: ['tier'], bounds: { tier: { min: 1 } } },
    TypeError,
    'policy.show and policy.bounds both name "tier"',
  ],
  [{ oneOf: null }, TypeError, 'policy.oneOf must be a plain object'],
  [{ oneOf: { tier: 3 } }, TypeError, 'policy.oneOf.tier must be an array of values, not a number'],
  [{ oneOf: { tier: new Set([3]) } }, TypeError, 'must be an array of values, not a Set'],
  [
    { oneOf: { tier: [3, 3, -1] } },
    RangeError,
    'tier[2] must be an integer from 0 to 261982, not -1',
  ],
  [{ oneOf: { tier: Array(2 ** 31) } }, TypeError, 'tier[0] must be a number, not undefined'],
  [{ oneOf: { country: ['\ud800'] } }, RangeError, 'is not well-formed text'],
  [{ scope, limit: 1, issuerName: null }, TypeError, 'policy.issuerName must be a string'],
  [{ bounds: null }, TypeError, 'policy.bounds must be a plain object'],
  [{ bounds: new Map([['tier', { min: 9 }]]) }, TypeError, 'must be a plain object, not a Map'],
  [{ bounds: { __proto__: { min: 9 } } }, TypeError, 'a prototype of its own'],
  [{ bounds: { age: { min: 9 } } }, TypeError, 'policy.bounds names "age"'],
  [{ bounds: { country: { min: 'A' } } }, TypeError, 'policy.bounds.country.min bounds a text'],
  [{ bounds: { member: { min: 1 } } }, TypeError, 'policy.bounds.member.min bounds a boolean'],
  [{ bounds: { tier: undefined } }, TypeError, 'policy.bounds.tier must be a plain object'],
  [{ bounds: { tier: { min: undefined } } }, TypeError, 'policy.bounds.tier needs a min or a max'],
  [{ bounds: { tier: { min: 1, most: 2 } } }, TypeError, 'tier.most is not one of { min, max }'],
  [{ bounds: { tier: { min: 1, max: null } } }, TypeError, 'tier.max must be a number'],
  [{ bounds: { tier: { min: 3, max: 2 } } }, RangeError, 'tier has a min above its max'],
  [{ bounds: { tier: { max: 261_983 } } }, RangeError, 'tier.max must be an integer from 0 to'],
  [{ bounds: { born: { max: new Date() } } }, TypeError, 'born.max must be a string of the form'],
  [{ bounds: { born: { max: 2008 } } }, TypeError, 'YYYY-MM-DD, not a number'],
  [
    { bounds: { born: { min: '2026-02-30' } } },
    RangeError,
    'born.min ("2026-02-30") must be a real',
  ],
];

describe.each([
  ['present', (policy) => credential.present(policy, { counter: 0 })],
  ['verifyPresentation', (policy) => api.verifyPresentation(new Uint8Array(1), info, policy)],
])('%s', (_, call) => {
  test.each(FAULTS)('fault %#', async (fault, kind, message) => {
    // The call returns a promise even for a mistake.
    const promise = call(policyWith(fault));
    const error = await failureOf(() => promise);
    expect(error).toBeInstanceOf(kind);
    expect(error.message).toContain(message);
  });

  test('no policy', async () => {
    await expect(call(undefined)).rejects.toThrow('policy must be a plain object, not undefined');
  });
});

test.each([
  [{ scope, limit: 2 }, undefined, 'options.counter is required'],
  [{ scope, limit: 2 }, { counter: 2 }, 'options.counter must be an integer from 0 to 1'],
  [{ scope, limit: 2 }, { counter: -1 }, 'options.counter must be an integer from 0 to 1'],
  [{ scope, limit: 2 }, { counter: '1' }, 'options.counter must be a number'],
  [{ scope, limit: 2 }, 1, 'options must be a plain object, not a number'],
  [{}, { counter: 1 }, 'options.counter must be an integer from 0 to 0'],
  [{}, { count: 0 }, 'options.count is not one of { counter }'],
])('with %o, the options %o are refused', async (more, options, message) => {
  await expect(credential.present(policyWith(more), options)).rejects.toThrow(message);
});

test.each([
  ['born', { max: '1990-05-16' }],
  ['born', { min: '1990-05-18' }],
  ['tier', { min: 4, max: 9 }],
  ['tier', { max: 2 }],
])('%s outside %o is named, and its value is not', async (attribute, bound) => {
  const error = await failureOf(() =>
    credential.present(policyWith({ bounds: { [attribute]: bound } })),
  );
  expect(error).toBeInstanceOf(api.ZkDilithiumError);
  expect(error).toMatchObject({ code: 'POLICY_NOT_MET', attribute });
  expect(error.message).toMatch(new RegExp(`^\\D*"${attribute}"\\D*$`));
});

test('arguments in another order get the right one', async () => {
  const order = 'the call is verifyPresentation(presentation, info, policy)';
  await expect(api.verifyPresentation(info, scope, policyWith())).rejects.toThrow(order);
  await expect(api.verifyPresentation(scope, policyWith(), info)).rejects.toThrow(order);
});

test('an oversized presentation is refused unread', async () => {
  expect(api.MAX_PRESENTATION_LENGTH).toBe(72_000);
  for (const length of [72_001, 2 ** 30]) {
    const bytes = new Uint8Array(length);
    for (const [format, reason] of [
      [2, 'malformed'],
      [1, 'unsupported-format'],
    ]) {
      bytes[0] = format;
      expect(await api.verifyPresentation(bytes, info, policyWith())).toStrictEqual({
        ok: false,
        reason,
      });
    }
  }
});
