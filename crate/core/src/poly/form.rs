//! The forms that a [`Vector`](super::Vector) can be in. They exist only as types.

use core::ops::RangeInclusive;

use crate::params::{GAMMA2, Q};

/// A way to write polynomials as integers.
pub trait Form: Copy {
    /// The integers that it uses.
    const RANGE: RangeInclusive<i32>;
}

/// A form whose values are coefficients, and smaller than q in magnitude.
pub trait Reduced: Form {}

/// Coefficients in `0..q`, as they are encoded, rounded and hashed: `t` and `w`.
#[derive(Clone, Copy)]
pub enum Canonical {}

/// Signed coefficients, nearest to zero, as a norm measures them: `s1`, `s2`, `y` and `z`.
#[derive(Clone, Copy)]
pub enum Centered {}

/// Coefficients that are right only modulo q: `c·t`.
#[derive(Clone, Copy)]
pub enum Unreduced {}

/// The high parts that `Decompose` gives, in `0..56`: `w1`.
#[derive(Clone, Copy)]
pub enum HighBits {}

/// Not coefficients, but the polynomials' values at the roots of `X²⁵⁶ + 1`, in `0..q`: `Â`.
#[derive(Clone, Copy)]
pub enum Ntt {}

impl Form for Canonical {
    const RANGE: RangeInclusive<i32> = 0..=Q - 1;
}

impl Form for Centered {
    const RANGE: RangeInclusive<i32> = -(Q >> 1)..=Q >> 1;
}

impl Form for Unreduced {
    const RANGE: RangeInclusive<i32> = i32::MIN..=i32::MAX;
}

impl Form for HighBits {
    const RANGE: RangeInclusive<i32> = 0..=((Q - 1) >> (2 * GAMMA2).ilog2()) - 1;
}

impl Form for Ntt {
    const RANGE: RangeInclusive<i32> = 0..=Q - 1;
}

impl Reduced for Canonical {}

impl Reduced for Centered {}
