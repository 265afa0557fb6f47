//! AVX2. Its 64-bit products take the even lanes, so the odd ones are moved there.

use core::arch::x86_64::*;

use super::{Simd, halves};
use crate::field::Q;
use crate::field::base::Q_INVERSE;

/// Named by `dispatch` alone, and only where the processor has AVX2.
#[derive(Clone, Copy)]
pub(crate) struct Avx2;

/// Compiles `kernel` with AVX2, and runs it.
#[target_feature(enable = "avx2")]
pub(crate) fn with_avx2<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

/// Declares safe names for intrinsics of two vectors.
macro_rules! intrinsics {
    ($($name:ident = $intrinsic:expr;)*) => {$(
        #[inline(always)]
        fn $name(a: __m256i, b: __m256i) -> __m256i {
            // SAFETY: see `Avx2`.
            unsafe { $intrinsic(a, b) }
        }
    )*};
}

intrinsics! {
    add = _mm256_add_epi32;
    sub = _mm256_sub_epi32;
    min = _mm256_min_epu32;
    xor = _mm256_xor_si256;
    dot = _mm256_madd_epi16;
    add_wide = _mm256_add_epi64;
    multiply_even = _mm256_mul_epu32;
    even_and_odd = _mm256_blend_epi32::<0b1010_1010>;
}

/// Copies each odd lane to the even one below it.
#[inline(always)]
fn odd(x: __m256i) -> __m256i {
    // SAFETY: see `Avx2`.
    unsafe { _mm256_shuffle_epi32::<0b11_11_01_01>(x) }
}

impl Simd for Avx2 {
    type Words = __m256i;
    /// The sums of the even lanes, and those of the odd lanes.
    type Wide = [__m256i; 2];
    const NAME: &'static str = "avx2";

    #[inline(always)]
    fn splat(x: u32) -> __m256i {
        // SAFETY: see `Avx2`.
        unsafe { _mm256_set1_epi32(x.cast_signed()) }
    }

    #[inline(always)]
    fn add(a: __m256i, b: __m256i) -> __m256i {
        add(a, b)
    }

    #[inline(always)]
    fn sub(a: __m256i, b: __m256i) -> __m256i {
        sub(a, b)
    }

    #[inline(always)]
    fn add_neighbours(a: __m256i, b: __m256i) -> __m256i {
        // The addition works within each half, which leaves the middle quarters swapped.
        // SAFETY: see `Avx2`.
        unsafe { _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_hadd_epi32(a, b)) }
    }

    #[inline(always)]
    fn lift(x: __m256i) -> __m256i {
        // Read as unsigned, a negative lane is the larger of the two.
        min(x, add(x, Self::splat(Q)))
    }

    #[inline(always)]
    fn no_products() -> Self::Wide {
        [Self::splat(0); 2]
    }

    #[inline(always)]
    fn add_product(sum: Self::Wide, a: __m256i, b: __m256i) -> Self::Wide {
        [add_wide(sum[0], multiply_even(a, b)), add_wide(sum[1], multiply_even(odd(a), odd(b)))]
    }

    #[inline(always)]
    fn montgomery([evens, odds]: Self::Wide) -> __m256i {
        let (q, q_inverse) = (Self::splat(Q), Self::splat(Q_INVERSE));
        let evens = sub(evens, multiply_even(multiply_even(evens, q_inverse), q));
        let odds = sub(odds, multiply_even(multiply_even(odds, q_inverse), q));
        even_and_odd(odd(evens), odds)
    }

    halves::scaling_by_halves!(dot, xor);
}
