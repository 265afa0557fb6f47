//! Reduction modulo q in floating point.
//!
//! An `f64` holds every integer up to 2⁵³, so sums and products that stay below it are exact. For
//! such an `x`, the product `x·(1/q)` is below 2³¹ and rounded twice, so it is within 2⁻²¹ of `x/q`.
//! Its nearest integer `t` thus leaves `|x − t·q| ≤ q/2 + q·2⁻²¹ < q/2 + 4`, and `t·q` is exact too.
//! [`multiply_pair`] is less close, and sets the bound [`REDUCED`].

use crate::field::canonical;
use crate::params::Q;
use crate::simd::{Lanes, ROUNDER};

/// The largest magnitude of a reduced value. It is below q, so only 0 stands for zero.
pub const REDUCED: i64 = (Q as i64 >> 1) + (1 << 14);
/// The largest magnitude that [`reduce`] takes.
pub const REDUCIBLE: i64 = (1 << 53) - Q as i64;

const Q_INVERSE: f64 = 1.0 / Q as f64;

/// In debug builds, panics unless every lane is an integer of magnitude at most `bound`.
#[inline(always)]
pub fn debug_assert_bound<L: Lanes>(l: L, x: L::Floats, bound: i64) {
    if cfg!(debug_assertions) {
        for lane in 0..L::COUNT {
            assert_bound(l.float(&x, lane), bound);
        }
    }
}

#[inline(never)]
fn assert_bound(x: f64, bound: i64) {
    let integer = x as i64;
    assert!(integer as f64 == x && integer.abs() <= bound, "{x} breaks the bound {bound}");
}

/// `|x| ≤ REDUCIBLE` in, `|result| ≤ REDUCED` out.
#[inline(always)]
pub fn reduce<L: Lanes>(l: L, x: L::Floats) -> L::Floats {
    debug_assert_bound(l, x, REDUCIBLE);
    let quotient = l.round_product(x, l.splat(Q_INVERSE));
    let result = l.mul_add(quotient, l.splat(-f64::from(Q)), x);
    debug_assert_bound(l, result, REDUCED);
    result
}

/// `|a·b| ≤ REDUCIBLE` in, `|result| ≤ REDUCED` out.
#[inline(always)]
pub fn multiply<L: Lanes>(l: L, a: L::Floats, b: L::Floats) -> L::Floats {
    reduce(l, a * b)
}

/// The product of two reduced values, as a factor for [`multiply_pair`]. It is reduced only if
/// that needs it to be.
#[inline(always)]
pub fn pair<L: Lanes>(l: L, a: L::Floats, b: L::Floats) -> L::Floats {
    if L::FUSED { a * b } else { multiply(l, a, b) }
}

/// The reduced product of a [`pair`] `a` and a reduced value `b`.
///
/// That product has 66 bits, but a fused multiply-add loses none of them if what it adds cancels
/// the upper ones. Write `q = HIGH + 1`, and `R` for [`ROUNDER`]:
///
/// ```text
/// shifted = a·(b/q) + R          = t + R            rounding leaves the quotient t
/// cancel  = −HIGH·shifted + R·q  = R − HIGH·t       exact: a multiple of 2²⁰ below 2⁶⁷
/// sum     = a·b + cancel         = (a·b − t·q) + shifted, an integer below 2⁵³
/// ```
///
/// `b/q` is rounded twice, which puts an error of at most `|a·b|·2⁻⁵²` into the remainder.
#[inline(always)]
pub fn multiply_pair<L: Lanes>(l: L, a: L::Floats, b: L::Floats) -> L::Floats {
    const HIGH: f64 = (Q - 1) as f64;
    const { assert!((Q as i128 >> 1) + ((REDUCED as i128).pow(3) >> 52) + 2 <= REDUCED as i128) };
    if !L::FUSED {
        return multiply(l, a, b);
    }
    let shifted = l.mul_add(a, b * l.splat(Q_INVERSE), l.splat(ROUNDER));
    let cancel = l.mul_add(shifted, l.splat(-HIGH), l.splat(ROUNDER * f64::from(Q)));
    let result = l.mul_add(a, b, cancel) - shifted;
    debug_assert_bound(l, result, REDUCED);
    result
}

/// A reduced value as an integer.
///
/// Adding [`ROUNDER`] leaves it in the low bits of the sum. `x as i32` would also check the range,
/// and that can compile to a branch on a secret.
#[inline(always)]
pub fn to_integer(x: f64) -> i32 {
    (x + ROUNDER).to_bits() as i32
}

/// A reduced value as an element of `0..q`.
#[inline(always)]
pub fn to_element(x: f64) -> i32 {
    canonical(to_integer(x))
}
