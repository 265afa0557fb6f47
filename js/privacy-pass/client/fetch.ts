/** A `fetch` that answers a Privacy Pass challenge. */

import { wasm } from '../../engine/wasm.js';
import { lengths } from '../../shared/lengths.js';
import type { OwnedBytes, VerifyingKey, VerifyingKeyClass } from '../../shared/types.js';
import { keyClasses } from '../../signer/keys.js';
import { fieldsOf, listOf, tokenTypeOf } from '../options.js';
import { holds } from '../wire/bytes.js';
import { type ChallengeParameters, encodeAuthorization } from '../wire/headers.js';
import { discardBody, REQUEST_TYPE, RESPONSE_TYPE } from '../wire/issuer-http.js';
import { openExchange, transportOf } from './exchange.js';
import { chooseChallenge } from './offers.js';
import {
  askIssuer,
  type IssuanceFlow,
  remoteIssuerOf,
  type TrustedIssuer,
} from './remote-issuer.js';
import { createTokenRequest } from './token-request.js';

/** Options for {@link fetchWithToken}. An unknown option is a `TypeError`. */
export interface FetchWithTokenOptions {
  /** The only issuers that will be asked. A string is an issuer's name. */
  issuers: readonly (string | TrustedIssuer)[];
  /** By default 0x5A44, which is unregistered. */
  tokenType?: number | undefined;
  /** Sends every request, in place of the global `fetch`. */
  fetch?: ((request: Request, init: RequestInit) => Response | Promise<Response>) | undefined;
}

/** An issuer may ration its tokens, so a chain of redirects must not use them up. */
const MAX_TOKENS = 3;

/**
 * Fetches `input`. If the answer is 401 with a challenge for one of the `issuers`, it gets a token
 * and sends the request once more. Any other answer is returned as it is. A `GET` or `HEAD` that is
 * then redirected to another challenge on the same origin gets another token, up to three in all.
 * @throws `ZkDilithiumError` `INVALID_CHALLENGE` if the challenge is for another origin, or
 * `ISSUANCE_FAILED`; and whatever `fetch` throws.
 */
export async function fetchWithToken(
  input: string | URL | Request,
  init: RequestInit | undefined,
  options: FetchWithTokenOptions,
): Promise<Response> {
  const fields = fieldsOf(options, 'options', ['issuers', 'tokenType', 'fetch']);
  const issuers = listOf(fields.issuers, 'options.issuers', 1, remoteIssuerOf);
  const tokenType = tokenTypeOf(fields.tokenType);
  const transport = transportOf(fields.fetch);
  const exchange = await openExchange(input, init, transport);

  let response = await exchange.send();
  for (let tokens = 0; tokens < MAX_TOKENS && response.status === 401; tokens++) {
    // A token that was refused is not replaced. One that was spent on a redirect is.
    if (tokens > 0 && !response.redirected) break;
    const url = exchange.retryUrl(response);
    const chosen = url && chooseChallenge(response, url, issuers, tokenType);
    if (!chosen) break;
    discardBody(response);
    const { issuer, offer } = chosen;
    const link = { issuer, transport, signal: exchange.signal };
    const token = await askIssuer(link, linkableIssuance(offer, tokenType));
    response = await exchange.send({ url, authorization: encodeAuthorization(token) });
  }
  return response;
}

let keyClass: VerifyingKeyClass | undefined;

function importKey(bytes: Uint8Array): VerifyingKey {
  keyClass ??= keyClasses(() => wasm.best()).VerifyingKey;
  return keyClass.fromBytes(bytes);
}

function linkableIssuance(
  { challenge, tokenKey }: ChallengeParameters,
  tokenType: number,
): IssuanceFlow<OwnedBytes> {
  return {
    tokenType,
    chooseKey(listed) {
      // An origin could tell its clients apart by giving each a key of its own.
      const key = listed.find(
        ({ bytes, due }) =>
          bytes.length === lengths.publicKey &&
          (tokenKey ? tokenKey.length === bytes.length && holds(tokenKey, bytes) : due),
      );
      if (key) return key.bytes;
      const wanted = tokenKey ? "the challenge's key" : 'a current key of this token type';
      throw new Error(`its directory does not list ${wanted}`);
    },
    async run(key, post) {
      const { request, finalize } = await createTokenRequest(challenge, importKey(key));
      const types = { request: REQUEST_TYPE, response: RESPONSE_TYPE };
      return finalize(await post(request, types, lengths.signature));
    },
  };
}
