/// <reference lib="esnext.disposable" preserve="true" />

import type { Bytes, OwnedBytes } from '../shared/types.js';

/**
 * - `text`: a well-formed string of up to 1,024 UTF-8 bytes, which is not normalised.
 * - `integer`: a number from 0 to 261,982.
 * - `date`: a string `YYYY-MM-DD`, from 1900-01-01 to 2599-12-31. A `Date` is refused.
 * - `boolean`: `true` or `false`.
 */
export type AttributeType = 'text' | 'integer' | 'date' | 'boolean';

/** Up to 15 attributes. A name is 1 to 64 ASCII letters, digits, `_`, `-` or `.`. */
export type Schema = Readonly<Record<string, AttributeType>>;

/** The value of an attribute. A date is a string. */
export type AttributeValue = string | number | boolean;

/** Values, by the names of their attributes. */
export type Attributes = Readonly<Record<string, AttributeValue>>;

/** Inclusive limits on an integer or a date. Give one, or both. */
export interface Bound {
  min?: number | string | undefined;
  max?: number | string | undefined;
}

/** What a presentation proves. An attribute has at most one rule, and stays hidden with none. */
export interface Policy {
  /** Names the verifier, in 1 to 255 UTF-8 bytes. A holder takes it from the peer it talks to. */
  audience: string;
  /** 16 to 1,024 fresh bytes from the verifier. */
  nonce: Bytes;
  /** The attributes whose values the verifier learns. */
  show?: readonly string[] | undefined;
  /** The attributes of which the verifier learns only that they lie within a bound. */
  bounds?: Readonly<Record<string, Bound>> | undefined;
  /**
   * Sets of 1 to 256 values. The verifier learns only that an attribute is one of them. The values may
   * be of any type. Their order, and repeats, change nothing.
   */
  oneOf?: Readonly<Record<string, readonly AttributeValue[]>> | undefined;
  /** Up to 1,024 bytes that name what is counted, such as a day. It goes with `limit`. */
  scope?: Bytes | undefined;
  /** How many tags one holder has in the scope, from 1 to 261,983. */
  limit?: number | undefined;
  /**
   * Names the issuer, in 1 to 255 UTF-8 bytes. Tags then depend on it in place of the issuer's key, so
   * quotas and pseudonyms outlast a new key or schema. It needs a `scope`. Names are compared byte for
   * byte. A holder counts its used counters by the name.
   */
  issuerName?: string | undefined;
  /**
   * The issuer's list. The holder proves that it is not on it. A proof depends on the listed holders
   * alone, so it also holds for the same ones signed again.
   */
  revoked?: RevocationList | undefined;
}

/** Options for presenting. An unknown option is a `TypeError`. */
export interface PresentOptions {
  /**
   * Picks one of the holder's tags, from 0 to `limit − 1`. It is required when `limit` is above 1.
   * Two presentations with one counter and scope have one tag, which links them.
   */
  counter?: number | undefined;
}

/** Options for requesting a credential. An unknown option is a `TypeError`. */
export interface RequestOptions {
  /** The holder's 32 secret, random bytes. Without it, they are drawn afresh. */
  secret?: Bytes | undefined;
}

/**
 * Why a presentation was refused: it is in a format other than 2, it does not decode, or it does not
 * prove the policy. One that is too long is `malformed`.
 */
export type PresentationFault = 'unsupported-format' | 'malformed' | 'invalid-proof';

/** What `verifyPresentation` finds. */
export type PresentationVerdict =
  | {
      ok: true;
      /** The shown values. */
      attributes: Attributes;
      /** 36 bytes, if the policy has a scope. Refusing a repeated tag enforces the limit. */
      tag?: OwnedBytes;
    }
  | { ok: false; reason: PresentationFault };

/** An instruction set that the prover runs on. Each verifies the proofs of all. */
export type ProverBackend = 'simd128' | 'scalar' | 'neon' | 'avx2';

/** An issuer's public key and schema: all that a holder or a verifier needs to know of it. */
export interface IssuerInfo {
  readonly schema: Schema;
  /** The SHA-256 of `toBytes()`, as a copy. */
  readonly id: OwnedBytes;
  toBytes(): OwnedBytes;
}

/** The static side of {@link IssuerInfo}. */
export interface IssuerInfoClass {
  /** @throws {@link ZkDilithiumError} `INVALID_ISSUER_INFO`. */
  fromBytes(bytes: Bytes): IssuerInfo;
  [Symbol.hasInstance](value: unknown): value is IssuerInfo;
}

/** An issuer's signed list of the holders that it has revoked. It never changes. */
export interface RevocationList {
  /** How many holders it lists. */
  readonly size: number;
  /** Tells which of two lists is newer. It is not held against the clock. */
  readonly issued: Date;
  /** After it, presenting and verifying reject with `REVOCATIONS_EXPIRED`. */
  readonly expires: Date;
  /** Whether it lists a holder: the bytes of `holderOf`, or the string of an issuer's hook. */
  has(holder: Bytes | string): boolean;
  toBytes(): OwnedBytes;
}

/** The static side of {@link RevocationList}. */
export interface RevocationListClass {
  /**
   * Checks a list of the issuer `info`. Keep the result, so that this is done once for all proofs.
   * @throws {@link ZkDilithiumError} `INVALID_REVOCATION_LIST`.
   */
  fromBytes(bytes: Bytes, info: IssuerInfo): RevocationList;
  [Symbol.hasInstance](value: unknown): value is RevocationList;
}

/** Options for making a revocation list. Both are rounded down to a second. */
export interface RevocationListOptions {
  /** By default now. */
  issued?: Date | undefined;
  /** By default an hour after `issued`. */
  expires?: Date | undefined;
}

/** Signs attributes for holders. It never loads the prover. */
export interface CredentialIssuer extends Disposable {
  readonly info: IssuerInfo;
  /**
   * The 36 bytes that stand for a request's secret. A renewal has the same ones. A request does not
   * prove that its sender knows the secret, but a credential is useless without it.
   * @throws {@link ZkDilithiumError} `INVALID_CREDENTIAL_REQUEST`.
   */
  holderOf(request: Bytes): OwnedBytes;
  /** The response to a request. `attributes` has a value for each attribute of the schema. */
  issue(request: Bytes, attributes: Attributes): Promise<OwnedBytes>;
  /**
   * Signs a list of up to 1,000,000 holders, which ends every credential of their secrets. Each is the
   * bytes of `holderOf`, or the string of an issuer's hook. Order and repeats do not matter.
   */
  revocationList(
    holders: Iterable<Bytes | string>,
    options?: RevocationListOptions,
  ): Promise<RevocationList>;
  /** Wipes the key. Signing then rejects with `KEY_DESTROYED`. */
  destroy(): void;
}

/** The static side of {@link CredentialIssuer}. */
export interface CredentialIssuerClass {
  /** The issuer of a 32-byte secret seed and a schema. Another schema gives another key. */
  fromSeed(seed: Bytes, schema: Schema): CredentialIssuer;
  [Symbol.hasInstance](value: unknown): value is CredentialIssuer;
}

/** A request that waits for the issuer's response. */
export interface PendingCredential {
  /** What to send to the issuer. */
  readonly request: OwnedBytes;
  /** Checks the response. It rejects with `INVALID_CREDENTIAL`, and can then be tried again. */
  finalize(response: Bytes): Promise<Credential>;
}

/** Signed attributes, and the secret that presents them. */
export interface Credential extends Disposable {
  readonly info: IssuerInfo;
  readonly attributes: Attributes;
  /**
   * Proves a policy. It makes no proof, and rejects with `POLICY_NOT_MET`, if a bound or a set is not
   * met, or with `REVOKED` if the holder is on the policy's list.
   * In WebAssembly it occupies the calling thread: a page uses `zkdilithium/credentials/worker`.
   *
   * Each proof takes a fresh seed from `crypto.getRandomValues`, and is verified before it is
   * returned. The checks of a set and a list that come first read every entry and branch on none, as
   * far as JavaScript lets a program say so.
   */
  present(policy: Policy, options?: PresentOptions): Promise<OwnedBytes>;
  /**
   * A request with this credential's secret, to its own issuer unless `info` names a new key. Give it
   * only the same issuer's next key: two issuers that see one secret can tell that they serve the same
   * person.
   */
  renew(info?: IssuerInfo): Promise<PendingCredential>;
  /** The encoding, which holds the secret. */
  toBytes(): OwnedBytes;
  /**
   * Wipes the secret. Later calls that need it fail with `KEY_DESTROYED`. A proof that has begun is
   * finished. The signature is wiped too, but the attributes' values are not.
   */
  destroy(): void;
}

/** The static side of {@link Credential}. */
export interface CredentialClass {
  /** @throws {@link ZkDilithiumError} `INVALID_CREDENTIAL`, unless its signature verifies. */
  fromBytes(bytes: Bytes): Credential;
  [Symbol.hasInstance](value: unknown): value is Credential;
}

/** Starts a request for a credential. */
export type RequestCredential = (
  info: IssuerInfo,
  options?: RequestOptions,
) => Promise<PendingCredential>;

/** Checks a presentation against the verifier's own policy. Any bytes give a verdict. */
export type VerifyPresentation = (
  presentation: Bytes,
  info: IssuerInfo,
  policy: Policy,
) => Promise<PresentationVerdict>;
