//! Plain loops, for processors and engines with no vector unit that we use.

use core::array::from_fn;

use super::{Floats, GAIN, GAIN_RATIO, MAX_SLOTS, Simd, WIDTH};
use crate::field::Q;

/// No particular instructions.
#[derive(Clone, Copy)]
pub struct Portable;

type Words = [u32; WIDTH];

/// `x·w − t·q`, where `t` is `x·ratio / 2³¹` rounded. It is the same as NEON's.
#[inline(always)]
fn barrett(x: u32, w: u32, ratio: u32) -> u32 {
    let t = (i64::from(x.cast_signed()) * i64::from(ratio.cast_signed()) + (1 << 30)) >> 31;
    x.wrapping_mul(w).wrapping_sub((t as u32).wrapping_mul(Q))
}

impl Simd for Portable {
    type Floats = f64;
    type Words = Words;
    const NAME: &'static str = "scalar";

    #[inline(always)]
    fn splat(x: u32) -> Words {
        [x; WIDTH]
    }

    #[inline(always)]
    fn add(a: Words, b: Words) -> Words {
        from_fn(|i| a[i].wrapping_add(b[i]))
    }

    #[inline(always)]
    fn sub(a: Words, b: Words) -> Words {
        from_fn(|i| a[i].wrapping_sub(b[i]))
    }

    #[inline(always)]
    fn lift(x: Words) -> Words {
        from_fn(|i| x[i].wrapping_add((x[i].cast_signed() >> 31).cast_unsigned() & Q))
    }

    #[inline(always)]
    fn scale(x: Words, [w, ratio, _]: &[Words; 3]) -> Words {
        // Every lane has the same factor, and one copy takes fewer registers.
        from_fn(|i| barrett(x[i], w[0], ratio[0]))
    }

    #[inline(always)]
    fn shrink(x: Words) -> Words {
        from_fn(|i| barrett(x[i], GAIN, GAIN_RATIO))
    }
}

impl Floats for f64 {
    const SLOTS: usize = 1;

    #[inline(always)]
    fn splat(x: f64) -> Self {
        x
    }

    #[inline(always)]
    fn from_array(slots: [f64; MAX_SLOTS]) -> Self {
        slots[0]
    }

    #[inline(always)]
    fn to_array(self) -> [f64; MAX_SLOTS] {
        [self; MAX_SLOTS]
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self - other
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self * other
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        // The fused operation would be a library call where the processor lacks it.
        self * factor + addend
    }
}
