//! What the crate `zkdilithium-proof` reads from this one. Not a stable interface.
//!
//! Each value is some representative of its element, between −q and 2²⁴.

use core::array::from_fn;

use crate::encode::{MASK, unpack_elements};
use crate::kernel::round_constants::ROUND_CONSTANTS;
use crate::keys::VerifyingKey;
use crate::params::{C_TILDE_BYTES, C_TILDE_LEN, N, RANK, ROUNDS, WIDTH};
pub use crate::secret::{declassify, wipe_stack_after};
use crate::sig::Signature;

/// Poseidon's round constants.
pub fn round_constants() -> [[i32; WIDTH]; ROUNDS] {
    from_fn(|round| from_fn(|i| ROUND_CONSTANTS[round][i] as i32))
}

/// Value `n` of each entry of `Â`, by rows.
#[inline]
pub fn a_hat(key: &VerifyingKey, n: usize) -> [[i32; RANK]; RANK] {
    from_fn(|i| from_fn(|j| key.public.a.0[j][RANK * n + i]))
}

/// Coefficient `n` of each polynomial of `t`.
#[inline]
pub fn t(key: &VerifyingKey, n: usize) -> [i32; RANK] {
    from_fn(|i| key.public.t[RANK * n + i])
}

/// `KeyState`.
pub fn key_state(key: &VerifyingKey) -> [i32; WIDTH] {
    key.public.key_state
}

/// A signature's c̃, and its `z` by coefficients. They are unchecked, and read in constant time.
pub fn unpack(signature: &Signature) -> ([i32; C_TILDE_LEN], [[i32; RANK]; N]) {
    let (c_tilde, packed_z) = signature.0.split_at(C_TILDE_BYTES);
    let mut z = [0; RANK * N];
    MASK.unpack(packed_z, &mut z);
    (unpack_elements(c_tilde), from_fn(|n| from_fn(|i| z[RANK * n + i])))
}
