//! The parameters of the scheme, named as in `docs/scheme.md`.

/// The field's modulus, 7·2²⁰ + 1.
pub const Q: i32 = 7_340_033;
/// Coefficients in a polynomial.
pub const N: usize = 256;
/// Polynomials in a vector: both k and l.
pub const RANK: usize = 4;
/// A primitive 512th root of unity.
pub const ZETA: i32 = 3_483_618;
/// The largest coefficient of `s1` and `s2`.
pub const ETA: i32 = 2;
/// Non-zero coefficients in the challenge polynomial.
pub const TAU: usize = 40;
/// The largest coefficient of `c·s1` and `c·s2`.
pub const BETA: i32 = TAU as i32 * ETA;
/// The range of the mask.
pub const GAMMA1: i32 = 1 << 17;
/// The range of the low part of `w`.
pub const GAMMA2: i32 = 1 << 16;

/// Elements in Poseidon's state.
pub const WIDTH: usize = 35;
/// A state's elements and one spare slot, in which the kernels keep their common denominator. That
/// also makes a size that splits well: 36 = 2·2·3·3.
pub const SLOTS: usize = WIDTH + 1;
/// Slots in a third of a state.
pub const THIRD: usize = 12;
/// Elements absorbed by one permutation.
pub const RATE: usize = 24;
/// Rounds of Poseidon, all of them full.
pub const ROUNDS: usize = 21;
/// Elements in c̃.
pub const C_TILDE_LEN: usize = 12;
/// Elements in μ.
pub const MU_LEN: usize = 24;

/// Bytes in one packed field element.
pub const FIELD_BYTES: usize = 3;
/// Bytes in a vector of field elements.
pub const FIELD_VECTOR_BYTES: usize = RANK * N * FIELD_BYTES;
/// Bytes in `s1` or `s2`, at 3 bits a coefficient.
pub const ETA_VECTOR_BYTES: usize = RANK * 96;
/// Bytes in one polynomial of `y` or `z`, at 18 bits a coefficient.
pub const Z_POLY_BYTES: usize = 576;
/// Bytes in a packed c̃.
pub const C_TILDE_BYTES: usize = C_TILDE_LEN * FIELD_BYTES;

/// Bytes in a seed.
pub const SEED_LENGTH: usize = 32;
/// Bytes of fresh randomness in a hedged signature.
pub const RND_LENGTH: usize = 32;
/// Bytes in a packed μ: 72.
pub const MU_LENGTH: usize = MU_LEN * FIELD_BYTES;
/// Bytes in a public key: 3104.
pub const PUBLIC_KEY_LENGTH: usize = 32 + FIELD_VECTOR_BYTES;
/// Bytes in a secret key: 3936.
pub const SECRET_KEY_LENGTH: usize = 96 + 2 * ETA_VECTOR_BYTES + FIELD_VECTOR_BYTES;
/// Bytes in a signature: 2340.
pub const SIGNATURE_LENGTH: usize = C_TILDE_BYTES + RANK * Z_POLY_BYTES;
