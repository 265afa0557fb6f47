/** The prepared keys. Each owns its expanded bytes, so the garbage collector is all it needs. */

import type { Engine, Workspace } from '../engine/engine.js';
import * as operations from '../engine/operations.js';
import { ZkDilithiumError } from '../shared/errors.js';
import { lengths, MU_LENGTH } from '../shared/lengths.js';
import type * as types from '../shared/types.js';
import type { BatchItem, Bytes, OwnedBytes, SignOptions } from '../shared/types.js';
import {
  batchOf,
  bytesOf,
  entropyOf,
  messageOf,
  refuseOptions,
  sizedBytesOf,
} from './arguments.js';
import { isSigningKey, isVerifyingKey, type LoadableKey, SIGNS, USE } from './key-brand.js';

/** Only this file can pass this to a constructor. */
const INTERNAL: unique symbol = Symbol();

/** Where the platform has no `Symbol.dispose`, compilers of `using` look for this stand-in. */
const DISPOSE: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for('Symbol.dispose');

/** The key classes of one back end. */
export function keyClasses(engine: () => Engine): Pick<types.Api, 'SigningKey' | 'VerifyingKey'> {
  class VerifyingKey implements LoadableKey {
    readonly #expanded: Uint8Array;

    constructor(token: typeof INTERNAL, w: Workspace) {
      if (token !== INTERNAL) throw new TypeError('use VerifyingKey.fromBytes(publicKey), not new');
      this.#expanded = w.publicPart.slice();
    }

    static fromBytes(publicKey: Bytes): VerifyingKey {
      const bytes = sizedBytesOf(publicKey, 'publicKey', lengths.publicKey);
      return engine().use((w) => {
        operations.importPublic(w, bytes);
        return new VerifyingKey(INTERNAL, w);
      });
    }

    static [Symbol.hasInstance](value: unknown): value is types.VerifyingKey {
      return isVerifyingKey(value);
    }

    verify(signature: Bytes, message: Bytes, ...extra: unknown[]): boolean {
      const usage = 'verify(signature, message)';
      refuseOptions(extra, usage);
      const item = {
        signature: bytesOf(signature, 'signature', usage),
        message: messageOf(message, usage),
      };
      return this[USE]((w) => operations.verifyAll(w, [item])[0] === true);
    }

    verifyMu(signature: Bytes, mu: Bytes, ...extra: unknown[]): boolean {
      const usage = 'verifyMu(signature, mu)';
      refuseOptions(extra, usage);
      const signatureBytes = bytesOf(signature, 'signature', usage);
      const muBytes = sizedBytesOf(mu, 'mu', MU_LENGTH, usage);
      return this[USE]((w) => operations.verifyMu(w, signatureBytes, muBytes));
    }

    verifyBatch(items: readonly BatchItem[], ...extra: unknown[]): boolean[] {
      const usage = 'verifyBatch([{ signature, message }, …])';
      refuseOptions(extra, usage);
      const checked = batchOf(items, usage);
      return this[USE]((w) => operations.verifyAll(w, checked));
    }

    mu(message: Bytes, ...extra: unknown[]): OwnedBytes {
      const usage = 'mu(message)';
      refuseOptions(extra, usage);
      const bytes = messageOf(message, usage);
      return this[USE]((w) => {
        operations.hashMessage(w, bytes);
        return w.take(MU_LENGTH);
      });
    }

    toBytes(): OwnedBytes {
      return this[USE](operations.exportPublic);
    }

    [USE]<T>(task: (workspace: Workspace) => T): T {
      const expanded = this.#expanded;
      return engine().use((w) => {
        w.publicPart.set(expanded);
        return task(w);
      });
    }
  }

  /** Runs `setKey`, and keeps the key that it leaves in the workspace. */
  function capture(setKey: (workspace: Workspace) => void): SigningKey {
    return engine().useSecretly((w) => {
      setKey(w);
      return new SigningKey(INTERNAL, w);
    });
  }

  class SigningKey implements types.SigningKey {
    readonly #public: VerifyingKey;
    readonly #expanded: Uint8Array;
    #secret: Uint8Array | undefined;

    constructor(token: typeof INTERNAL, w: Workspace) {
      if (token !== INTERNAL) {
        throw new TypeError('use SigningKey.generate, fromSeed or fromBytes, not new');
      }
      this.#public = new VerifyingKey(INTERNAL, w);
      this.#expanded = w.publicPart.slice();
      this.#secret = w.secretPart.slice();
    }

    static generate(...extra: unknown[]): SigningKey {
      // Ignoring a seed here would hand out a key that its owner cannot derive again.
      if (extra[0] !== undefined) {
        throw new TypeError('generate takes no seed; the call is SigningKey.fromSeed(seed)');
      }
      return capture((w) => operations.generate(w, undefined));
    }

    static fromSeed(seed: Bytes): SigningKey {
      const bytes = sizedBytesOf(seed, 'seed', lengths.seed);
      return capture((w) => operations.generate(w, bytes));
    }

    static fromBytes(secretKey: Bytes): SigningKey {
      const bytes = sizedBytesOf(secretKey, 'secretKey', lengths.secretKey);
      return capture((w) => operations.importSecret(w, bytes));
    }

    static [Symbol.hasInstance](value: unknown): value is types.SigningKey {
      return isSigningKey(value);
    }

    get verifyingKey(): VerifyingKey {
      return this.#public;
    }

    sign(message: Bytes, options?: SignOptions, ...extra: unknown[]): OwnedBytes {
      const usage = 'sign(message, { extraEntropy }?)';
      refuseOptions(extra, usage);
      const entropy = entropyOf(options, usage);
      const bytes = messageOf(message, usage);
      return this.#use((w) => operations.sign(w, bytes, entropy));
    }

    signMu(mu: Bytes, options?: SignOptions, ...extra: unknown[]): OwnedBytes {
      const usage = 'signMu(mu, { extraEntropy }?)';
      refuseOptions(extra, usage);
      const entropy = entropyOf(options, usage);
      const bytes = sizedBytesOf(mu, 'mu', MU_LENGTH, usage);
      return this.#use((w) => operations.signMu(w, bytes, entropy));
    }

    toBytes(): OwnedBytes {
      return this.#use(operations.exportSecret);
    }

    destroy(): void {
      this.#secret?.fill(0);
      this.#secret = undefined;
    }

    [DISPOSE](): void {
      this.destroy();
    }

    get [SIGNS](): true {
      return true;
    }

    #use<T>(task: (workspace: Workspace) => T): T {
      const secret = this.#secret;
      if (!secret) {
        throw new ZkDilithiumError('KEY_DESTROYED', 'this SigningKey has been destroyed');
      }
      return engine().useSecretly((w) => {
        w.publicPart.set(this.#expanded);
        w.secretPart.set(secret);
        return task(w);
      });
    }
  }

  return { SigningKey, VerifyingKey };
}
