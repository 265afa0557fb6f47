/** What went wrong. Later releases may add codes. */
export type ErrorCode =
  /** A key of the right length is malformed. */
  | 'INVALID_KEY'
  /** A μ of the right length holds a value outside the field. */
  | 'INVALID_MU'
  /** A signature had to verify, and does not. */
  | 'INVALID_SIGNATURE'
  /** A Privacy Pass challenge is malformed, is for another origin or window, or is missing. */
  | 'INVALID_CHALLENGE'
  /** A Privacy Pass token request has the wrong type, an unknown key or a bad commitment. */
  | 'INVALID_TOKEN_REQUEST'
  /** A header is too long, or an `Authorization` value holds no well-formed Privacy Pass token. */
  | 'INVALID_HEADER'
  /**
   * A Privacy Pass issuer cannot be reached, refuses, or gives an unusable answer. For a refusal,
   * `cause` has the response's `status` and `headers`.
   */
  | 'ISSUANCE_FAILED'
  /** The issuer has this wallet's holder under another account. */
  | 'HOLDER_TAKEN'
  /** The account has as many holders as the issuer's `devices` allows. */
  | 'DEVICE_LIMIT'
  /** The account has enrolled as many new holders as it may in a day. */
  | 'ENROLMENT_LIMIT'
  /** An enrolment code has expired, has been withdrawn, or is not this issuer's. */
  | 'CODE_EXPIRED'
  /** Another wallet has enrolled with this code. */
  | 'CODE_USED'
  /** The application has not allowed what an origin's challenge asks for. */
  | 'POLICY_NOT_ALLOWED'
  /** A wallet has no current credential that an origin accepts. `obtainCredential` gets one. */
  | 'CREDENTIAL_NEEDED'
  /** A wallet has used all of its visits to an origin in this time window. */
  | 'QUOTA_EXHAUSTED'
  /**
   * An origin answered an unlinkable token with neither a pass nor a refusal. The message has the
   * likely cause, and `cause` the `status`.
   */
  | 'REDEMPTION_FAILED'
  /** A wallet cannot be read or written, or is damaged. A damaged one is left as it is. */
  | 'WALLET_FAILED'
  /** The encoding of a credential issuer's key and schema is malformed. */
  | 'INVALID_ISSUER_INFO'
  /** A request for a credential is malformed, or is for another issuer. */
  | 'INVALID_CREDENTIAL_REQUEST'
  /** A credential, or an issuer's response, is malformed or has a bad signature. */
  | 'INVALID_CREDENTIAL'
  /** A credential's attribute is outside a policy's bound or set. */
  | 'POLICY_NOT_MET'
  /** A revocation list is malformed or too long, has a bad signature, or is for another key. */
  | 'INVALID_REVOCATION_LIST'
  /** The credential's holder is on the policy's revocation list. */
  | 'REVOKED'
  /** The policy's revocation list has expired. */
  | 'REVOCATIONS_EXPIRED'
  /** An origin did not give the revocation lists that its challenge asks for. */
  | 'REVOCATIONS_UNAVAILABLE'
  /** The prover's Worker did not start, failed, or has been closed. */
  | 'WORKER_UNAVAILABLE'
  /** The `destroy()` of this key, issuer or credential has been called. */
  | 'KEY_DESTROYED'
  /** WebAssembly is missing, forbidden or short of memory, or the prover's file did not load. */
  | 'WASM_UNAVAILABLE'
  /** There is no native addon for this platform. */
  | 'NATIVE_UNAVAILABLE'
  /** The back end that was asked for cannot run here. */
  | 'BACKEND_UNAVAILABLE'
  /** There is no `crypto.getRandomValues`. */
  | 'RANDOM_UNAVAILABLE'
  /** The core failed, through no fault of the input. The next call starts afresh. */
  | 'INTERNAL';

const BRAND: unique symbol = Symbol.for('zkdilithium.ZkDilithiumError');

/** An error that is not a wrong type (`TypeError`) or a wrong length (`RangeError`). */
export class ZkDilithiumError extends Error {
  override readonly name = 'ZkDilithiumError';
  /** What went wrong, for programs. The message is for people, and may change. */
  readonly code: ErrorCode;
  /** With `POLICY_NOT_MET`, the name of the attribute. With `CREDENTIAL_NEEDED`, of a date that is too early. */
  declare readonly attribute?: string;
  /** With `QUOTA_EXHAUSTED`, when the next window starts. */
  declare readonly renewsAt?: Date;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
    Object.defineProperty(this, BRAND, {});
  }

  /** Holds for the errors of both the ESM and the CJS copy of the package. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: a subclass must keep the ordinary test
    if (this !== ZkDilithiumError) return Function.prototype[Symbol.hasInstance].call(this, value);
    return typeof value === 'object' && value !== null && BRAND in value;
  }
}
