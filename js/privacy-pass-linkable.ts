/**
 * An issuer, an origin and a client for linkable Privacy Pass tokens, framed as in RFC 9577 and RFC 9578.
 *
 * A token shows the signature, so an issuer that sees it can match it to its request. The token type
 * is unregistered. `zkdilithium/privacy-pass/unlinkable` has tokens that cannot be matched.
 * @packageDocumentation
 */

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
export {
  decodeAuthorization,
  encodeAuthorization,
} from './privacy-pass/linkable/wire/authorization.js';
export { decodeToken, encodeToken, type Token } from './privacy-pass/linkable/wire/token.js';
