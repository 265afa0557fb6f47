//! One lane, on any processor.

use super::{Lanes, ROUNDER};

/// The back end with no vector instructions.
#[derive(Clone, Copy)]
pub struct Scalar;

/// 1 if the integer `x` is zero, else 0. It uses arithmetic only, because a comparison could compile
/// to a branch: `v + |v|` is 1 for `v = 0.5`, and 0 for any negative `v`.
#[inline(always)]
fn is_zero(x: f64) -> f64 {
    let half_or_negative = 0.5 - x.abs();
    half_or_negative + half_or_negative.abs()
}

impl Lanes for Scalar {
    const NAME: &'static str = "scalar";
    const COUNT: usize = 1;
    type Floats = f64;
    type Words = u64;
    type Wide = Self;

    #[inline(always)]
    fn enable<R>(self, f: impl FnOnce() -> R) -> R {
        f()
    }

    #[inline(always)]
    fn splat(self, x: f64) -> f64 {
        x
    }

    #[inline(always)]
    fn floats(self, mut f: impl FnMut(usize) -> f64) -> f64 {
        f(0)
    }

    #[inline(always)]
    fn load(self, from: &[f64]) -> f64 {
        from[0]
    }

    #[inline(always)]
    fn store(self, x: f64, to: &mut [f64]) {
        to[0] = x;
    }

    #[inline(always)]
    fn float(self, x: &f64, _lane: usize) -> f64 {
        *x
    }

    #[inline(always)]
    fn exchange(self, x: f64, _pattern: usize) -> f64 {
        x
    }

    fn pair_sums(self, _: f64, _: f64) -> f64 {
        unreachable!("there is one lane")
    }

    #[inline(always)]
    fn alternate(self, even: f64, _odd: f64) -> f64 {
        even
    }

    #[inline(always)]
    fn mul_add(self, a: f64, b: f64, c: f64) -> f64 {
        a * b + c
    }

    // A processor with no SIMD may have no rounding instruction either.
    #[inline(always)]
    fn round_product(self, a: f64, b: f64) -> f64 {
        (a * b + ROUNDER) - ROUNDER
    }

    #[inline(always)]
    fn one_for_zero(self, x: f64) -> f64 {
        x + is_zero(x)
    }

    #[inline(always)]
    fn zero_with(self, x: f64, witness: f64) -> f64 {
        x - x * is_zero(witness)
    }

    #[inline(always)]
    fn words(self, mut f: impl FnMut(usize) -> u64) -> u64 {
        f(0)
    }

    #[inline(always)]
    fn word(self, x: &u64, _lane: usize) -> u64 {
        *x
    }

    #[inline(always)]
    fn not_and(self, a: u64, b: u64) -> u64 {
        !a & b
    }

    #[inline(always)]
    fn rotate(self, x: u64, bits: u32) -> u64 {
        x.rotate_left(bits)
    }

    #[inline(always)]
    fn keep_below(self, bytes: &[u8; 16], mask: i32, limit: i32, out: &mut [i32; 4]) -> usize {
        let mut count = 0;
        for at in [0, 3, 6, 9] {
            let value = i32::from_le_bytes(*bytes[at..].first_chunk().unwrap()) & mask;
            out[count] = value;
            count += usize::from(value < limit);
        }
        count
    }
}
