/** An outside check of the framing, by Cloudflare's library. */

import {
  AuthenticatorInput,
  AuthorizationHeader,
  MediaType,
  PRIVATE_TOKEN_ISSUER_DIRECTORY,
  Token,
  TokenChallenge,
  WWWAuthenticateHeader,
} from '@cloudflare/privacypass-ts';
import { expect, test } from 'vitest';
import { decodeTokenChallenge, decodeWwwAuthenticate } from 'zkdilithium/privacy-pass';
import {
  createTokenRequest,
  decodeAuthorization,
  decodeToken,
  encodeAuthorization,
} from 'zkdilithium/privacy-pass/linkable';
import { key, newIssuer, newOrigin, seedOf, tokenFor } from './support.js';

const TYPE = { value: 0x5a44, name: 'zkDilithium', Nid: 32, Nk: 2376 };
const tokenKey = key.verifyingKey.toBytes();

test('it reads our challenge and WWW-Authenticate', async () => {
  const { challenge, header } = await newOrigin().challenge();
  const fields = decodeTokenChallenge(challenge);
  expect(TokenChallenge.deserialize(challenge)).toEqual(fields);
  expect(WWWAuthenticateHeader.parse(header)).toEqual([
    { challenge: fields, tokenKey, maxAge: 300 },
  ]);
});

test('it reads our token and Authorization', async () => {
  const token = await tokenFor(newOrigin());
  const { authenticator, ...authInput } = decodeToken(token);
  expect(Token.deserialize(TYPE, token)).toEqual({ authInput, authenticator });
  const [parsed] = AuthorizationHeader.parse(TYPE, encodeAuthorization(token));
  expect(parsed.token.serialize()).toEqual(token);
});

test.each([true, false])('we read its challenges and WWW-Authenticate, quoted: %s', (quoted) => {
  const theirs = [
    new TokenChallenge(2, 'a.example', new Uint8Array(0), ['b.example']),
    new TokenChallenge(TYPE.value, 'i.example:8443', seedOf(3), ['a.example', 'b.example']),
  ];
  const header = theirs.map((c) => new WWWAuthenticateHeader(c, tokenKey, 10).toString(quoted));
  const offers = decodeWwwAuthenticate(header.join(', '));
  expect(offers).toEqual(theirs.map((c) => ({ challenge: c.serialize(), tokenKey, maxAge: 10 })));
  expect(offers.map(({ challenge }) => decodeTokenChallenge(challenge))).toEqual(theirs);
});

test.each([true, false])('we redeem its token and Authorization, quoted: %s', async (quoted) => {
  const origin = newOrigin();
  const fields = decodeToken(await tokenFor(origin));
  const { tokenType, nonce, challengeDigest, tokenKeyId, authenticator } = fields;
  const input = new AuthenticatorInput(TYPE, tokenType, nonce, challengeDigest, tokenKeyId);
  const theirs = new Token(TYPE, input, authenticator);
  expect(decodeToken(theirs.serialize())).toEqual(fields);
  const header = new AuthorizationHeader(theirs).toString(quoted);
  expect(decodeAuthorization(header)).toEqual(theirs.serialize());
  expect(await origin.redeem(header)).toEqual({ ok: true });
});

test('our issuer has its path and media types', async () => {
  const serve = async (path, init) => {
    const response = await newIssuer().fetch(new Request(`https://issuer.example${path}`, init));
    return response.headers.get('content-type');
  };
  const { challenge } = await newOrigin().challenge();
  const { request: body } = await createTokenRequest(challenge, key.verifyingKey);
  const headers = { 'content-type': MediaType.PRIVATE_TOKEN_REQUEST };
  expect([
    await serve(PRIVATE_TOKEN_ISSUER_DIRECTORY),
    await serve('/token-request', { method: 'POST', headers, body }),
  ]).toEqual([MediaType.PRIVATE_TOKEN_ISSUER_DIRECTORY, MediaType.PRIVATE_TOKEN_RESPONSE]);
});
