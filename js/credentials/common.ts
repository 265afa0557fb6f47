/** The exports of the wasm and the native entry that do not depend on an engine or a prover. */

import { IssuerInfo as Class } from './info.js';
import type * as types from './types.js';

export { type ErrorCode, ZkDilithiumError } from '../shared/errors.js';
export type { Bytes, OwnedBytes } from '../shared/types.js';
export { MAX_PRESENTATION_LENGTH } from './limits.js';
export type {
  Attributes,
  AttributeType,
  AttributeValue,
  Bound,
  CredentialClass,
  CredentialIssuerClass,
  IssuerInfoClass,
  PendingCredential,
  Policy,
  PresentationFault,
  PresentationVerdict,
  PresentOptions,
  ProverBackend,
  RequestCredential,
  RequestOptions,
  RevocationListClass,
  RevocationListOptions,
  Schema,
  VerifyPresentation,
} from './types.js';

/** An issuer's public key and schema. */
export const IssuerInfo: types.IssuerInfoClass = Class;
export type IssuerInfo = types.IssuerInfo;
