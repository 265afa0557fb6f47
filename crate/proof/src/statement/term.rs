//! Linear combinations of wires. They hold no values, so they are public, and need no wiping.

use core::ops::{Add, Mul, Sub};

use smallvec::SmallVec;

use crate::field::F;

/// One wire of one lane, by its index in the circuit's list of them all.
#[derive(Clone, Copy, Debug)]
pub struct Wire(pub(super) usize);

/// A constant, plus some wires times their factors. Most have few wires, and need no allocation.
#[derive(Debug, Default)]
pub struct Term {
    /// The wires, with their factors. One may stand here twice.
    pub wires: SmallVec<[(Wire, F); 2]>,
    /// The constant.
    pub constant: F,
}

impl Term {
    /// `self += factor·other`.
    #[inline]
    pub fn add_multiple(&mut self, factor: F, other: &Self) {
        for &(wire, own) in &other.wires {
            self.wires.push((wire, own * factor));
        }
        self.constant = self.constant + other.constant * factor;
    }

    /// `Σ factor·term`.
    pub fn combine<'a>(parts: impl IntoIterator<Item = (&'a Self, F)>) -> Self {
        let (parts, mut sum) = (parts.into_iter(), Self::default());
        sum.wires.reserve(parts.size_hint().0);
        parts.for_each(|(term, factor)| sum.add_multiple(factor, term));
        sum
    }

    /// `Σ term`.
    pub fn sum<'a>(terms: impl IntoIterator<Item = &'a Self>) -> Self {
        Self::combine(terms.into_iter().map(|term| (term, F::ONE)))
    }
}

impl Clone for Term {
    #[inline(always)]
    fn clone(&self) -> Self {
        // The derived method would copy the wires one at a time.
        Self { wires: SmallVec::from_slice(&self.wires), constant: self.constant }
    }
}

impl From<Wire> for Term {
    fn from(wire: Wire) -> Self {
        Self { wires: SmallVec::from_buf_and_len([(wire, F::ONE); 2], 1), constant: F::ZERO }
    }
}

impl From<F> for Term {
    fn from(constant: F) -> Self {
        Self { wires: SmallVec::new(), constant }
    }
}

impl From<i32> for Term {
    fn from(constant: i32) -> Self {
        F::signed(constant).into()
    }
}

impl Add<&Self> for Term {
    type Output = Self;

    #[inline(always)]
    fn add(mut self, other: &Self) -> Self {
        other.wires.iter().for_each(|&part| self.wires.push(part));
        self.constant = self.constant + other.constant;
        self
    }
}

impl Sub<&Self> for Term {
    type Output = Self;

    #[inline(always)]
    fn sub(mut self, other: &Self) -> Self {
        other.wires.iter().for_each(|&(wire, factor)| self.wires.push((wire, -factor)));
        self.constant = self.constant - other.constant;
        self
    }
}

impl Mul<i32> for &Term {
    type Output = Term;

    fn mul(self, factor: i32) -> Term {
        Term::combine([(self, F::signed(factor))])
    }
}
