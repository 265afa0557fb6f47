/**
 * Unlinkable, rate-limited Privacy Pass tokens, made from the credentials of `zkdilithium/credentials`.
 * The token type, 0x5A46, is unregistered.
 * @packageDocumentation
 */

export type { Consent } from './privacy-pass/unlinkable/client/consent.js';
export {
  type ConfirmAccountOptions,
  confirmAccount,
  type ObtainCredentialOptions,
  obtainCredential,
  type TrustedCredentialIssuer,
} from './privacy-pass/unlinkable/client/enrolment.js';
export {
  createUnlinkableToken,
  type FetchWithCredentialOptions,
  fetchWithCredential,
  type UnlinkableTokenOptions,
} from './privacy-pass/unlinkable/client/visit.js';
export type { EnrolmentLinkOptions } from './privacy-pass/unlinkable/members/codes.js';
export type { KnownHolder } from './privacy-pass/unlinkable/members/loading.js';
export {
  UnlinkableIssuer,
  type UnlinkableIssuerOptions,
} from './privacy-pass/unlinkable/server/issuer.js';
export {
  UnlinkableOrigin,
  type UnlinkableOriginOptions,
  type UnlinkableRedemption,
  type UnlinkableRefusalReason,
  type UnlinkableRouteOptions,
  type Visit,
} from './privacy-pass/unlinkable/server/origin.js';
export type { BrowserRefusal, RefusalPage } from './privacy-pass/unlinkable/server/refusal-page.js';
export { clearWallet } from './privacy-pass/unlinkable/wallets/contents.js';
export { indexedDbWallet } from './privacy-pass/unlinkable/wallets/indexed-db.js';
export { memoryWallet, type Wallet } from './privacy-pass/unlinkable/wallets/wallet.js';
export type { ConfirmedAccount } from './privacy-pass/unlinkable/wire/enrolment.js';
export type { RoutePolicy } from './privacy-pass/unlinkable/wire/policy.js';
