/** The API, written once over the engines of a platform. */

import type { Engine } from '../engine/engine.js';
import {
  encodedPublicKey,
  encodedSecretKey,
  exportPair,
  exportPublic,
  seededKey,
} from '../engine/keys.js';
import type { Platform } from '../engine/platform.js';
import * as signatures from '../engine/signatures.js';
import { viewSizedBytes } from '../shared/byte-arguments.js';
import { describe } from '../shared/describe.js';
import { ZkDilithiumError } from '../shared/errors.js';
import { lengths } from '../shared/lengths.js';
import { randomBytes } from '../shared/random.js';
import type { Api, BackendName, Bytes, KernelName, KeyPair, OwnedBytes } from '../shared/types.js';
import { wipeAfter } from '../shared/wipe.js';
import { createKeyClasses } from './keys.js';
import { viewMessage, viewSigned } from './messages.js';
import { readContextOption, SIGN_OPTIONS, withSignOptions } from './options.js';

const BACKENDS: readonly BackendName[] = ['simd128', 'relaxed-simd', 'scalar', 'neon', 'avx2'];
const NAMES: readonly string[] = [...BACKENDS, 'simd128-float', 'simd128-integer'];

function bind(engine: () => Engine, withBackend: Api['withBackend']): Api {
  function keygen(seed?: Bytes): KeyPair {
    if (seed === undefined) return wipeAfter(randomBytes(lengths.seed), keygen);
    const bytes = viewSizedBytes(seed, 'seed', lengths.seed);
    return exportPair(seededKey(engine(), bytes));
  }

  function sign(message: Bytes, secretKey: Bytes, ...rest: unknown[]): OwnedBytes {
    const usage = 'sign(message, secretKey, { context, extraEntropy }?)';
    return withSignOptions(rest, SIGN_OPTIONS, usage, (context, rnd) => {
      const bytes = viewMessage(message, usage);
      const key = viewSizedBytes(secretKey, 'secretKey', lengths.secretKey, usage);
      return signatures.sign(encodedSecretKey(engine(), key), bytes, context, rnd);
    });
  }

  function verify(signature: Bytes, message: Bytes, publicKey: Bytes, ...rest: unknown[]): boolean {
    const usage = 'verify(signature, message, publicKey, { context }?)';
    const context = readContextOption(rest, usage);
    const item = viewSigned(signature, message, usage);
    const key = viewSizedBytes(publicKey, 'publicKey', lengths.publicKey, usage);
    return signatures.verifyAll(encodedPublicKey(engine(), key), [item], context)[0] === true;
  }

  function getPublicKey(secretKey: Bytes): OwnedBytes {
    const key = viewSizedBytes(secretKey, 'secretKey', lengths.secretKey);
    return exportPublic(encodedSecretKey(engine(), key));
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
    ...createKeyClasses(engine),
    ZkDilithiumError,
  });
}

/** The API on the platform's best engine, which is chosen on first use. */
export function createApi(platform: Platform): Api {
  const bound = new Map<string, Api>();

  function withBackend(name: BackendName | KernelName): Api {
    if (!NAMES.includes(name)) {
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
