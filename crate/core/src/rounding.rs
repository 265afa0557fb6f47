//! `Decompose`, which splits a coefficient into a high and a low part, without branches.

use crate::params::{GAMMA2, Q};
use crate::poly::Vector;
use crate::poly::form::{Canonical, Centered, HighBits};
use crate::simd::Lanes;

/// Dividing by 2γ2 is a shift by this.
const SHIFT: u32 = (2 * GAMMA2).ilog2();
/// `(q − 1) / 2γ2`. A high part this large is next to q, so `Decompose` makes it 0 instead.
const TOP: i32 = (Q - 1) >> SHIFT;

/// `(low, high)` of `r` in `0..q`.
#[inline(always)]
pub fn decompose(r: i32) -> (i32, i32) {
    debug_assert!((0..Q).contains(&r));
    let quotient = (r + GAMMA2 - 1) >> SHIFT;
    // −1, which is all ones, if the quotient is `TOP`. Otherwise 0.
    let wraps = (TOP - 1 - quotient) >> 31;
    (r - (quotient << SHIFT) + wraps, quotient & !wraps)
}

/// The high part of each coefficient.
#[inline(always)]
pub fn high<L: Lanes>(l: L, w: &Vector<Canonical>) -> Vector<HighBits> {
    w.convert(l, |r| decompose(r).1)
}

/// The low part of each coefficient.
#[inline(always)]
pub fn low<L: Lanes>(l: L, w: &Vector<Canonical>) -> Vector<Centered> {
    w.convert(l, |r| decompose(r).0)
}
