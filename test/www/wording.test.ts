/** What the page says of input that it does not take. */

import { expect, test } from 'vitest';
import { SigningKey } from 'zkdilithium';
import { findFault } from '../../www/demo/src/credentials/details.js';
import { Issuer, random } from '../../www/demo/src/credentials/issuer.js';
import { read } from '../../www/demo/src/try/reading.js';
import { gold } from '../support/vectors.js';

const NOW = new Date(2031, 2, 4, 23, 59);
const ADA = { name: 'Ada', born: '1990-05-17', country: 'NZ' };

test.each([
  ['name', `${'é'.repeat(512)}x`, /too long: it takes 1,025\sbytes, and there is room for 1,024/],
  ['name', ' ', /^Type a name/],
  ['name', 'Ada \ud83d', /broken character/],
  ['born', '', /^Give a whole date of birth/],
  ['born', '1899-12-31', /1900 or later/],
  ['born', '2031-03-05', /in the future/],
  ['born', '2599-12-31', /in the future/],
  ['born', '19900-05-17', /in the future/],
])('fault %# in the details is named', (field, value, text) => {
  expect(findFault({ ...ADA, [field]: value }, NOW)).toEqual({
    field,
    text: expect.stringMatching(text),
  });
});

test.each([
  { name: '😀'.repeat(256), born: '1900-01-01' },
  { name: 'A', born: '2031-03-04' },
])('details at the limits are signed: born $born', async (change) => {
  const details = { ...ADA, ...change };
  expect(findFault(details, NOW)).toBeUndefined();
  const { credential } = await new Issuer().issue(details, random(32));
  expect(credential.attributes).toEqual(details);
});

const key = SigningKey.fromSeed(gold.seed);
const writeJwk = (change) => JSON.stringify({ ...key.toJwk(), ...change });
const damage = (bytes, at) => Uint8Array.from(bytes).fill(255, at, at + 3);
const DAMAGED = 'key is damaged: some of it has been changed. Copy or load it again.';

test.each([
  ['publicKey', `The public ${DAMAGED}`, damage(gold.publicKey, 32)],
  ['secretKey', `The secret ${DAMAGED}`, damage(gold.secretKey, 0)],
  ['secretKey', `The secret ${DAMAGED}`, damage(gold.secretKey, 200)],
  ['secretKey', `The secret ${DAMAGED}`, writeJwk({ priv: 'E'.repeat(43) })],
  ['publicKey', `The public ${DAMAGED}`, writeJwk({ pub: 7 })],
  ['publicKey', 'This JWK is not a zkDilithium key.', writeJwk({ kty: 'EC' })],
  ['secretKey', 'This JWK is not a zkDilithium key.', writeJwk({ alg: 'ML-DSA-44' })],
  ['secretKey', 'This JWK has no secret key in it.', writeJwk({ priv: undefined })],
  ['secretKey', 'This JWK says that it is not for signing.', writeJwk({ use: 'enc' })],
])('fault %# in a %s is named: %s', (kind, message, saved) => {
  expect(read(kind, saved)).toEqual({ id: message });
});
