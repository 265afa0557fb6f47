//! NEON, which every aarch64 processor has.

use core::arch::aarch64::*;

use super::{Floats, GAIN, GAIN_RATIO, MAX_SLOTS, Simd};
use crate::field::Q;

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
    type Floats = float64x2_t;
    type Words = uint32x4_t;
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
    fn lift(x: uint32x4_t) -> uint32x4_t {
        // Read as unsigned, a negative lane is the larger of the two.
        neon!(vminq_u32(x, vaddq_u32(x, vdupq_n_u32(Q))))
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

impl Floats for float64x2_t {
    const SLOTS: usize = 2;

    #[inline(always)]
    fn splat(x: f64) -> Self {
        neon!(vdupq_n_f64(x))
    }

    #[inline(always)]
    fn from_array(slots: [f64; MAX_SLOTS]) -> Self {
        neon!(vld1q_f64(slots.as_ptr()))
    }

    #[inline(always)]
    fn to_array(self) -> [f64; MAX_SLOTS] {
        neon!([vgetq_lane_f64::<0>(self), vgetq_lane_f64::<1>(self), 0.0, 0.0])
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        neon!(vaddq_f64(self, other))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        neon!(vsubq_f64(self, other))
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        neon!(vmulq_f64(self, other))
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        neon!(vfmaq_f64(addend, self, factor))
    }
}
