/** The client of linkable tokens. */

import { wasm } from '../../../engine/wasm.js';
import { checkFields, checkInteger, checkList } from '../../../shared/arguments.js';
import { equal } from '../../../shared/bytes.js';
import { lengths } from '../../../shared/lengths.js';
import type { OwnedBytes, VerifyingKey, VerifyingKeyClass } from '../../../shared/types.js';
import { keyClasses } from '../../../signer/keys.js';
import { openExchange, transportOf } from '../../common/client/exchange.js';
import {
  challengeFrom,
  challengeIn,
  type OnUnanswered,
  onUnansweredOf,
  type Wanted,
} from '../../common/client/offers.js';
import {
  askIssuer,
  type IssuanceFlow,
  type Post,
  type RemoteIssuer,
  remoteIssuerOf,
  type TrustedIssuer,
} from '../../common/client/remote-issuer.js';
import { signalOf } from '../../common/client/signals.js';
import type { ChallengeParameters } from '../../common/wire/headers.js';
import { SINGLE } from '../../common/wire/issuer-http.js';
import { encodeAuthorization } from '../wire/authorization.js';
import {
  BATCH,
  batchResponseLength,
  decodeBatchResponse,
  encodeBatchRequest,
  MAX_BATCH,
} from '../wire/batch.js';
import { checkTokenType } from '../wire/token-type.js';
import { createTokenRequest, type PendingToken } from './token-request.js';

/** Options for {@link fetchWithToken}. An unknown option is a `TypeError`. */
export interface FetchWithTokenOptions {
  /** The only issuers that will be asked. A string is an issuer's name. */
  issuers: readonly (string | TrustedIssuer)[];
  /** By default 0x5A44, which is unregistered. */
  tokenType?: number | undefined;
  /** Sends every request, in place of the global `fetch`. */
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

function wantedBy(fields: { issuers: unknown; tokenType: unknown }): Wanted<RemoteIssuer> {
  return {
    issuers: checkList(fields.issuers, 'options.issuers', 1, remoteIssuerOf),
    tokenType: checkTokenType(fields.tokenType),
  };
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
  const fields = checkFields(options, 'options', [...OPTIONS, 'onUnanswered']);
  const wanted = wantedBy(fields);
  const transport = transportOf(fields.fetch);
  const onUnanswered = onUnansweredOf(fields.onUnanswered);
  const exchange = await openExchange(input, init, transport);

  let response = await exchange.send();
  // A token that was refused is not replaced. One that was spent on a redirect is.
  for (let tokens = 0; tokens === 0 || (tokens < MAX_TOKENS && response.redirected); tokens++) {
    const chosen = challengeIn(response, exchange, wanted, onUnanswered);
    if (!chosen) break;
    const { issuer, offer, url } = chosen;
    const link = { issuer, transport, signal: exchange.signal };
    const [token] = await askIssuer(link, issuanceOf(offer, wanted.tokenType, 1));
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
  const wanted = wantedBy(fields);
  const count = checkInteger(fields.count ?? 1, 'options.count', 1, MAX_BATCH);
  const route = { transport: transportOf(fields.fetch), signal: signalOf(fields.signal) };
  const { issuer, offer } = challengeFrom(url, header, wanted);
  return askIssuer({ issuer, ...route }, issuanceOf(offer, wanted.tokenType, count));
}

let keyClass: VerifyingKeyClass | undefined;

function importKey(bytes: Uint8Array): VerifyingKey {
  keyClass ??= keyClasses(() => wasm.best()).VerifyingKey;
  return keyClass.fromBytes(bytes);
}

async function signOne({ request, finalize }: PendingToken, post: Post): Promise<OwnedBytes[]> {
  return [await finalize(await post(request, SINGLE, { maxLength: lengths.signature }))];
}

async function signBatch(
  pending: PendingToken[],
  tokenType: number,
  post: Post,
): Promise<OwnedBytes[]> {
  const batch = encodeBatchRequest(pending.map(({ request }) => request));
  const expected = { maxLength: batchResponseLength(pending.length), partial: true };
  const signatures = decodeBatchResponse(await post(batch, BATCH, expected), tokenType);
  if (signatures?.length !== pending.length) throw new Error('its batch is malformed');
  if (!signatures.some(Boolean)) throw new Error('its batch has no signature');
  return Promise.all(
    pending.flatMap(({ finalize }, index) => {
      const signature = signatures[index];
      return signature ? [finalize(signature)] : [];
    }),
  );
}

function issuanceOf(
  { challenge, tokenKey }: ChallengeParameters,
  tokenType: number,
  count: number,
): IssuanceFlow<OwnedBytes[]> {
  return {
    tokenType,
    chooseKey(listed) {
      // An origin could tell its clients apart by giving each a key of its own.
      const fitting = listed.filter(({ bytes }) =>
        tokenKey ? equal(tokenKey, bytes) : bytes.length === lengths.publicKey,
      );
      const key = fitting.find(({ due }) => due);
      if (key) return key.bytes;
      if (!tokenKey)
        throw new Error('its directory does not list a current key of this token type');
      if (fitting.length > 0)
        throw new Error("the not-before of the challenge's key is yet to come");
      throw new Error("its directory does not list the challenge's key");
    },
    async run(bytes, post) {
      const key = importKey(bytes);
      const start = (): Promise<PendingToken> => createTokenRequest(challenge, key);
      if (count === 1) return signOne(await start(), post);
      return signBatch(await Promise.all(Array.from({ length: count }, start)), tokenType, post);
    },
  };
}
