/** The second verifier against the stored presentations, and against fresh ones of the package. */

import { describe, expect, test } from 'vitest';
import * as api from 'zkdilithium/credentials';
import { issued, policyWith } from '../credentials/support.js';
import { loadPresentations } from '../support/presentations.js';
import { fromHex, loadVectors, utf8 } from '../support/vectors.js';
import { verify } from './verify.js';

describe('stored presentations', () => {
  const { valid, invalid } = loadPresentations();

  test('every case is read', () => {
    expect([valid.length, invalid.length]).toEqual([7, 80]);
  });

  test.each(valid)('$id is accepted', ({ presentation, info, policy, verdict, m, t }) => {
    expect(verify(presentation, info, policy)).toStrictEqual({ verdict, m, t });
  });

  test.each(invalid)('$id is $reason', ({ presentation, info, policy, verdict, check }) => {
    expect(verify(presentation, info, policy)).toStrictEqual({ verdict, check });
  });

  test.each(['scope', 'grid-list'])('%s has the tag that its credential lists', (id) => {
    const { issuer, counter, verdict } = valid.find((vector) => vector.id === id);
    const { tags } = loadVectors('credentials').tests.find((vector) => vector.id === issuer);
    expect(verdict.tag).toEqual(fromHex(tags[counter]));
  });
});

describe('fresh presentations', () => {
  const count = (length) => Array.from({ length }, (_, i) => i);

  /** Holders whose handles differ in every limb. */
  const inventHolders = (length) =>
    count(length).map((i) => {
      const holder = Buffer.alloc(36);
      for (const limb of [0, 1, 2]) holder.writeUIntLE((i * 7919 + limb) % 2 ** 20, 3 * limb, 3);
      return holder;
    });

  async function verifyFresh({ credential, info }, more, options = {}) {
    const policy = policyWith(more);
    const presentation = await credential.present(policy, options);
    const revoked = policy.revoked?.toBytes();
    const result = verify(presentation, info.toBytes(), { ...policy, revoked });
    expect(result.verdict).toStrictEqual(await api.verifyPresentation(presentation, info, policy));
    return result;
  }

  test('with every kind of rule, a named scope and a list', async () => {
    const parties = await issued(api);
    const more = {
      show: ['member'],
      bounds: { born: { min: '1980-01-01', max: '2008-12-25' } },
      oneOf: { country: ['NZ', 'AUS', 'FJ'] },
      scope: utf8('today'),
      limit: 5,
      issuerName: 'issuer.example',
      revoked: await parties.issuer.revocationList(inventHolders(13)),
    };
    expect((await verifyFresh(parties, more, { counter: 4 })).verdict).toStrictEqual({
      ok: true,
      attributes: { member: true },
      tag: expect.any(Uint8Array),
    });
  });

  test('with the largest sets and a long list, which take more queries', async () => {
    const fill = (value) => Object.fromEntries(count(15).map((i) => [`a${i}`, value]));
    const parties = await issued(api, fill('integer'), fill(200));
    const revoked = await parties.issuer.revocationList(inventHolders(50_000));
    expect(await verifyFresh(parties, { oneOf: fill(count(256)), revoked })).toMatchObject({
      verdict: { ok: true },
      t: 53,
    });
  });
});
