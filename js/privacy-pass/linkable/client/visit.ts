/** The client of linkable tokens. */

import { checkFields, checkInteger, checkList } from '../../../shared/arguments.js';
import type { OwnedBytes } from '../../../shared/types.js';
import { checkTransport, openExchange } from '../../common/client/exchange.js';
import {
  checkOnUnanswered,
  findChallenge,
  type OnUnanswered,
  requireChallenge,
  type Wanted,
} from '../../common/client/offers.js';
import {
  checkIssuer,
  type RemoteIssuer,
  type TrustedIssuer,
} from '../../common/client/remote-issuer.js';
import { checkSignal } from '../../common/client/signals.js';
import { encodeAuthorization } from '../wire/authorization.js';
import { MAX_BATCH } from '../wire/batch.js';
import { checkTokenType } from '../wire/token-type.js';
import { requestTokens } from './issuance.js';

/** Options for {@link fetchWithToken}. An unknown option is a `TypeError`. */
export interface FetchWithTokenOptions {
  /** The only issuers that will be asked. A string is an issuer's name. */
  issuers: readonly (string | TrustedIssuer)[];
  /** By default 0x5A44, which is unregistered. */
  tokenType?: number | undefined;
  /** Sends every request, in place of the global `fetch`. It must take the global `Request`. */
  fetch?: ((request: Request, init: RequestInit) => Response | Promise<Response>) | undefined;
  /** Is told why, when a 401 is returned with no token sent. */
  onUnanswered?: OnUnanswered | undefined;
}

/** Options for {@link obtainTokens}. An unknown option is a `TypeError`. */
export interface ObtainTokensOptions extends Omit<FetchWithTokenOptions, 'onUnanswered'> {
  /** How many tokens to ask for, from 1 to 100. By default 1. */
  count?: number | undefined;
  signal?: AbortSignal | null | undefined;
}

const OPTIONS = ['issuers', 'tokenType', 'fetch'] as const;

function checkWanted(fields: { issuers: unknown; tokenType: unknown }): Wanted<RemoteIssuer> {
  return {
    issuers: checkList(fields.issuers, 'options.issuers', 1, checkIssuer),
    tokenType: checkTokenType(fields.tokenType),
  };
}

/** An issuer may ration its tokens, so a chain of redirects must not use them up. */
const MAX_TOKENS = 3;

/**
 * Fetches `input`. If the answer is 401 with a challenge for one of the `issuers`, it gets a token
 * and sends the request once more. Any other answer is returned as it is. A `GET` or `HEAD` that is
 * then redirected to another challenge on the same origin gets another token, up to three in all.
 * It sends no cookie and no referrer, and uses no cache, unless `init` or `input` asks for that.
 *
 * - Those settings are `credentials: 'omit'`, `cache: 'no-store'` and `referrerPolicy: 'no-referrer'`.
 *   In a `Request`, a field that has the platform's default counts as not set, so give
 *   `credentials: 'same-origin'` in `init`.
 * - The body is read into memory first, so that it can be sent twice.
 * - `init.signal` covers every step, and there is no other time limit.
 * - The issuer gets nothing else from `init`, though a browser tells it the page's origin. It may not
 *   redirect, or name another server for token requests. Its directory must list the challenge's key,
 *   and that key's `not-before` must have passed.
 * - A directory may be cached for 5 minutes. If it lacks the key, or the issuer no longer knows the
 *   key or the URL in it, it is read once more past the cache.
 * - A `POST` that is accepted may be redirected to a page that wants another token. It then ends in
 *   401 although it took effect, so check `response.redirected` before you repeat it.
 * @throws `ZkDilithiumError` `INVALID_CHALLENGE` if the challenge is for another origin, or
 * `ISSUANCE_FAILED`; and whatever `fetch` throws.
 */
export async function fetchWithToken(
  input: string | URL | Request,
  init: RequestInit | undefined,
  options: FetchWithTokenOptions,
): Promise<Response> {
  const fields = checkFields(options, 'options', [...OPTIONS, 'onUnanswered']);
  const wanted = checkWanted(fields);
  const transport = checkTransport(fields.fetch);
  const onUnanswered = checkOnUnanswered(fields.onUnanswered);
  const exchange = await openExchange(input, init, transport);

  let response = await exchange.send();
  // A token that was refused is not replaced. One that was spent on a redirect is.
  for (let tokens = 0; tokens === 0 || (tokens < MAX_TOKENS && response.redirected); tokens++) {
    const chosen = findChallenge(response, exchange, wanted, onUnanswered);
    if (!chosen) break;
    const { issuer, offer, url } = chosen;
    const link = { issuer, transport, signal: exchange.signal };
    const [token] = await requestTokens(link, offer, wanted.tokenType, 1);
    const authorization = encodeAuthorization(token as OwnedBytes);
    response = await exchange.send({ url, authorization });
  }
  return response;
}

/**
 * Gets tokens to spend later, with the checks of {@link fetchWithToken}. They last as long as their
 * challenge. Several come in one batch, of which the issuer may grant only some.
 * @param url - Where the challenge came from.
 * @param header - The `WWW-Authenticate` value.
 * @returns At least one token.
 * @throws `ZkDilithiumError` `INVALID_CHALLENGE` if no challenge can be answered, or `ISSUANCE_FAILED`.
 */
export async function obtainTokens(
  url: string | URL,
  header: string | null,
  options: ObtainTokensOptions,
): Promise<OwnedBytes[]> {
  const fields = checkFields(options, 'options', [...OPTIONS, 'count', 'signal']);
  const wanted = checkWanted(fields);
  const count = checkInteger(fields.count ?? 1, 'options.count', 1, MAX_BATCH);
  const route = { transport: checkTransport(fields.fetch), signal: checkSignal(fields.signal) };
  const { issuer, offer } = requireChallenge(url, header, wanted);
  return requestTokens({ issuer, ...route }, offer, wanted.tokenType, count);
}
