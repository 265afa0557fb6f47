import { expect, test, vi } from 'vitest';
import { requestCredential } from 'zkdilithium/credentials';
import { silenceErrors } from './guarded-sites.js';
import { DIRECTORY_PATH, flipped, padded, plusQ, key as signingKey } from './support.js';
import { key, keyOf, MEMBER, newIssuer, otherKey, outcomeOf } from './unlinkable-support.js';

const { request, finalize } = await requestCredential(key.info);
const post = (body, type = 'application/private-credential-request') =>
  new Request('https://issuer.example/token-request', {
    method: 'POST',
    headers: { 'content-type': type },
    body,
  });

test('the directory lists each IssuerInfo, and the hook gets the request, holder and key', async () => {
  const [keys, attributes] = [[otherKey, key], vi.fn(async () => MEMBER)];
  const issuer = newIssuer({ keys, attributes });
  const listing = await issuer.fetch(new Request(`https://issuer.example${DIRECTORY_PATH}`));
  expect((await listing.json())['token-keys']).toEqual(
    keys.map(({ info }) => ({
      'token-type': 0x5a46,
      'token-key': padded(info.toBytes()),
      'revocation-list': `/token-revocations/${Buffer.from(info.id).toString('base64url')}`,
    })),
  );
  const sent = post(request);
  const response = await issuer.fetch(sent);
  expect(Object.fromEntries(response.headers)).toEqual({
    'content-type': 'application/private-credential-response',
    'cache-control': 'no-store',
  });
  expect((await finalize(await response.arrayBuffer())).attributes).toEqual(MEMBER);
  expect(attributes).toHaveBeenCalledExactlyOnceWith(
    sent,
    padded(request.subarray(33)),
    key.info,
    'm-1',
  );
});

test.each([
  [/^422 .*version/, post(flipped(request, 0))],
  [/^422 request names an unknown key/, post(flipped(request, 32))],
  // It would be the same holder under another name, and so a second account with the first one's secret.
  [/^422 .*outside the field/, post(plusQ(request, 33))],
  [/^422 request must have 69 bytes/, post(request.subarray(1))],
  [/^422 request must have 69 bytes/, post(new Uint8Array(1e6))],
  [/^415 /, post(request, 'application/private-token-request')],
])('%s, and the hook is not asked, case %#', async (outcome, bad) => {
  const attributes = vi.fn(() => MEMBER);
  expect(await outcomeOf(await newIssuer({ attributes }).fetch(bad))).toMatch(outcome);
  expect(attributes).not.toHaveBeenCalled();
});

test.each([
  [/^403 you may not/, () => false],
  [/^403 you may not/, () => {}],
  [/^403 you may not/, () => true],
  [/^500 the attributes hook failed$/, () => Promise.reject(new Error('private'))],
  [/^429 later$/, () => new Response('later', { status: 429 })],
  [/^503 .*attributes.born must be a real date/, () => ({ ...MEMBER, born: 'private' })],
  [/^503 .*attributes.expires is missing/, () => ({ ...MEMBER, expires: undefined })],
])('the hook decides: %s, case %#', async (expected, attributes) => {
  const log = silenceErrors();
  const outcome = await outcomeOf(await newIssuer({ attributes }).fetch(post(request)));
  expect(outcome).toMatch(expected);
  expect(outcome).not.toMatch('private');
  expect(log).toHaveBeenCalledTimes(outcome.startsWith('5') ? 1 : 0);
});

test('a destroyed key gives 503', async () => {
  silenceErrors();
  const doomed = keyOf(1);
  const issuer = newIssuer({ keys: [doomed] });
  doomed.destroy();
  expect(await outcomeOf(await issuer.fetch(post(request)))).toMatch(/^503 .*KEY_DESTROYED/);
});

test.each([
  [{ attributes: undefined }, /^options.attributes must be a function/],
  [{ keys: [signingKey] }, /^options.keys\[0\] must come from CredentialIssuer.fromSeed/],
  [{ keys: [key.info] }, /^options.keys\[0\] must come from CredentialIssuer.fromSeed/],
  [{ keys: Array(5).fill(key) }, /^options.keys may have 4 keys/],
  [{ authorize: () => false }, /^options.authorize is not one of/],
])('bad options %# are refused', (options, message) => {
  expect(() => newIssuer(options)).toThrow(message);
});
