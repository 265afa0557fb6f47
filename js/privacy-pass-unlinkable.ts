/**
 * Unlinkable, rate-limited Privacy Pass tokens, made from the credentials of `zkdilithium/credentials`.
 * The token type, 0x5A45, is unregistered.
 * @packageDocumentation
 */

export type { Consent } from './privacy-pass/client/consent.js';
export type { TrustedCredentialIssuer } from './privacy-pass/client/enrolment.js';
export {
  createUnlinkableToken,
  type FetchWithCredentialOptions,
  fetchWithCredential,
  obtainCredential,
  type UnlinkableTokenOptions,
} from './privacy-pass/client/unlinkable.js';
export {
  UnlinkableIssuer,
  type UnlinkableIssuerOptions,
} from './privacy-pass/server/unlinkable-issuer.js';
export {
  UnlinkableOrigin,
  type UnlinkableOriginOptions,
  type UnlinkableRedemption,
  type UnlinkableRefusalReason,
  type UnlinkableRouteOptions,
  type Visit,
} from './privacy-pass/server/unlinkable-origin.js';
export { indexedDbWallet } from './privacy-pass/stores/indexed-db.js';
export { memoryWallet, type Wallet } from './privacy-pass/stores/wallet.js';
export type { RoutePolicy } from './privacy-pass/wire/policy.js';
