//! zkDilithium written straight from `docs/scheme.md`, for tests only.
//!
//! It shares no code or constant with the real crate, reduces with `%`, and is not constant time.

pub mod encode;
pub mod poseidon;
pub mod ring;
pub mod sample;
pub mod scheme;

/// The modulus.
pub const Q: i64 = 7_340_033;
/// The range of the mask.
pub const GAMMA1: i64 = 1 << 17;
/// The range of the low part.
pub const GAMMA2: i64 = 1 << 16;
/// The largest coefficient of `c·s`.
pub const BETA: i64 = 80;

/// `base` to the power `exponent`, in `0..q`.
pub fn pow(base: i64, exponent: i64) -> i64 {
    (0..i64::BITS - exponent.leading_zeros()).rev().fold(1, |result, bit| {
        let square = result * result % Q;
        if exponent >> bit & 1 == 1 { (square * base).rem_euclid(Q) } else { square }
    })
}

/// The inverse, and zero for zero.
pub fn inverse(x: i64) -> i64 {
    pow(x, Q - 2)
}

/// The representative nearest to zero.
pub fn centered(x: i64) -> i64 {
    (x + Q / 2).rem_euclid(Q) - Q / 2
}

/// `(low, high)` of `r` in `0..q`.
pub fn decompose(r: i64) -> (i64, i64) {
    let mut r0 = r % (2 * GAMMA2);
    if r0 > GAMMA2 {
        r0 -= 2 * GAMMA2;
    }
    if r - r0 == Q - 1 { (r0 - 1, 0) } else { (r0, (r - r0) / (2 * GAMMA2)) }
}
