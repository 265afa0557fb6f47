/**
 * An issuer, an origin and a client for Privacy Pass, framed as in RFC 9577 and RFC 9578.
 *
 * These tokens are linkable: a token shows the signature, so an issuer that sees it can match it to
 * its request. The token type is unregistered.
 * @packageDocumentation
 */

export {
  decodeTokenChallenge,
  encodeTokenChallenge,
  type TokenChallenge,
} from './privacy-pass/challenge.js';
export {
  createTokenRequest,
  type PendingToken,
  type TokenRequestOptions,
} from './privacy-pass/client.js';
export { type FetchWithTokenOptions, fetchWithToken } from './privacy-pass/fetch.js';
export {
  type ChallengeParameters,
  decodeAuthorization,
  decodeWwwAuthenticate,
  encodeAuthorization,
  encodeWwwAuthenticate,
} from './privacy-pass/headers.js';
export { Issuer, type IssuerOptions } from './privacy-pass/issuer.js';
export type { IssuerDirectory } from './privacy-pass/issuer-http.js';
export {
  Origin,
  type OriginOptions,
  type Redemption,
  type RefusalReason,
} from './privacy-pass/origin.js';
export { type RedisClient, redisStore } from './privacy-pass/redis.js';
export type { TrustedIssuer } from './privacy-pass/remote-issuer.js';
export type { SpentTokenStore } from './privacy-pass/store.js';
export { decodeToken, encodeToken, type Token } from './privacy-pass/token.js';
