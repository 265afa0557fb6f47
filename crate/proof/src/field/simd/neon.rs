//! NEON, which every aarch64 processor has.

use core::arch::aarch64::*;

use super::{GAIN, GAIN_RATIO, Simd};
use crate::field::Q;
use crate::field::base::Q_INVERSE;

/// NEON.
#[derive(Clone, Copy)]
pub struct Neon;

/// Evaluates intrinsics.
macro_rules! neon {
    ($body:expr) => {
        // SAFETY: NEON is part of every aarch64 target that has `std`.
        unsafe { $body }
    };
}

/// `product − t·q`, where `t` is `x·ratio / 2³¹` rounded.
#[inline(always)]
fn barrett(product: uint32x4_t, x: uint32x4_t, ratio: uint32x4_t) -> uint32x4_t {
    neon!({
        let t = vqrdmulhq_s32(vreinterpretq_s32_u32(x), vreinterpretq_s32_u32(ratio));
        vmlsq_u32(product, vreinterpretq_u32_s32(t), vdupq_n_u32(Q))
    })
}

impl Simd for Neon {
    type Words = uint32x4_t;
    /// The sums of the first two lanes, and those of the last two.
    type Wide = [uint64x2_t; 2];
    const NAME: &'static str = "neon";

    #[inline(always)]
    fn splat(x: u32) -> uint32x4_t {
        neon!(vdupq_n_u32(x))
    }

    #[inline(always)]
    fn add(a: uint32x4_t, b: uint32x4_t) -> uint32x4_t {
        neon!(vaddq_u32(a, b))
    }

    #[inline(always)]
    fn sub(a: uint32x4_t, b: uint32x4_t) -> uint32x4_t {
        neon!(vsubq_u32(a, b))
    }

    #[inline(always)]
    fn add_neighbours(a: uint32x4_t, b: uint32x4_t) -> uint32x4_t {
        neon!(vpaddq_u32(a, b))
    }

    #[inline(always)]
    fn lift(x: uint32x4_t) -> uint32x4_t {
        // Read as unsigned, a negative lane is the larger of the two.
        neon!(vminq_u32(x, vaddq_u32(x, vdupq_n_u32(Q))))
    }

    #[inline(always)]
    fn no_products() -> Self::Wide {
        [neon!(vdupq_n_u64(0)); 2]
    }

    #[inline(always)]
    fn add_product([low, high]: Self::Wide, a: uint32x4_t, b: uint32x4_t) -> Self::Wide {
        neon!([vmlal_u32(low, vget_low_u32(a), vget_low_u32(b)), vmlal_high_u32(high, a, b)])
    }

    #[inline(always)]
    fn montgomery([low, high]: Self::Wide) -> uint32x4_t {
        neon!({
            let low_words = vuzp1q_u32(vreinterpretq_u32_u64(low), vreinterpretq_u32_u64(high));
            let m = vmulq_n_u32(low_words, Q_INVERSE);
            let (low, high) = (vmlsl_n_u32(low, vget_low_u32(m), Q), vmlsl_high_n_u32(high, m, Q));
            vuzp2q_u32(vreinterpretq_u32_u64(low), vreinterpretq_u32_u64(high))
        })
    }

    #[inline(always)]
    fn scale(x: uint32x4_t, &[w, ratio, _]: &[uint32x4_t; 3]) -> uint32x4_t {
        barrett(neon!(vmulq_u32(x, w)), x, ratio)
    }

    #[inline(always)]
    fn shrink(x: uint32x4_t) -> uint32x4_t {
        barrett(neon!(vmulq_n_u32(x, GAIN)), x, Self::splat(GAIN_RATIO))
    }
}
