/**
 * An issuer, an origin and a client for Privacy Pass, framed as in RFC 9577 and RFC 9578.
 *
 * These tokens are linkable: a token shows the signature, so an issuer that sees it can match it to
 * its request. The token type is unregistered. `zkdilithium/privacy-pass/unlinkable` has tokens that
 * cannot be matched.
 * @packageDocumentation
 */

export type { OnUnanswered, UnansweredReason } from './privacy-pass/common/client/offers.js';
export type { TrustedIssuer } from './privacy-pass/common/client/remote-issuer.js';
export type { ProtectedHandler, RouteOptions } from './privacy-pass/common/server/guard.js';
export {
  decodeTokenChallenge,
  encodeTokenChallenge,
  type TokenChallenge,
} from './privacy-pass/common/wire/challenge.js';
export {
  type ChallengeParameters,
  decodeAuthorization,
  decodeWwwAuthenticate,
  encodeAuthorization,
  encodeWwwAuthenticate,
} from './privacy-pass/common/wire/headers.js';
export type { IssuerDirectory } from './privacy-pass/common/wire/issuer-http.js';
export {
  createTokenRequest,
  type PendingToken,
  type TokenRequestOptions,
} from './privacy-pass/linkable/client/token-request.js';
export {
  type FetchWithTokenOptions,
  fetchWithToken,
  type ObtainTokensOptions,
  obtainTokens,
} from './privacy-pass/linkable/client/visit.js';
export { Issuer, type IssuerOptions } from './privacy-pass/linkable/server/issuer.js';
export {
  Origin,
  type OriginOptions,
  type Redemption,
  type RefusalReason,
} from './privacy-pass/linkable/server/origin.js';
export { decodeToken, encodeToken, type Token } from './privacy-pass/linkable/wire/token.js';
export { type RedisClient, redisStore } from './privacy-pass/stores/redis.js';
export type { SpentTokenStore } from './privacy-pass/stores/spent.js';
