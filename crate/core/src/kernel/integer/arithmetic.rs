//! Arithmetic modulo q from dot products of 16-bit limbs.
//!
//! All of it rests on q = 112·2¹⁶ + 1, that is, on `112·2¹⁶ ≡ −1`. Multiplying by 112 therefore
//! brings a number's high half down to the low end. The factor of 112 is never taken out again:
//! the numerators and the denominator of a state all collect the same factors, which cancel.
//!
//! # Reducing
//! Write a 32-bit `s` as `low + 2¹⁶·high`, with both halves signed. Then
//!
//! ```text
//! 112·s ≡ 112·low − high = dot((low, high), (112, −1))
//! ```
//!
//! and that is at most [`REDUCED`] = 113·2¹⁵ in magnitude, a little over q/2.
//!
//! `dot` reads the low 16 bits of `s` as signed. When their top bit is set, that takes 2¹⁶ away, so
//! the high half must be one larger. Adding 2¹⁵ makes this carry, and flipping bit 15 afterwards
//! restores the low half.
//!
//! # Multiplying
//! Split reduced values at the first byte: `a = a0 + 256·a1`, with `a0` in `0..256`, and `b` alike.
//!
//! ```text
//! a·b     = a0·b0 + 256·middle + 2¹⁶·a1·b1       where middle = a0·b1 + a1·b0
//! 112·a·b ≡ (112·a0·b0 − a1·b1) + 112·256·middle
//! ```
//!
//! The last term is too large as it stands. But `middle` has only 24 bits, so it splits in the
//! same way, and `112·256·(m0 + 256·m1) ≡ 28672·m0 − m1`. That makes three dot products, whose sum
//! is at most [`PRODUCT`]. Reducing it takes a fourth.

use core::ops::{Add, Sub};

use crate::params::Q;
use crate::simd::quad::{Ints, Pairs, Quads, ZERO_BYTE, pair};

/// The factor that each reduction brings in.
pub const FACTOR: i64 = 112;
const _: () = assert!((FACTOR << 16) + 1 == Q as i64);

/// The largest magnitude of a reduced value. It is below q, so only 0 stands for zero.
pub const REDUCED: i64 = (FACTOR + 1) << 15;
/// The largest magnitude that can be reduced: adding the carry must not overflow.
pub const REDUCIBLE: i64 = i32::MAX as i64 - CARRY;
const CARRY: i64 = 1 << 15;

/// The largest magnitudes of `a1` and of `middle`.
const UPPER_BYTES: i64 = REDUCED >> 8;
const MIDDLE: i64 = 2 * 255 * UPPER_BYTES;
const _: () = assert!(REDUCED < Q as i64 && MIDDLE < 1 << 23);
/// The largest magnitude of a product before it is reduced.
pub const PRODUCT: i64 =
    FACTOR * 255 * 255 + UPPER_BYTES * UPPER_BYTES + FACTOR * 256 * 255 + (MIDDLE >> 8) + 1;
const _: () = assert!(PRODUCT <= REDUCIBLE);

/// The MDS layer splits its inputs at this bit instead, so that both limbs have room to grow.
pub const LIMB_BITS: u32 = 11;
/// Shifted left by this, a value has its upper MDS limb in its high half.
pub const ALIGN: u32 = 16 - LIMB_BITS;

/// A [`Sum`] stands for `low + RADIX·high`. It is a multiple of 112, which makes `high` easy to fold.
pub const RADIX: i64 = 16 * FACTOR;
/// The most that folding `high` in, and its correction, add to `low`.
pub const FOLDED: i64 = (2 * RADIX + 16) << 15;

/// In debug builds, panics unless every lane is at most `bound` in magnitude.
#[inline(always)]
pub fn debug_assert_bound(x: Ints, bound: i64) {
    #[inline(never)]
    fn check(x: i32, bound: i64) {
        assert!(i64::from(x).abs() <= bound, "{x} breaks the bound {bound}");
    }
    if cfg!(debug_assertions) {
        (0..super::LANES).for_each(|lane| check(x.lane(lane), bound));
    }
}

/// A value of 24 bits as `(a0, a1)`: its first byte, and the two above it.
#[derive(Clone, Copy)]
pub struct Bytes(pub Pairs);

impl Bytes {
    #[inline(always)]
    pub fn of(value: Ints) -> Self {
        Self::of_lanes(value, |lane| lane)
    }

    /// Each lane splits the value in lane `source(lane)`. Moving it there costs nothing more.
    #[inline(always)]
    fn of_lanes(value: Ints, source: impl Fn(usize) -> usize) -> Self {
        debug_assert_bound(value, (1 << 23) - 1);
        Self(value.pick_bytes(source, [0, ZERO_BYTE, 1, 2]))
    }
}

/// The second operand of a multiplication, in the two forms that it needs. Making them takes two
/// steps, so the tree prepares the operand that is used more often.
#[derive(Clone, Copy)]
pub struct Prepared {
    /// `(112·b0, −b1)`.
    scaled: Pairs,
    /// `(b1, b0)`.
    swapped: Pairs,
}

/// A sum of products, too large for one lane: it stands for `low + RADIX·high`.
#[derive(Clone, Copy)]
pub struct Sum {
    pub low: Ints,
    pub high: Ints,
}

impl Sum {
    /// `high` or `low`.
    #[inline(always)]
    pub fn part<const HIGH: bool>(&mut self) -> &mut Ints {
        if HIGH { &mut self.high } else { &mut self.low }
    }
}

impl Sub for Sum {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { low: self.low - other.low, high: self.high - other.high }
    }
}

impl Add for Sum {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { low: self.low + other.low, high: self.high + other.high }
    }
}

/// The denominator `d`, ready to turn a plain value `c` into a numerator.
///
/// Split `c = c0 + 4096·c1` and `d = d0 + 256·d1`. As `RADIX` = 7·256 and 7·4096·256 ≡ −1,
///
/// ```text
/// 7·c·d ≡ (7·d0·c0 − d1·c1) + RADIX·(d1·c0 + 16·d0·c1)
/// ```
///
/// So a dot product for each part of a [`Sum`] gives `7·c·d`. To match, the MDS matrix is stored
/// times 7, and the true denominator of the sums is `7·d`.
#[derive(Clone, Copy)]
pub struct Denominator {
    /// `(7·d0, −d1)`.
    low: Pairs,
    /// `(d1, 16·d0)`.
    high: Pairs,
}

impl Denominator {
    /// The factor in [`times`](Self::times).
    pub const FACTOR: i64 = 7;
    /// The largest magnitude of either part of that product.
    pub const BOUND: i64 = UPPER_BYTES * 4095 + 16 * 255 * (Q as i64 >> 12);

    /// Each lane takes the reduced value in lane `source(lane)`.
    #[inline(always)]
    pub fn new(f: &Field, d: Ints, source: impl Fn(usize) -> usize + Copy) -> Self {
        Self {
            low: Bytes::of_lanes(d, source).0 * f.denominator[0],
            high: d.pick_bytes(source, [1, 2, 0, ZERO_BYTE]) * f.denominator[1],
        }
    }

    /// `(c0, c1)` for a `c` of magnitude below q.
    #[inline(always)]
    pub const fn split(c: i32) -> u32 {
        (c & 4095) as u32 | ((c >> 12) as u32) << 16
    }

    /// [`split`](Self::split) in each lane.
    #[inline(always)]
    pub fn split_lanes(c: Ints) -> Pairs {
        (c << 4).halves_shifting_low(4)
    }

    /// `7·c·d`, for a `c` from [`split`](Self::split).
    #[inline(always)]
    pub fn times(&self, c: Pairs) -> Sum {
        Sum { low: c.dot(self.low), high: c.dot(self.high) }
    }
}

/// The constants of this arithmetic.
///
/// They are kept in memory beside the state, because V8 builds a vector constant from up to five
/// instructions each time that a function starts.
#[derive(Clone, Copy)]
pub struct Field {
    /// `(112, −1)`.
    reduce: Pairs,
    /// The same, shifted left by [`ALIGN`].
    reduce_aligned: Pairs,
    /// `(112·256, −1)`.
    middle: Pairs,
    /// `(RADIX, −16)`, since `RADIX·2¹⁶ ≡ −16`.
    fold: Pairs,
    /// `(7, −1)` and `(1, 16)`, for [`Denominator`].
    denominator: [Pairs; 2],
    carry: Ints,
    /// The carry, and what [`Field::fold`] leaves out.
    carry_after_fold: Ints,
    pub one: Ints,
}

impl Field {
    #[inline(always)]
    pub fn new(q: Quads) -> Self {
        Self {
            reduce: q.pairs::<1>(&[pair(FACTOR, -1)]),
            reduce_aligned: q.pairs::<1>(&[pair(FACTOR << ALIGN, -1 << ALIGN)]),
            middle: q.pairs::<1>(&[pair(FACTOR * 256, -1)]),
            fold: q.pairs::<1>(&[pair(RADIX, -16)]),
            denominator: [
                q.pairs::<1>(&[pair(Denominator::FACTOR, -1)]),
                q.pairs::<1>(&[pair(1, 16)]),
            ],
            carry: q.ints(|_| CARRY as i32),
            carry_after_fold: q.ints(|_| (CARRY + RADIX * CARRY) as i32),
            one: q.ints(|_| 1),
        }
    }

    /// The signed halves of `s`, given `s + 2¹⁵`.
    #[inline(always)]
    fn signed_halves(&self, with_carry: Ints) -> Pairs {
        (with_carry ^ self.carry).halves()
    }

    /// `112·s`, reduced and then shifted left by [`ALIGN`].
    #[inline(always)]
    pub fn reduce_aligned(&self, s: Ints) -> Ints {
        debug_assert_bound(s, REDUCIBLE);
        self.signed_halves(s + self.carry).dot(self.reduce_aligned)
    }

    /// The first step in reducing a [`Sum`]: `RADIX·high`, made small enough to add to `low`.
    #[inline(always)]
    pub fn fold(&self, high: Ints) -> Ints {
        // With no carry added, these are the halves of `high − 2¹⁵`. The next step makes up for it.
        self.signed_halves(high).dot(self.fold)
    }

    /// The second step: 112 times the sum, reduced.
    #[inline(always)]
    pub fn reduce_folded(&self, low: Ints, folded: Ints) -> Ints {
        debug_assert_bound(low, REDUCIBLE - FOLDED);
        self.signed_halves(low + self.carry_after_fold + folded).dot(self.reduce)
    }

    /// Prepares a value that is split already.
    #[inline(always)]
    pub fn prepare(&self, Bytes(b): Bytes) -> Prepared {
        let swapped = b.bits().pick_bytes(|lane| lane, [2, 3, 0, 1]);
        Prepared { scaled: b * self.reduce, swapped }
    }

    /// Prepares, in each lane `i`, the reduced value in lane `i ^ pattern`. The result is ready one
    /// step sooner than if the value were split first.
    #[inline(always)]
    pub fn prepare_from(&self, b: Ints, pattern: usize) -> Prepared {
        Prepared {
            scaled: Bytes::of_lanes(b, |lane| lane ^ pattern).0 * self.reduce,
            swapped: b.pick_bytes(|lane| lane ^ pattern, [1, 2, 0, ZERO_BYTE]),
        }
    }

    /// The signed halves of a number that is `112·a·b` modulo q.
    #[inline(always)]
    fn product(&self, Bytes(a): Bytes, b: &Prepared) -> Pairs {
        let middle = Bytes::of(a.dot(b.swapped));
        let with_carry = (a.dot(b.scaled) + self.carry) + middle.0.dot(self.middle);
        debug_assert_bound(with_carry - self.carry, PRODUCT);
        self.signed_halves(with_carry)
    }

    /// `112²·a·b`, reduced.
    #[inline(always)]
    pub fn multiply(&self, a: Bytes, b: &Prepared) -> Ints {
        self.product(a, b).dot(self.reduce)
    }

    /// The same, shifted left by [`ALIGN`], as the MDS layer takes it.
    #[inline(always)]
    pub fn multiply_aligned(&self, a: Bytes, b: &Prepared) -> Ints {
        self.product(a, b).dot(self.reduce_aligned)
    }
}
