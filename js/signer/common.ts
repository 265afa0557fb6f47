/** The exports of the wasm and the native entry that do not depend on an engine. */

export { type ErrorCode, ZkDilithiumError } from '../shared/errors.js';
export { lengths } from '../shared/lengths.js';
export type {
  Api,
  BackendName,
  BatchItem,
  Bytes,
  KeyPair,
  Lengths,
  OwnedBytes,
  SigningKeyClass,
  SignOptions,
  VerifyingKeyClass,
  VerifyOptions,
} from '../shared/types.js';
