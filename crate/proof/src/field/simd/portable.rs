//! Plain loops, for processors and engines with no vector unit that we use.

use core::array::from_fn;

use super::{GAIN, GAIN_RATIO, Simd, WIDTH};
use crate::field::Q;
use crate::field::base::Q_INVERSE;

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
    type Words = Words;
    type Wide = [u64; WIDTH];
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
    fn add_neighbours(a: Words, b: Words) -> Words {
        let both = [a, b];
        let both = both.as_flattened();
        from_fn(|i| both[2 * i].wrapping_add(both[2 * i + 1]))
    }

    #[inline(always)]
    fn lift(x: Words) -> Words {
        from_fn(|i| x[i].wrapping_add((x[i].cast_signed() >> 31).cast_unsigned() & Q))
    }

    #[inline(always)]
    fn no_products() -> Self::Wide {
        [0; WIDTH]
    }

    #[inline(always)]
    fn add_product(sum: Self::Wide, a: Words, b: Words) -> Self::Wide {
        from_fn(|i| sum[i].wrapping_add(u64::from(a[i]) * u64::from(b[i])))
    }

    #[inline(always)]
    fn montgomery(sum: Self::Wide) -> Words {
        from_fn(|i| {
            let m = (sum[i] as u32).wrapping_mul(Q_INVERSE);
            (sum[i].wrapping_sub(u64::from(m) * u64::from(Q)) >> 32) as u32
        })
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
