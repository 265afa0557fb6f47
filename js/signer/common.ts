/** The exports of the wasm and the native entry that do not depend on an engine. */

export { type ErrorCode, ZkDilithiumError } from '../shared/errors.js';
export { lengths } from '../shared/lengths.js';
export type {
  Api,
  BackendName,
  BatchItem,
  ByteSource,
  Bytes,
  KernelName,
  KeyPair,
  Lengths,
  OwnedBytes,
  PrivateJwk,
  PublicJwk,
  SigningKeyClass,
  SignOptions,
  StreamOptions,
  VerifyingKeyClass,
  VerifyOptions,
} from '../shared/types.js';
