//! Exact ranges: the bound on `z`, `Decompose`, and every other bound of the statement.
//!
//! A gadget is some base-4 digits under a top digit, which takes one of a few chosen values and is
//! added as it is. The values overlap where they must, so that a range can end anywhere.
//!
//! | gadget | digits reach | top digit                | range                                   |
//! |--------|--------------|--------------------------|-----------------------------------------|
//! | `z`    | 65535        | 0, 65536, 131072, 196447 | `0..=261982`: `z + 130991`              |
//! | `high` | 15           | 0, 16, 32, 40            | `0..=55`                                |
//! | `low`  | 65535        | −1, 0, 65536             | `0..2¹⁷`, or `−1..65535` under high = 0 |
//!
//! **Sound, for `z`:** the range is exactly `|z| < γ1 − β`.
//!
//! **Sound, for `w`:** the row's value of `w` is defined as `2¹⁷·high + low − 65535`. As `low` runs
//! over `0..2¹⁷` and `high` over `0..=55`, `w + 65535` takes each value in `0..q − 1` once, and
//! `high` is that of `Decompose`. The one value left is −1, where `Decompose` wraps to a high part of 0.
//! The top digit −1 is allowed only there, and the other values that it reaches have that high part too.
//!
//! **Sound, for a pair:** two `z` gadgets that add up to `B ≤ 261982` cannot wrap round q, so the
//! first lies in `0..=B`. Rows with no coefficient use this for the counter, the bounded attributes
//! and the sampler's quotients.

use p3_field::PrimeCharacteristicRing;

use super::columns::Row;
use super::layout::{N, coefficient_row};
use super::ring::Vector;
use super::term::{Linear, Term};
use super::{Family, Sink, Window};
use crate::field::{F, Q};

/// The largest number in a `z` gadget, and so the largest that an attribute can be.
pub const MAX_NUMBER: u32 = 261_982;
/// What is added to `z` to make it a number from 0.
pub const Z_OFFSET: F = F::new(MAX_NUMBER / 2);
/// What is added to `w` before it is split.
pub const W_OFFSET: F = F::new((1 << 16) - 1);
/// The bits of a low part.
pub const LOW_BITS: u32 = 17;

/// The values of the top digit of `z`, ascending.
pub const Z_TOPS: [i32; 4] = [0, 1 << 16, 2 << 16, MAX_NUMBER as i32 - 0xffff];
/// The values of the top digit of a low part, ascending.
pub const LOW_TOPS: [i32; 3] = [-1, 0, 1 << 16];
/// The values of the top digit of a high part, ascending.
pub const HIGH_TOPS: [i32; 4] = [0, 16, 32, 40];

/// The columns: one gadget of each kind for each of four polynomials. The top digit comes last.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Digits<T> {
    /// A coefficient of `z`, or two pairs.
    pub z: [[T; 9]; 4],
    /// The low part of a coefficient of `w`. A step of the sampler borrows the first for its age.
    pub low: [[T; 9]; 4],
    /// The high part.
    pub high: [[T; 3]; 4],
}

/// The public columns of a pair of `z` gadgets.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pair<T> {
    /// Whether the row uses the pair.
    pub on: T,
    /// What it adds up to, or else zero.
    pub bound: T,
}

impl Pair<F> {
    /// A pair whose first number lies in `0..=bound`.
    pub fn up_to(bound: u32) -> Self {
        assert!(bound <= MAX_NUMBER);
        Self { on: F::ONE, bound: F::new(bound) }
    }
}

/// The number in a gadget.
#[inline(always)]
pub fn number<T: Linear, const LEN: usize>(digits: &[T; LEN]) -> T {
    let weights = const {
        let (mut weights, mut i) = ([F::ONE; LEN], 0);
        while i < LEN - 1 {
            weights[i] = F::new(1 << (2 * i));
            i += 1;
        }
        weights
    };
    T::combine(digits, &weights)
}

impl<T: Linear> Digits<T> {
    /// The row's coefficient of polynomial `i` of `z`.
    pub fn z_coefficient(&self, i: usize) -> T {
        number(&self.z[i]) - T::constant(Z_OFFSET)
    }

    /// The row's coefficient of polynomial `i` of `w`.
    pub fn w_coefficient(&self, i: usize) -> T {
        let high = T::combine(&[number(&self.high[i])], &[F::new(1 << LOW_BITS)]);
        high + number(&self.low[i]) - T::constant(W_OFFSET)
    }
}

/// Constrains the digits of four gadgets of one kind.
#[inline(always)]
fn constrain_digits<T: Term, const LEN: usize, const TOPS: usize>(
    gadgets: &[[T; LEN]; 4],
    tops: [i32; TOPS],
    [digit_family, top_family]: [Family; 2],
    sink: &mut impl Sink<T>,
) {
    for digits in gadgets {
        for &x in &digits[..LEN - 1] {
            // (x − 1)(x − 2) is x(x − 3) + 2.
            let outer = x * (x - T::constant(F::new(3)));
            sink.zero(digit_family, outer * (outer + T::constant(F::TWO)));
        }
        let top = digits[LEN - 1];
        let mut product = top - T::constant(F::signed(tops[0]));
        for i in 1..TOPS {
            product = product * (top - T::constant(F::signed(tops[i])));
        }
        sink.zero(top_family, product);
    }
}

/// The constraints. They hold on every row, so unused gadgets hold zero.
#[inline(always)]
pub fn constrain<T: Term>(window: &Window<T>, sink: &mut impl Sink<T>) {
    let (Window { public, z, high, .. }, digits) = (window, &window.row.ranges);
    constrain_digits(&digits.z, Z_TOPS, [Family::ZDigit, Family::ZTop], sink);
    constrain_digits(&digits.low, LOW_TOPS, [Family::LowDigit, Family::LowTop], sink);
    constrain_digits(&digits.high, HIGH_TOPS, [Family::HighDigit, Family::HighTop], sink);
    for i in 0..4 {
        let [.., top] = digits.low[i];
        let is_minus_one = top * (top - T::constant(F::signed(LOW_TOPS[2])));
        sink.zero(Family::Wrap, is_minus_one * high[i]);
    }
    for i in 0..2 {
        let Pair { on, bound } = public.pairs[i];
        sink.zero(Family::Pair, on * (z[2 * i] + z[2 * i + 1]) - bound);
    }
}

/// All ones if `a < b`, and otherwise zero.
#[inline(always)]
pub fn mask_below(a: i32, b: i32) -> i32 {
    // The barrier keeps the compiler from turning the mask into a branch.
    core::hint::black_box((a - b) >> 31)
}

/// The digits of `value`, under the largest top digit that fits.
///
/// If `value` is too large, the first digit takes the excess: the sum stays true and the range fails.
#[inline(never)]
pub fn split<const LEN: usize>(value: i32, tops: &[i32]) -> [F; LEN] {
    let rise = |pair: &[i32]| (pair[1] - pair[0]) & !mask_below(value, pair[1]);
    let top = tops[0] + tops.windows(2).map(rise).sum::<i32>();
    let rest = value - top;
    let mut digits = core::array::from_fn(|i| F::signed(rest >> (2 * i) & 3));
    digits[0] += F::signed(rest & (-1 << (2 * (LEN - 1))));
    digits[LEN - 1] = F::signed(top);
    digits
}

impl Digits<F> {
    fn set_z(&mut self, i: usize, number: F) {
        self.z[i] = split(number.value().cast_signed(), &Z_TOPS);
    }

    /// Fills pair `i` with `value`, and what it lacks to `bound`.
    pub fn set_pair(&mut self, i: usize, value: F, bound: F) {
        self.set_z(2 * i, value);
        self.set_z(2 * i + 1, bound - value);
    }
}

/// Fills the rows that hold a coefficient.
pub fn fill_coefficients(rows: &mut [Row<F>], z: &Vector, w: &Vector) {
    for n in 0..N {
        let digits = &mut rows[coefficient_row(n)].ranges;
        for i in 0..4 {
            digits.set_z(i, z[n][i] + Z_OFFSET);
            let shifted = (w[n][i] + W_OFFSET).value().cast_signed();
            let wraps = !mask_below(shifted, Q.cast_signed() - 1);
            digits.high[i] = split(shifted >> LOW_BITS & !wraps, &HIGH_TOPS);
            digits.low[i] = split(shifted & ((1 << LOW_BITS) - 1) | wraps, &LOW_TOPS);
        }
    }
}
