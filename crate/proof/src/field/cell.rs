//! What the sumcheck does with elements, written once for Z_q and for its extension.
//!
//! Each operation reduces once, at its end. Sizes before that are counted in products of two reduced
//! values, of which [`MAX_PRODUCTS`] fit. Unreduced values come from [`Cell::extrapolate`].

use core::ops::{Add, Mul, Sub};

use super::base::{Base, F, MAX_PRODUCTS};
use super::extension::{
    DEGREE, Ext, PRODUCT_SIZE, Wide, coordinates, multiply_add, nothing, shift, square,
};
use super::simd::{Floats, MAX_SLOTS};

/// How many times as large as a reduced value the result of [`Cell::extrapolate`] may be.
const SLACK: usize = 5;

// The largest steps are `x·(x + c)`, and a weight times `x + X·y`, which is four times as large as `x`.
const _: () = assert!(SLACK * SLACK * PRODUCT_SIZE + SLACK <= MAX_PRODUCTS);
const _: () = assert!(4 * SLACK * PRODUCT_SIZE <= MAX_PRODUCTS);

/// What a cell holds: an element of Z_q in the table, and of the extension once lanes are folded.
pub trait Cell: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    /// The vector that holds each coordinate.
    type Slots: Floats;

    /// A constant.
    fn constant(x: F) -> Self;

    /// `self + x`. It is reduced only if `self` is.
    fn plus(self, x: F) -> Self;

    /// `self·(self + x)`, which costs no more than a square.
    fn times_plus(self, x: F) -> Self;

    /// The value at `at`, from −2 to 3, of the line through `low` at 0 and `high` at 1.
    ///
    /// It is not reduced. It may be an operand of `+`, `−` and `*`, or of a method here that takes
    /// `self`, but never a weight.
    fn extrapolate(low: &Self, high: &Self, at: Base<Self::Slots>) -> Self;

    /// The value of that line at a point of the extension.
    fn fold(low: &Self, high: &Self, at: &Ext<Self::Slots>) -> Ext<Self::Slots>;

    /// Adds `weight·self` to a sum.
    fn add_to(self, sum: &mut Sum<Self::Slots>, weight: &Ext<Self::Slots>);

    /// Adds `weight·(x + X·y)·self` to a sum.
    fn add_both_to(self, x: Self, y: Self, sum: &mut Sum<Self::Slots>, weight: &Ext<Self::Slots>);
}

/// A sum of any number of products. It reduces itself whenever the next would not fit.
#[derive(Clone, Copy)]
pub struct Sum<V> {
    wide: Wide<V>,
    products: usize,
}

impl<V: Floats> Sum<V> {
    /// The empty sum.
    #[inline(always)]
    pub fn zero() -> Self {
        Self { wide: [V::splat(0.0); DEGREE], products: 0 }
    }

    #[inline(always)]
    fn make_room(&mut self, products: usize) {
        if self.products + products > MAX_PRODUCTS {
            *self = Self { wide: self.total().wide(), products: 0 };
        }
        self.products += products;
    }

    /// The totals of some sums, one in each slot. `step` is the distance from each to the next.
    #[inline(always)]
    pub fn load_totals(sums: &[Sum<f64>], step: usize) -> Ext<V> {
        Ext::reduce(coordinates!(i => {
            let mut slots = [0.0; MAX_SLOTS];
            for slot in 0..V::SLOTS {
                slots[slot] = sums[slot * step].wide[i];
            }
            V::from_array(slots)
        }))
    }

    /// The sum so far.
    #[inline(always)]
    pub fn total(&self) -> Ext<V> {
        Ext::reduce(self.wide)
    }
}

impl<V: Floats> Cell for Base<V> {
    type Slots = V;

    #[inline(always)]
    fn constant(x: F) -> Self {
        Self::splat(x)
    }

    #[inline(always)]
    fn plus(self, x: F) -> Self {
        self + Self::splat(x)
    }

    #[inline(always)]
    fn times_plus(self, x: F) -> Self {
        Self::reduce(self.0.mul(self.0.add(V::splat(x.0))))
    }

    #[inline(always)]
    fn extrapolate(low: &Self, high: &Self, at: Self) -> Self {
        debug_assert!(at.0.to_array().iter().all(|at| (1.0 - at).abs() + at.abs() <= SLACK as f64));
        Self(high.0.sub(low.0).mul_add(at.0, low.0))
    }

    #[inline(always)]
    fn fold(low: &Self, high: &Self, at: &Ext<V>) -> Ext<V> {
        let step = high.0.sub(low.0);
        let mut wide = coordinates!(i => at.0[i].0.mul(step));
        wide[0] = wide[0].add(low.0);
        Ext::reduce(wide)
    }

    #[inline(always)]
    fn add_to(self, sum: &mut Sum<V>, weight: &Ext<V>) {
        sum.make_room(SLACK);
        sum.wide = coordinates!(i => weight.0[i].0.mul_add(self.0, sum.wide[i]));
    }

    #[inline(always)]
    fn add_both_to(self, x: Self, y: Self, sum: &mut Sum<V>, weight: &Ext<V>) {
        let (plain, shifted) = (weight.wide(), shift(&weight.wide()));
        let (x, y) = ((x * self).0, (y * self).0);
        sum.make_room(1 + 3);
        sum.wide = coordinates!(i => plain[i].mul_add(x, shifted[i].mul_add(y, sum.wide[i])));
    }
}

impl<V: Floats> Cell for Ext<V> {
    type Slots = V;

    #[inline(always)]
    fn constant(x: F) -> Self {
        Self::splat(&Ext::embed(x))
    }

    #[inline(always)]
    fn plus(mut self, x: F) -> Self {
        self.0[0] = self.0[0].plus(x);
        self
    }

    #[inline(always)]
    fn times_plus(self, x: F) -> Self {
        Self::reduce(square(&self.wide(), V::splat(x.0)))
    }

    #[inline(always)]
    fn extrapolate(low: &Self, high: &Self, at: Base<V>) -> Self {
        Self(coordinates!(i => Base::extrapolate(&low.0[i], &high.0[i], at)))
    }

    #[inline(always)]
    fn fold(low: &Self, high: &Self, at: &Self) -> Self {
        let step = coordinates!(i => high.0[i].0.sub(low.0[i].0));
        Self::reduce(multiply_add(&step, &at.wide(), &low.wide()))
    }

    #[inline(always)]
    fn add_to(self, sum: &mut Sum<V>, weight: &Self) {
        sum.make_room(SLACK * PRODUCT_SIZE);
        sum.wide = multiply_add(&self.wide(), &weight.wide(), &sum.wide);
    }

    #[inline(always)]
    fn add_both_to(self, x: Self, y: Self, sum: &mut Sum<V>, weight: &Self) {
        let shifted = shift(&y.wide());
        let both = coordinates!(i => x.0[i].0.add(shifted[i]));
        self.add_to(sum, &Self::reduce(multiply_add(&both, &weight.wide(), &nothing())));
    }
}
