/** Sets, and one quota under all of an issuer's keys, with real proofs. */

import { expect, test, vi } from 'vitest';
import * as native from 'zkdilithium/credentials/native';
import {
  consentTo,
  copyOf,
  freezeClocks,
  key,
  keyOf,
  MEMBER,
  outcomeOf,
  SCHEMA,
  STAND_IN,
  textIn,
  world,
} from './unlinkable-support.js';

const verify = native.verifyPresentation;
const present = (credential, ...rest) =>
  native.Credential.fromBytes(credential.toBytes()).present(...rest);

test('a route lets in a member of its set, learns nothing else, and takes no other set', async () => {
  freezeClocks();
  const route = { oneOf: { country: ['AU', 'NZ'] } };
  const allow = { 'shop.example': consentTo(route) };
  const setUp = (country) =>
    world({
      route,
      issuer: { attributes: () => ({ ...MEMBER, country }) },
      origin: { verify },
      client: { allow, prover: { present } },
    });
  expect(await outcomeOf(await setUp('NZ').visit())).toBe('200 {}');

  const { visit, log } = setUp('FJ');
  await expect(visit()).rejects.toMatchObject({ code: 'POLICY_NOT_MET', attribute: 'country' });
  expect(log).toEqual(['GET shop 401']);
  const cheat = (credential, policy, options) =>
    present(credential, { ...policy, oneOf: { country: ['AU', 'FJ'] } }, options);
  expect(await outcomeOf(await visit({ prover: { present: cheat } }))).toBe('401 invalid-proof');
});

test('a new key with another schema brings no second quota, on either side', async () => {
  freezeClocks();
  const next = keyOf(2, { ...SCHEMA, branch: 'integer' });
  const attributes = (_request, _holder, { schema }) =>
    schema.branch ? { ...MEMBER, branch: 2 } : MEMBER;
  const { origin, visit, options } = world({
    issuer: { keys: [key, next], attributes },
    origin: { limit: 1, verify },
    client: { prover: { present } },
  });
  const cheat = await copyOf(options.wallet);
  expect((await visit()).status).toBe(200);
  origin.setKeys([next.info]);
  await expect(visit()).rejects.toMatchObject({ code: 'QUOTA_EXHAUSTED' });
  expect(JSON.parse(await textIn(options.wallet)).usage).toHaveLength(1);
  expect(await outcomeOf(await visit({ wallet: cheat }))).toBe('429 spent');
});

test("both sides spell the issuer's name in one way", async () => {
  const [proving, checking] = [vi.fn(STAND_IN.present), vi.fn(STAND_IN.verify)];
  const { visit } = world({
    origin: { issuerName: 'Issuer.Example:443', verify: checking },
    client: { issuers: ['ISSUER.example'], prover: { present: proving } },
  });
  expect((await visit()).status).toBe(200);
  expect(proving.mock.calls[0][1].issuerName).toBe('issuer.example');
  expect(checking.mock.calls[0][2].issuerName).toBe('issuer.example');
});
