//! AVX2, with fused multiply-add.

use core::arch::x86_64::*;

use super::{Floats, MAX_SLOTS, Simd, halves};
use crate::field::Q;

/// Named by `dispatch` alone, and only where the processor has these instructions.
#[derive(Clone, Copy)]
pub(crate) struct Avx2;

/// Four floats. Only [`Avx2`] leads to this type.
#[derive(Clone, Copy)]
pub(crate) struct Quad(__m256d);

/// Evaluates intrinsics.
macro_rules! avx2 {
    ($body:expr) => {
        // SAFETY: see `Avx2`.
        unsafe { $body }
    };
}

#[target_feature(enable = "avx2,fma")]
fn with_avx2<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

#[inline(always)]
fn xor(a: __m256i, b: __m256i) -> __m256i {
    avx2!(_mm256_xor_si256(a, b))
}

#[inline(always)]
fn dot(a: __m256i, b: __m256i) -> __m256i {
    avx2!(_mm256_madd_epi16(a, b))
}

impl Simd for Avx2 {
    type Floats = Quad;
    type Words = __m256i;
    const NAME: &'static str = "avx2";

    #[inline(always)]
    fn enter<R>(kernel: impl FnOnce() -> R) -> R {
        avx2!(with_avx2(kernel))
    }

    #[inline(always)]
    fn splat(x: u32) -> __m256i {
        avx2!(_mm256_set1_epi32(x.cast_signed()))
    }

    #[inline(always)]
    fn add(a: __m256i, b: __m256i) -> __m256i {
        avx2!(_mm256_add_epi32(a, b))
    }

    #[inline(always)]
    fn sub(a: __m256i, b: __m256i) -> __m256i {
        avx2!(_mm256_sub_epi32(a, b))
    }

    #[inline(always)]
    fn lift(x: __m256i) -> __m256i {
        // Read as unsigned, a negative word is the larger of the two.
        avx2!(_mm256_min_epu32(x, Self::add(x, Self::splat(Q))))
    }

    halves::scaling_by_halves!(dot, xor);
}

impl Floats for Quad {
    const SLOTS: usize = 4;

    #[inline(always)]
    fn splat(x: f64) -> Self {
        Self(avx2!(_mm256_set1_pd(x)))
    }

    #[inline(always)]
    fn from_array(slots: [f64; MAX_SLOTS]) -> Self {
        Self(avx2!(_mm256_loadu_pd(slots.as_ptr())))
    }

    #[inline(always)]
    fn to_array(self) -> [f64; MAX_SLOTS] {
        let mut slots = [0.0; MAX_SLOTS];
        avx2!(_mm256_storeu_pd(slots.as_mut_ptr(), self.0));
        slots
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(avx2!(_mm256_add_pd(self.0, other.0)))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(avx2!(_mm256_sub_pd(self.0, other.0)))
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self(avx2!(_mm256_mul_pd(self.0, other.0)))
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self(avx2!(_mm256_fmadd_pd(self.0, factor.0, addend.0)))
    }
}
