/// <reference lib="esnext.disposable" preserve="true" />
/// <reference lib="es2018.asynciterable" preserve="true" />

import type { ZkDilithiumError } from './errors.js';

/**
 * Input bytes, from any realm, shared or not. A buffer that was detached or shrunk is a `TypeError`.
 * So is a string: encode it with `TextEncoder` first.
 */
export type Bytes = Uint8Array | ArrayBufferLike;

/** A `Uint8Array` that owns its whole buffer: `Uint8Array<ArrayBuffer>` from TypeScript 5.7 on. */
export type OwnedBytes = ReturnType<typeof Uint8Array.of>;

/** An instruction set that the operations can run on. All give the same bytes. */
export type BackendName = 'simd128' | 'relaxed-simd' | 'scalar' | 'neon' | 'avx2';

/**
 * `'simd128'` with one of its two Poseidon kernels, for tests and benchmarks. The plain name takes
 * the kernel that suits the processor.
 */
export type KernelName = 'simd128-float' | 'simd128-integer';

/** The length of each encoding, in bytes. */
export interface Lengths {
  readonly seed: 32;
  readonly publicKey: 3104;
  readonly secretKey: 3936;
  readonly signature: 2340;
}

/** An encoded key pair. */
export interface KeyPair {
  publicKey: OwnedBytes;
  secretKey: OwnedBytes;
}

/** Options for verifying. An unknown option is a `TypeError`. */
export interface VerifyOptions {
  /**
   * Up to 255 bytes that bind a signature to one purpose: it verifies in no other context. It also
   * makes a long message far quicker to sign and verify. An empty context is the same as none.
   */
  context?: Bytes | undefined;
}

/** Options for signing. An unknown option is a `TypeError`. */
export interface SignOptions extends VerifyOptions {
  /**
   * Hedges the signature: `true` draws 32 fresh bytes, or pass 32 of your own. Without it, one key
   * and message always give one signature.
   */
  extraEntropy?: boolean | Bytes | undefined;
}

/**
 * A message of any length: a `Blob` or `File`, a `ReadableStream`, or an async iterable such as a Node
 * stream. Each is described by its shape, so that a program needs neither the DOM's types nor Node's.
 *
 * A stream that anything has read from, even in part, is a `TypeError`, and so is a generator that is
 * passed a second time. JavaScript cannot tell that other code has advanced a generator, so what it has
 * left is the message. Every error is a rejection, and one that comes while reading cancels the source.
 * Any number of sources may be read side by side, with one key too.
 */
export type ByteSource =
  | { stream(): unknown }
  | { getReader(): { read(): PromiseLike<{ done: boolean; value?: Bytes | undefined }> } }
  | AsyncIterable<Bytes>;

/** Options for a stream, beside those for signing or verifying. */
export interface StreamOptions {
  /** An `AbortSignal`. Aborting cancels even a stalled source, and rejects with the signal's reason. */
  signal?:
    | {
        readonly aborted: boolean;
        readonly reason?: unknown;
        addEventListener(type: 'abort', listener: () => void): void;
        removeEventListener(type: 'abort', listener: () => void): void;
      }
    | null
    | undefined;
  /** Is told how many bytes have been hashed so far, at least once for every 64 KiB. */
  onProgress?: ((bytes: number) => void) | undefined;
}

/** A public key as a JSON Web Key. Bytes are in base64url. */
export interface PublicJwk {
  kty: 'AKP';
  alg: 'zkDilithium-v1';
  /** {@link VerifyingKey.id}. */
  kid: string;
  /** The public key. */
  pub: string;
}

/** A secret key as a JSON Web Key. */
export interface PrivateJwk extends PublicJwk {
  /** The secret key. */
  priv: string;
}

/** One entry for {@link VerifyingKey.verifyBatch}. Other fields, `context` too, are ignored. */
export interface BatchItem {
  signature: Bytes;
  message: Bytes;
}

/** A public key, checked and expanded once. It needs no clean-up. */
export interface VerifyingKey {
  /** The SHA-256 of the public key, which Privacy Pass calls `token_key_id`. */
  readonly id: OwnedBytes;
  /** Whether `signature` is valid for `message`. Any bytes as `signature` give a boolean. */
  verify(signature: Bytes, message: Bytes, options?: VerifyOptions): boolean;
  /** {@link VerifyingKey.verify}, for a message of any length, in flat memory. */
  verifyStream(
    signature: Bytes,
    source: ByteSource,
    options?: VerifyOptions & StreamOptions,
  ): Promise<boolean>;
  /**
   * Whether `signature` is valid for the 72-byte `mu`.
   * @throws {@link ZkDilithiumError} `INVALID_MU` if `mu` holds a value outside the field.
   */
  verifyMu(signature: Bytes, mu: Bytes): boolean;
  /** One verdict for each item. Faster than a loop, because signatures share vector lanes. */
  verifyBatch(items: readonly BatchItem[], options?: VerifyOptions): boolean[];
  /** With no context. In this form it can be a callback of `map`. */
  verifyBatch(items: readonly BatchItem[]): boolean[];
  /** The 72-byte hash of this key and `message` that a signature really signs. */
  mu(message: Bytes, options?: VerifyOptions): OwnedBytes;
  /** With no context. In this form it can be a callback of `map`. */
  mu(message: Bytes): OwnedBytes;
  /** The 3104-byte public key. */
  toBytes(): OwnedBytes;
  /** The public key, for `JSON.stringify`. */
  toJwk(): PublicJwk;
}

/**
 * A secret key, checked and expanded once. Printing it shows no secret, `JSON.stringify` gives `{}`,
 * and cloning it throws a `DataCloneError`.
 */
export interface SigningKey {
  /** The public key. It stays usable after {@link SigningKey.destroy}. */
  readonly verifyingKey: VerifyingKey;
  /** The 2340-byte signature of `message`, which may have up to 64 MiB. */
  sign(message: Bytes, options?: SignOptions): OwnedBytes;
  /** {@link SigningKey.sign}, for a message of any length, in flat memory. */
  signStream(source: ByteSource, options?: SignOptions & StreamOptions): Promise<OwnedBytes>;
  /**
   * Signs a 72-byte `mu` without seeing the message. Whoever chooses `mu` can get a signature on
   * any message, so use such a key for one purpose only. A context is already part of `mu`.
   * @throws {@link ZkDilithiumError} `INVALID_MU` if `mu` holds a value outside the field.
   */
  signMu(mu: Bytes, options?: Omit<SignOptions, 'context'>): OwnedBytes;
  /**
   * The signature of each message, as {@link SigningKey.sign} gives it. Faster than a loop, because
   * messages share vector lanes. `extraEntropy: true` draws fresh bytes for each message. If one
   * message is refused, none is signed.
   */
  signBatch(messages: readonly Bytes[], options?: SignOptions): OwnedBytes[];
  /**
   * {@link SigningKey.signBatch}, for {@link SigningKey.signMu}.
   * @throws {@link ZkDilithiumError} `INVALID_MU` if a `mu` holds a value outside the field.
   */
  signMuBatch(mus: readonly Bytes[], options?: Omit<SignOptions, 'context'>): OwnedBytes[];
  /** The 3936-byte secret key, which is yours to wipe. Transferring its buffer to a Worker leaves no copy. */
  toBytes(): OwnedBytes;
  /**
   * The secret key, for `JSON.stringify` or for IndexedDB, where any script of the origin can read it.
   * It is a string, and so cannot be wiped. To publish a key, use `verifyingKey.toJwk()`.
   */
  toJwk(): PrivateJwk;
  /** Wipes the secret. Signing or exporting afterwards throws `KEY_DESTROYED`. */
  destroy(): void;
  /** The same as {@link SigningKey.destroy}, for `using`. */
  [Symbol.dispose](): void;
}

/** Makes {@link VerifyingKey} objects. `instanceof` holds across entries, back ends, ESM and CJS. */
export interface VerifyingKeyClass {
  /**
   * Imports a 3104-byte public key.
   * @throws {@link ZkDilithiumError} `INVALID_KEY` if it is malformed.
   */
  fromBytes(publicKey: Bytes): VerifyingKey;
  /**
   * Imports the public key of a parsed JSON Web Key, which may be a secret one.
   * @throws {@link ZkDilithiumError} `INVALID_KEY` if it is malformed or of another kind, if its `use`
   * or `key_ops` rules out verifying, or if it has a `priv` that does not match `pub`.
   */
  fromJwk(jwk: object): VerifyingKey;
  [Symbol.hasInstance](value: unknown): value is VerifyingKey;
}

/** Makes {@link SigningKey} objects. `instanceof` holds across entries, back ends, ESM and CJS. */
export interface SigningKeyClass {
  /** A new key, from `crypto.getRandomValues`. */
  generate(): SigningKey;
  /** The key of a 32-byte seed, which must be secret and uniformly random. */
  fromSeed(seed: Bytes): SigningKey;
  /**
   * Imports a 3936-byte secret key.
   * @throws {@link ZkDilithiumError} `INVALID_KEY` if it is malformed or its parts do not match.
   */
  fromBytes(secretKey: Bytes): SigningKey;
  /**
   * Imports a parsed JSON Web Key, whose `priv` is a seed or a secret key.
   * @throws {@link ZkDilithiumError} `INVALID_KEY` if it is malformed, if its `use` or `key_ops` rules
   * out signing, or if `priv` does not match `pub`.
   */
  fromJwk(jwk: object): SigningKey;
  [Symbol.hasInstance](value: unknown): value is SigningKey;
}

/**
 * What a prover needs to show that it holds a signature. Values lie in the field, and polynomials
 * list 256 coefficients, lowest degree first. With no reduction by the ring's modulus,
 * `Σ a[i][j]·z[j] − c·t[i] = qw[i]·(X²⁵⁶ + 1) + w[i]`.
 */
export interface Witness {
  /** The 4 × 4 matrix, by rows, in the coefficient domain. */
  a: number[][][];
  /** 4 polynomials, from the public key. */
  t: number[][];
  /** 4 polynomials, from the signature. */
  z: number[][];
  /** The sponge's 35 elements after the key's hash. */
  keyState: number[];
  /** The 12 elements of the challenge hash, which gives the polynomial `c`. */
  cTilde: number[];
  /** The 4 remainders. */
  w: number[][];
  /** The 4 quotients. */
  qw: number[][];
}

/** The whole API, bound to one back end. Each member is also an export of the package. */
export interface Api {
  /** Makes a key pair from a 32-byte seed, or from `crypto.getRandomValues`. */
  readonly keygen: (seed?: Bytes) => KeyPair;
  /**
   * The 2340-byte signature of `message`, which may have up to 64 MiB.
   * @throws {@link ZkDilithiumError} `INVALID_KEY` if `secretKey` is malformed.
   */
  readonly sign: (message: Bytes, secretKey: Bytes, options?: SignOptions) => OwnedBytes;
  /**
   * Whether `signature` is valid for `message`. Any bytes as `signature` give a boolean.
   * @throws {@link ZkDilithiumError} `INVALID_KEY` if `publicKey` is malformed.
   */
  readonly verify: (
    signature: Bytes,
    message: Bytes,
    publicKey: Bytes,
    options?: VerifyOptions,
  ) => boolean;
  /**
   * The public key of a secret key.
   * @throws {@link ZkDilithiumError} `INVALID_KEY` if `secretKey` is malformed.
   */
  readonly getPublicKey: (secretKey: Bytes) => OwnedBytes;
  /** The length of each encoding, in bytes. */
  readonly lengths: Lengths;
  /** The back end in use. */
  readonly backend: () => BackendName;
  /**
   * The same API, bound to another back end of this entry. For a {@link KernelName}, its
   * `backend()` is `'simd128'`.
   * @throws {@link ZkDilithiumError} `BACKEND_UNAVAILABLE` if it cannot run here.
   */
  readonly withBackend: (name: BackendName | KernelName) => Api;
  /** Prepared secret keys. */
  readonly SigningKey: SigningKeyClass;
  /** Prepared public keys. */
  readonly VerifyingKey: VerifyingKeyClass;
  /** The error for a malformed key or μ, and for a platform that cannot run the package. */
  readonly ZkDilithiumError: typeof ZkDilithiumError;
}
