//! Multiplication by a public factor through 16-bit dot products, for AVX2 and SIMD128.
//!
//! Neither has a cheap high half of a 32-bit product. Both have `dot`, which reads each word as two
//! signed halves and gives `a.low·b.low + a.high·b.high`. Flipping bit 15 of `x` makes its halves
//! stand for `x − 2¹⁵`, and a constant added at the end makes up for that.
//!
//! So `x·w = low·w + high·(2¹⁶·w)`, but for a constant. The two multipliers are taken modulo q and
//! each split as `small + 2688·large`, with both parts within 1366. That gives two dot products:
//! `x·w ≡ S + 2688·L`. The second is too long to multiply, so it is read as halves again. Since
//! `q = 112·2¹⁶ + 1` and `2688 = 24·112`, its high half counts `2688·2¹⁶ ≡ −24` times.

use super::{Factor, GAIN, SCALED, centered};
use crate::field::Q;

const BASE: i64 = 2688;
const HALF: i64 = 1 << 15;

// `S`, the low and the high half of `L`, and the constant.
const _: () = assert!(2 * HALF * (BASE / 2) + HALF * BASE + 24 * 1367 + Q as i64 / 2 <= SCALED);

/// The word with these halves.
const fn pair(low: i64, high: i64) -> i32 {
    (high << 16 | low & 0xffff) as i32
}

/// Bit 15.
pub const FLIP: u32 = HALF as u32;
/// Multiplies halves by 2688.
pub const TIMES_BASE: u32 = pair(BASE, -24).cast_unsigned();
/// Multiplies halves by 112, as `112·2¹⁶ ≡ −1`. The result is within `113·2¹⁵`, which is below q.
pub const TIMES_GAIN: u32 = pair(GAIN as i64, -1).cast_unsigned();

/// The small parts, the large parts, and the constant.
pub fn factor(w: u32) -> Factor {
    let w = i64::from(w);
    let [low, high] = [w, w << 16].map(|multiplier| {
        let large = (centered(multiplier) + BASE / 2).div_euclid(BASE);
        (centered(multiplier) - BASE * large, large)
    });
    [pair(low.0, high.0), pair(low.1, high.1), centered(HALF * (w + BASE)) as i32]
}

/// The methods of [`Simd`](super::Simd) that use this, from a `dot` and an `xor`.
macro_rules! scaling_by_halves {
    ($dot:ident, $xor:ident) => {
        fn factor(w: u32) -> super::Factor {
            halves::factor(w)
        }

        #[inline(always)]
        fn scale(x: Self::Words, &[small, large, constant]: &[Self::Words; 3]) -> Self::Words {
            let flip = Self::splat(halves::FLIP);
            let x = $xor(x, flip);
            let large = $dot($xor($dot(x, large), flip), Self::splat(halves::TIMES_BASE));
            Self::add(Self::add($dot(x, small), constant), large)
        }

        #[inline(always)]
        fn shrink(x: Self::Words) -> Self::Words {
            let flip = Self::splat(halves::FLIP);
            $dot($xor(Self::add(x, flip), flip), Self::splat(halves::TIMES_GAIN))
        }
    };
}
pub(super) use scaling_by_halves;
