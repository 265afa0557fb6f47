//! Linear combinations of wires. They hold no values, so they are public, and need no wiping.

use core::ops::{Add, Mul, Sub};

use smallvec::SmallVec;

use crate::field::F;

/// The three runs of wires in a lane. The last two grow as gadgets draw from them.
#[derive(Clone, Copy, Debug)]
pub enum Pool {
    /// The wires that every statement has.
    Fixed,
    /// The bits.
    Bits,
    /// The pairs, with three wires each.
    Pairs,
}

/// One wire of one lane.
#[derive(Clone, Copy, Debug)]
pub struct Wire {
    /// Its pool.
    pub pool: Pool,
    /// Its index within the pool.
    pub row: u16,
    /// Its lane.
    pub lane: u8,
}

/// A constant, plus some wires times their factors. Most have few wires, and need no allocation.
#[derive(Clone, Debug, Default)]
pub struct Term {
    /// The wires, with their factors. One may stand here twice.
    pub wires: SmallVec<[(Wire, F); 2]>,
    /// The constant.
    pub constant: F,
}

impl Term {
    /// `self += factor·other`.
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

    fn add(mut self, other: &Self) -> Self {
        self.add_multiple(F::ONE, other);
        self
    }
}

impl Sub<&Self> for Term {
    type Output = Self;

    fn sub(mut self, other: &Self) -> Self {
        self.add_multiple(-F::ONE, other);
        self
    }
}

impl Mul<i32> for &Term {
    type Output = Term;

    fn mul(self, factor: i32) -> Term {
        Term::combine([(self, F::signed(factor))])
    }
}
