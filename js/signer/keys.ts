/** The prepared keys. Each owns its expanded bytes, so the garbage collector is all it needs. */

import { sha256 } from '@noble/hashes/sha2.js';
import { verifyBatch } from '../engine/batches.js';
import type { Engine } from '../engine/engine.js';
import {
  type ExpandedSecretKey,
  encodedPublicKey,
  encodedSecretKey,
  expandPublic,
  expandSecret,
  exportPublic,
  exportSecret,
  type PublicKey,
  type SecretKey,
  seededKey,
} from '../engine/keys.js';
import { computeMu, sign, signMu, verifyAll, verifyMu } from '../engine/signatures.js';
import { viewBytes, viewSizedBytes } from '../shared/byte-arguments.js';
import { lengths, MU_LENGTH } from '../shared/lengths.js';
import { allowProxies, unwrap } from '../shared/proxies.js';
import { randomBytes } from '../shared/random.js';
import type * as types from '../shared/types.js';
import type {
  BatchItem,
  ByteSource,
  Bytes,
  OwnedBytes,
  PrivateJwk,
  PublicJwk,
} from '../shared/types.js';
import { wipeAfter } from '../shared/wipe.js';
import { signBatch, signMuBatch } from './batches.js';
import { importPublicJwk, publicJwk, toMember, withSecretJwk } from './jwk.js';
import { ENGINE_KEY, isSigningKey, isVerifyingKey, type LoadableKey, SIGNS } from './key-brand.js';
import { viewBatch, viewMessage, viewSigned } from './messages.js';
import { readContextOption, refuseExtra, SIGN_OPTIONS, withSignOptions } from './options.js';
import { signStream, verifyStream } from './streams.js';

/** Only this file can pass this to a constructor. */
const INTERNAL: unique symbol = Symbol();

/** Where the platform has no `Symbol.dispose`, compilers of `using` look for this stand-in. */
const DISPOSE: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for('Symbol.dispose');

/**
 * A key's state is private, so `structuredClone`, IndexedDB and `postMessage` would keep `{}` and lose
 * the key. A symbol cannot be cloned, so with this as a field they throw, and V8 quotes its text.
 */
const NOT_CLONEABLE: unique symbol = Symbol(
  'a zkdilithium key: store or send its toJwk() or toBytes()',
);

/** The key classes of one back end. */
export function createKeyClasses(
  engine: () => Engine,
): Pick<types.Api, 'SigningKey' | 'VerifyingKey'> {
  class VerifyingKey implements LoadableKey {
    readonly notCloneable = NOT_CLONEABLE;
    readonly #key: PublicKey;
    #id: Uint8Array | undefined;

    constructor(token: typeof INTERNAL, key: PublicKey) {
      if (token !== INTERNAL) throw new TypeError('use VerifyingKey.fromBytes(publicKey), not new');
      this.#key = key;
      allowProxies(this);
    }

    static fromBytes(publicKey: Bytes): VerifyingKey {
      const bytes = viewSizedBytes(publicKey, 'publicKey', lengths.publicKey);
      return new VerifyingKey(INTERNAL, expandPublic(encodedPublicKey(engine(), bytes)));
    }

    static fromJwk(jwk: object): VerifyingKey {
      return new VerifyingKey(INTERNAL, expandPublic(importPublicJwk(engine(), jwk)));
    }

    static [Symbol.hasInstance](value: unknown): value is types.VerifyingKey {
      return isVerifyingKey(value);
    }

    get id(): OwnedBytes {
      const self = unwrap(this);
      self.#id ??= sha256(self.toBytes());
      return self.#id.slice();
    }

    verify(signature: Bytes, message: Bytes, ...rest: unknown[]): boolean {
      const usage = 'verify(signature, message, { context }?)';
      const context = readContextOption(rest, usage);
      return (
        verifyAll(unwrap(this).#key, [viewSigned(signature, message, usage)], context)[0] === true
      );
    }

    verifyStream(signature: Bytes, source: ByteSource, ...rest: unknown[]): Promise<boolean> {
      return verifyStream(unwrap(this).#key, signature, source, rest);
    }

    verifyMu(signature: Bytes, mu: Bytes, ...extra: unknown[]): boolean {
      const usage = 'verifyMu(signature, mu)';
      refuseExtra(extra, usage);
      const bytes = viewBytes(signature, 'signature', usage);
      return verifyMu(unwrap(this).#key, bytes, viewSizedBytes(mu, 'mu', MU_LENGTH, usage));
    }

    verifyBatch(items: readonly BatchItem[], ...rest: unknown[]): boolean[] {
      const usage = 'verifyBatch([{ signature, message }, …], { context }?)';
      const context = readContextOption(rest, usage);
      return verifyBatch(unwrap(this).#key, viewBatch(items, usage), context);
    }

    mu(message: Bytes, ...rest: unknown[]): OwnedBytes {
      const usage = 'mu(message, { context }?)';
      const context = readContextOption(rest, usage);
      return computeMu(unwrap(this).#key, viewMessage(message, usage), context);
    }

    toBytes(): OwnedBytes {
      return exportPublic(unwrap(this).#key);
    }

    toJwk(): PublicJwk {
      return publicJwk(this);
    }

    [ENGINE_KEY](): PublicKey {
      return unwrap(this).#key;
    }
  }

  class SigningKey implements types.SigningKey {
    readonly notCloneable = NOT_CLONEABLE;
    readonly #key: ExpandedSecretKey;
    readonly #public: VerifyingKey;

    constructor(token: typeof INTERNAL, key: SecretKey) {
      if (token !== INTERNAL) {
        throw new TypeError('use SigningKey.generate, fromSeed or fromBytes, not new');
      }
      this.#key = expandSecret(key);
      this.#public = new VerifyingKey(INTERNAL, this.#key.publicKey);
      allowProxies(this);
    }

    static generate(...extra: unknown[]): SigningKey {
      // Ignoring a seed here would hand out a key that its owner cannot derive again.
      if (extra[0] !== undefined) {
        throw new TypeError('generate takes no seed; the call is SigningKey.fromSeed(seed)');
      }
      refuseExtra(extra, 'SigningKey.generate()');
      return wipeAfter(randomBytes(lengths.seed), SigningKey.fromSeed);
    }

    static fromSeed(seed: Bytes): SigningKey {
      const bytes = viewSizedBytes(seed, 'seed', lengths.seed);
      return new SigningKey(INTERNAL, seededKey(engine(), bytes));
    }

    static fromBytes(secretKey: Bytes): SigningKey {
      const bytes = viewSizedBytes(secretKey, 'secretKey', lengths.secretKey);
      return new SigningKey(INTERNAL, encodedSecretKey(engine(), bytes));
    }

    static fromJwk(jwk: object): SigningKey {
      return withSecretJwk(engine(), jwk, (key) => new SigningKey(INTERNAL, key));
    }

    static [Symbol.hasInstance](value: unknown): value is types.SigningKey {
      return isSigningKey(value);
    }

    get verifyingKey(): VerifyingKey {
      return unwrap(this).#public;
    }

    sign(message: Bytes, ...rest: unknown[]): OwnedBytes {
      const usage = 'sign(message, { context, extraEntropy }?)';
      return withSignOptions(rest, SIGN_OPTIONS, usage, (context, rnd) =>
        sign(unwrap(this).#key, viewMessage(message, usage), context, rnd),
      );
    }

    signStream(source: ByteSource, ...rest: unknown[]): Promise<OwnedBytes> {
      return signStream(unwrap(this).#key, source, rest);
    }

    signMu(mu: Bytes, ...rest: unknown[]): OwnedBytes {
      const usage = 'signMu(mu, { extraEntropy }?)';
      return withSignOptions(rest, ['extraEntropy'], usage, (_, rnd) =>
        signMu(unwrap(this).#key, viewSizedBytes(mu, 'mu', MU_LENGTH, usage), rnd),
      );
    }

    signBatch(messages: readonly Bytes[], ...rest: unknown[]): OwnedBytes[] {
      return signBatch(unwrap(this).#key, messages, rest);
    }

    signMuBatch(mus: readonly Bytes[], ...rest: unknown[]): OwnedBytes[] {
      return signMuBatch(unwrap(this).#key, mus, rest);
    }

    toBytes(): OwnedBytes {
      return exportSecret(unwrap(this).#key);
    }

    toJwk(): PrivateJwk {
      return { ...unwrap(this).#public.toJwk(), priv: wipeAfter(this.toBytes(), toMember) };
    }

    destroy(): void {
      unwrap(this).#key.destroy();
    }

    [DISPOSE](): void {
      this.destroy();
    }

    get [SIGNS](): true {
      return true;
    }
  }

  return { SigningKey, VerifyingKey };
}
