/**
 * `oneOf`: a hidden attribute is one of some values. The control for each refusal is that the same set
 * verifies, in any order.
 */

import { expect, test } from 'vitest';
import * as wasm from 'zkdilithium/credentials';
import * as api from 'zkdilithium/credentials/native';
import { ATTRIBUTES, failureOf, issued, policyWith, SCHEMA } from './support.js';

const { credential, info } = await issued(api);
const verify = (presentation, more) => api.verifyPresentation(presentation, info, policyWith(more));

test('a proof holds for its sets in any order and with repeats, and for no others', async () => {
  const oneOf = {
    born: ['1990-05-17', '2599-12-31'],
    country: ['AU', 'NZ', ''],
    member: [true],
    tier: [9, 3, 10],
  };
  const presentation = await credential.present(policyWith({ oneOf }));
  for (const same of [{}, { country: ['NZ', '', 'AU', 'NZ'], tier: [10, 10, 9, 3] }]) {
    const verdict = await verify(presentation, { oneOf: { ...oneOf, ...same } });
    expect(verdict).toStrictEqual({ ok: true, attributes: {} });
  }
  const { member, ...fewer } = oneOf;
  for (const other of [
    { ...oneOf, tier: [9, 4, 10] },
    { ...oneOf, tier: [9, 3, 11] },
    { ...oneOf, tier: [3] },
    { ...oneOf, country: ['AU', 'NZ', 'FJ'] },
    { ...oneOf, member: [true, false] },
    fewer,
  ]) {
    expect((await verify(presentation, { oneOf: other })).ok).toBe(false);
  }
});

test('the first and the last of 256 values prove, with 300 given', async () => {
  const tier = Array.from({ length: 300 }, (_, index) => 3 + (index % 256));
  const more = { oneOf: { tier }, show: ['country'] };
  for (const value of [3, 258]) {
    const holder = await issued(api, SCHEMA, { ...ATTRIBUTES, tier: value });
    const presentation = await holder.credential.present(policyWith(more));
    expect(await verify(presentation, more)).toEqual({ ok: true, attributes: { country: 'NZ' } });
  }
});

test('a set is read before the call returns', async () => {
  const tier = [3];
  const proving = credential.present(policyWith({ oneOf: { tier } }));
  tier[0] = 4;
  expect((await verify(await proving, { oneOf: { tier: [3] } })).ok).toBe(true);
});

test.each([
  ['é'.repeat(512), `${'é'.repeat(511)}è`],
  ['', '\0'],
  ['\u00e9', 'e\u0301'],
])('text %# is not a member of a set with a near miss, and is not named', async (country, near) => {
  const holder = await issued(api, SCHEMA, { ...ATTRIBUTES, country });
  const policy = policyWith({ oneOf: { country: [near] } });
  expect(await failureOf(() => holder.credential.present(policy))).toMatchObject({
    code: 'POLICY_NOT_MET',
    attribute: 'country',
    message: `the credential's attribute "country" is not in the policy's set`,
  });
});

test('fifteen sets of 256 long texts, with a list, fit a presentation in wasm', async () => {
  const names = Array.from({ length: 15 }, (_, index) => `a${index}`);
  const fill = (value) => Object.fromEntries(names.map((name) => [name, value]));
  const texts = Array.from({ length: 256 }, (_, index) => String(index).padEnd(1024, 'x'));
  const holder = await issued(wasm, fill('text'), fill(texts[200]));
  const policy = policyWith({
    oneOf: fill(texts),
    revoked: await holder.issuer.revocationList([]),
  });
  const presentation = await holder.credential.present(policy);
  expect(await api.verifyPresentation(presentation, holder.info, policy)).toEqual({
    ok: true,
    attributes: {},
  });
});
