/**
 * What both Privacy Pass tokens share: the stores, and the challenge of RFC 9577. The tokens are in
 * `zkdilithium/privacy-pass/unlinkable` and `zkdilithium/privacy-pass/linkable`.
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
  decodeWwwAuthenticate,
  encodeWwwAuthenticate,
} from './privacy-pass/common/wire/headers.js';
export type { IssuerDirectory } from './privacy-pass/common/wire/issuer-http.js';
export {
  moved as createTokenRequest,
  moved as decodeAuthorization,
  moved as decodeToken,
  moved as encodeAuthorization,
  moved as encodeToken,
  moved as fetchWithToken,
  moved as Issuer,
  moved as obtainTokens,
  moved as Origin,
} from './privacy-pass/moved.js';
export { memoryStore } from './privacy-pass/stores/memory.js';
export { type RedisStoreOptions, redisStore } from './privacy-pass/stores/redis.js';
export type { RedisClient } from './privacy-pass/stores/redis-clients.js';
export { type SqliteDatabase, sqliteStore } from './privacy-pass/stores/sqlite.js';
export type {
  MemberStore,
  RecordChange,
  SpentTokenStore,
  Store,
} from './privacy-pass/stores/store.js';
