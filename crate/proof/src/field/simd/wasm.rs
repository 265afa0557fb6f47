//! WebAssembly's SIMD128.

use core::arch::wasm32::*;

use super::{Simd, halves};
use crate::field::Q;
use crate::field::base::Q_INVERSE;

/// SIMD128, which this build requires.
#[derive(Clone, Copy)]
pub struct Simd128;

impl Simd for Simd128 {
    type Words = v128;
    /// The sums of the first two lanes, and those of the last two.
    type Wide = [v128; 2];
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
    fn add_neighbours(a: v128, b: v128) -> v128 {
        u32x4_add(u32x4_shuffle::<0, 2, 4, 6>(a, b), u32x4_shuffle::<1, 3, 5, 7>(a, b))
    }

    #[inline(always)]
    fn lift(x: v128) -> v128 {
        // Read as unsigned, a negative lane is the larger of the two.
        u32x4_min(x, u32x4_add(x, u32x4_splat(Q)))
    }

    #[inline(always)]
    fn no_products() -> Self::Wide {
        [u64x2_splat(0); 2]
    }

    #[inline(always)]
    fn add_product([low, high]: Self::Wide, a: v128, b: v128) -> Self::Wide {
        [
            u64x2_add(low, u64x2_extmul_low_u32x4(a, b)),
            u64x2_add(high, u64x2_extmul_high_u32x4(a, b)),
        ]
    }

    #[inline(always)]
    fn montgomery([low, high]: Self::Wide) -> v128 {
        let m = u32x4_mul(u32x4_shuffle::<0, 2, 4, 6>(low, high), u32x4_splat(Q_INVERSE));
        let q = u32x4_splat(Q);
        u32x4_shuffle::<1, 3, 5, 7>(
            u64x2_sub(low, u64x2_extmul_low_u32x4(m, q)),
            u64x2_sub(high, u64x2_extmul_high_u32x4(m, q)),
        )
    }

    halves::scaling_by_halves!(i32x4_dot_i16x8, v128_xor);
}
