//! `Decompose` and norms, without branches.

use crate::params::{GAMMA2, Q};
use crate::poly::Vector;
use crate::simd::{Lanes, vectorized};

const SHIFT: u32 = (2 * GAMMA2).ilog2();
/// The quotient of `q − 1`, which wraps to 0.
const TOP: i32 = (Q - 1) >> SHIFT;

/// `(low, high)` of `r` in `0..q`.
#[inline(always)]
pub fn decompose(r: i32) -> (i32, i32) {
    debug_assert!((0..Q).contains(&r));
    let quotient = (r + GAMMA2 - 1) >> SHIFT;
    let wraps = (TOP - 1 - quotient) >> 31;
    (r - (quotient << SHIFT) + wraps, quotient & !wraps)
}

/// Sets `out` to the high part of `w`.
#[inline(never)]
pub fn high<L: Lanes>(l: L, w: &Vector, out: &mut Vector) {
    vectorized!(
        l,
        for (out, &r) in out.iter_mut().zip(w) {
            *out = decompose(r).1;
        }
    )
}

/// Negative if `|x| ≥ bound`. ORing these checks a whole vector and hides which coefficient failed.
#[inline(always)]
pub fn excess(x: i32, bound: i32) -> i32 {
    (bound - 1 - x) | (bound - 1 + x)
}
