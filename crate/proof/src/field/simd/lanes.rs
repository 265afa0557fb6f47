//! Field arithmetic on the vectors of one instruction set.

use core::ops::{Add, Mul, Sub};

use super::{Simd, WIDTH};
use crate::field::{F, Packed, Q};

/// A [`Packed`] in a register. It has the same size and alignment, so slices convert for free.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Lanes<S: Simd>(S::Words);

impl<S: Simd> Lanes<S> {
    const SAME_LAYOUT: () = assert!(
        size_of::<Self>() == size_of::<Packed>() && align_of::<Self>() == align_of::<Packed>()
    );

    /// `x` in every lane.
    #[inline(always)]
    pub fn splat(x: F) -> Self {
        Self(S::splat(x.0))
    }

    /// The sums of each two neighbouring lanes: those of `a`, and then those of `b`.
    #[inline(always)]
    pub fn add_neighbours(a: Self, b: Self) -> Self {
        Self(S::lift(S::sub(S::add_neighbours(a.0, b.0), S::splat(Q))))
    }

    /// The same values, for this instruction set.
    #[inline(always)]
    pub fn view(values: &[Packed]) -> &[Self] {
        let () = Self::SAME_LAYOUT;
        // SAFETY: the layouts are the same, and any words are a valid vector.
        unsafe { core::slice::from_raw_parts(values.as_ptr().cast(), values.len()) }
    }

    /// The words of some elements, for a kernel that lets them leave `0..q` while it works.
    #[inline(always)]
    pub fn load_words(from: &[F; WIDTH]) -> S::Words {
        let () = Self::SAME_LAYOUT;
        // SAFETY: as above.
        unsafe { from.as_ptr().cast::<S::Words>().read_unaligned() }
    }

    /// The reverse of [`Lanes::load_words`].
    #[inline(always)]
    pub fn store_words(words: S::Words, to: &mut [F; WIDTH]) {
        let () = Self::SAME_LAYOUT;
        // SAFETY: the sizes are the same, and an `F` may hold any word without harm to memory.
        unsafe { to.as_mut_ptr().cast::<S::Words>().write_unaligned(words) }
    }
}

impl<S: Simd> From<Packed> for Lanes<S> {
    #[inline(always)]
    fn from(values: Packed) -> Self {
        Self(Self::load_words(&values.0))
    }
}

impl<S: Simd> From<Lanes<S>> for Packed {
    #[inline(always)]
    fn from(lanes: Lanes<S>) -> Self {
        let mut values = Self([F(0); WIDTH]);
        Lanes::<S>::store_words(lanes.0, &mut values.0);
        values
    }
}

impl<S: Simd> Add for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, rhs: Self) -> Self {
        Self(S::lift(S::sub(S::add(self.0, rhs.0), S::splat(Q))))
    }
}

impl<S: Simd> Sub for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, rhs: Self) -> Self {
        Self(S::lift(S::sub(self.0, rhs.0)))
    }
}

impl<S: Simd> Mul for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, rhs: Self) -> Self {
        let mut sum = Sum::new();
        sum.add(self, rhs);
        sum.reduce()
    }
}

/// A sum of up to [`MAX_TERMS`](crate::field::MAX_TERMS) products, which is reduced once.
#[derive(Clone, Copy)]
pub struct Sum<S: Simd>(S::Wide);

impl<S: Simd> Sum<S> {
    /// The empty sum.
    #[inline(always)]
    #[expect(clippy::new_without_default)]
    pub fn new() -> Self {
        Self(S::no_products())
    }

    /// Adds `a·b`.
    #[inline(always)]
    pub fn add(&mut self, a: Lanes<S>, b: Lanes<S>) {
        self.0 = S::add_product(self.0, a.0, b.0);
    }

    /// The sum, as field elements.
    #[inline(always)]
    pub fn reduce(self) -> Lanes<S> {
        Lanes(S::lift(S::montgomery(self.0)))
    }
}
