/** The API, written once over the engines of a platform. */

import type { Engine } from '../engine/engine.js';
import * as operations from '../engine/operations.js';
import type { Platform } from '../engine/platform.js';
import { ZkDilithiumError } from '../shared/errors.js';
import { lengths } from '../shared/lengths.js';
import type { Api, BackendName, Bytes, KeyPair, OwnedBytes, SignOptions } from '../shared/types.js';
import {
  bytesOf,
  describe,
  entropyOf,
  messageOf,
  refuseOptions,
  sizedBytesOf,
} from './arguments.js';
import { keyClasses } from './keys.js';

const BACKENDS: readonly BackendName[] = ['simd128', 'relaxed-simd', 'scalar', 'neon', 'avx2'];

function bind(engine: () => Engine, withBackend: Api['withBackend']): Api {
  function keygen(seed?: Bytes): KeyPair {
    const bytes = seed === undefined ? undefined : sizedBytesOf(seed, 'seed', lengths.seed);
    return engine().useSecretly((w) => {
      operations.generate(w, bytes);
      return { publicKey: operations.exportPublic(w), secretKey: operations.exportSecret(w) };
    });
  }

  function sign(
    message: Bytes,
    secretKey: Bytes,
    options?: SignOptions,
    ...extra: unknown[]
  ): OwnedBytes {
    const usage = 'sign(message, secretKey, { extraEntropy }?)';
    refuseOptions(extra, usage);
    const entropy = entropyOf(options, usage);
    const bytes = messageOf(message, usage);
    const key = sizedBytesOf(secretKey, 'secretKey', lengths.secretKey, usage);
    return engine().useSecretly((w) => {
      operations.importSecret(w, key);
      return operations.sign(w, bytes, entropy);
    });
  }

  function verify(
    signature: Bytes,
    message: Bytes,
    publicKey: Bytes,
    ...extra: unknown[]
  ): boolean {
    const usage = 'verify(signature, message, publicKey)';
    refuseOptions(extra, usage);
    const item = {
      signature: bytesOf(signature, 'signature', usage),
      message: messageOf(message, usage),
    };
    const key = sizedBytesOf(publicKey, 'publicKey', lengths.publicKey, usage);
    return engine().use((w) => {
      operations.importPublic(w, key);
      return operations.verifyAll(w, [item])[0] === true;
    });
  }

  function getPublicKey(secretKey: Bytes): OwnedBytes {
    const key = sizedBytesOf(secretKey, 'secretKey', lengths.secretKey);
    return engine().useSecretly((w) => {
      operations.importSecret(w, key);
      return operations.exportPublic(w);
    });
  }

  const backend = (): BackendName => engine().name;
  return Object.freeze({
    keygen,
    sign,
    verify,
    getPublicKey,
    lengths,
    backend,
    withBackend,
    ...keyClasses(engine),
    ZkDilithiumError,
  });
}

/** The API on the platform's best engine, which is chosen on first use. */
export function createApi(platform: Platform): Api {
  const bound = new Map<BackendName, Api>();

  function withBackend(name: BackendName): Api {
    if (!BACKENDS.includes(name)) {
      const given = typeof name === 'string' ? `'${name}'` : describe(name);
      throw new TypeError(`name must be one of ${BACKENDS.join(', ')}, not ${given}`);
    }
    const engine = platform.named(name);
    const api = bound.get(name) ?? bind(() => engine, withBackend);
    bound.set(name, api);
    return api;
  }

  return bind(() => platform.best(), withBackend);
}
