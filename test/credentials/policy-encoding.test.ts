/** The bytes in which a policy crosses into Rust. */

import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import * as api from 'zkdilithium/credentials';
import { readInfo } from '../../js/credentials/info.js';
import { readPolicy } from '../../js/credentials/policy.js';
import { encodePolicy } from '../../js/credentials/policy-encoding.js';
import { fromHex, toHex } from '../support/vectors.js';
import { policyWith, SCHEMA, SEED } from './support.js';

const issuer = api.CredentialIssuer.fromSeed(SEED, SCHEMA);
const START = `02c3a9 0010${'01'.repeat(16)}`;
const encode = (more) =>
  toHex(
    encodePolicy(readPolicy(policyWith({ audience: 'é', ...more }), readInfo(issuer.info, ''))),
  );

// After the quota come the rules of born, country, member and tier, and then the list.
test.each([
  [{}, '00  00 00 00 00  00'],
  [{ scope: new Uint8Array(0), limit: 1 }, '01 00000001 0000 00  00 00 00 00  00'],
  [
    { scope: Uint8Array.of(7, 8), limit: 261_983, issuerName: 'ab' },
    '01 0003ff5f 0002 0708 02 6162  00 00 00 00  00',
  ],
  [
    { show: ['member'], bounds: { tier: { max: 258 }, born: { min: '1900-01-03' } } },
    '00  02 00000002 0003e6b5  00  01  02 00000000 00000102  00',
  ],
  [
    { oneOf: { country: ['é', '', 'é'], member: [true], tier: [258, 0, -0] } },
    '00  00  03 0002 0000 0002c3a9  03 0001 010000  03 0002 000000 020100  00',
  ],
])('%j', (more, rest) => {
  expect(encode(more)).toBe(`${START}${rest}`.replaceAll(' ', ''));
});

test('a list is the hash of its body, and the body', async () => {
  const holder = fromHex(`010000020000030000${'00'.repeat(27)}`);
  const body = '000000010000030000200001';
  const digest = createHash('sha256').update(fromHex(body)).digest('hex');
  expect(encode({ revoked: await issuer.revocationList([holder]) })).toBe(
    `${START} 00 00000000 01 ${digest} ${body}`.replaceAll(' ', ''),
  );
});
