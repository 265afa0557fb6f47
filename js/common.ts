/** The exports of the wasm and the native entry that do not depend on an engine. */

export { type ErrorCode, ZkDilithiumError } from './errors.js';
export { lengths } from './lengths.js';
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
} from './types.js';
