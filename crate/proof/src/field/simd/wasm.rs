//! WebAssembly's SIMD128.

use core::arch::wasm32::*;

use super::{Floats, MAX_SLOTS, Simd, halves};
use crate::field::Q;

/// SIMD128, which this build requires.
#[derive(Clone, Copy)]
pub struct Simd128;

impl Simd for Simd128 {
    type Floats = Pair;
    type Words = v128;
    const NAME: &'static str = "simd128";

    #[inline(always)]
    fn splat(x: u32) -> v128 {
        u32x4_splat(x)
    }

    #[inline(always)]
    fn add(a: v128, b: v128) -> v128 {
        u32x4_add(a, b)
    }

    #[inline(always)]
    fn sub(a: v128, b: v128) -> v128 {
        u32x4_sub(a, b)
    }

    #[inline(always)]
    fn lift(x: v128) -> v128 {
        // Read as unsigned, a negative lane is the larger of the two.
        u32x4_min(x, u32x4_add(x, u32x4_splat(Q)))
    }

    halves::scaling_by_halves!(i32x4_dot_i16x8, v128_xor);
}

/// Two floats.
#[derive(Clone, Copy)]
pub struct Pair(v128);

impl Floats for Pair {
    const SLOTS: usize = 2;

    #[inline(always)]
    fn splat(x: f64) -> Self {
        Self(f64x2_splat(x))
    }

    #[inline(always)]
    fn from_array(slots: [f64; MAX_SLOTS]) -> Self {
        Self(f64x2(slots[0], slots[1]))
    }

    #[inline(always)]
    fn to_array(self) -> [f64; MAX_SLOTS] {
        [f64x2_extract_lane::<0>(self.0), f64x2_extract_lane::<1>(self.0), 0.0, 0.0]
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(f64x2_add(self.0, other.0))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(f64x2_sub(self.0, other.0))
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self(f64x2_mul(self.0, other.0))
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        self.mul(factor).add(addend)
    }

    #[inline(always)]
    fn round_product(self, factor: Self) -> Self {
        Self(f64x2_nearest(self.mul(factor).0))
    }

    // V8 keeps loads and stores in order, but puts off arithmetic until a store needs it. Without
    // these it would interleave all the products of a gate, and mostly spill registers.
    #[inline(always)]
    fn read(from: &Self) -> Self {
        // SAFETY: a reference is valid for reads.
        unsafe { core::ptr::read_volatile(from) }
    }

    #[inline(always)]
    fn write(self, to: &mut Self) {
        // SAFETY: a mutable reference is valid for writes.
        unsafe { core::ptr::write_volatile(to, self) }
    }
}
