//! What a constraint is made of.
//!
//! The prover evaluates the constraints on vectors, the verifier on the extension, and the tests on
//! plain elements and on degrees. These traits are all that they have to share. The vector code must
//! be inlined into one function, which is why the gadgets loop with `for`, and mark every helper.

use core::ops::{Add, Mul, Sub};

use p3_field::PrimeCharacteristicRing;

use crate::field::simd::{Lanes, Simd, Sum};
use crate::field::{DEGREE, E, F, MAX_TERMS};

/// A value that can be in a message. Plonky3's symbolic expressions are among these.
pub trait Linear: Clone + Add<Output = Self> + Sub<Output = Self> {
    /// A constant.
    fn constant(x: F) -> Self;
    /// `Σ weights[i]·terms[i]`.
    fn combine<const N: usize>(terms: &[Self; N], weights: &[F; N]) -> Self;
}

/// A value that can be in a constraint.
pub trait Term: Linear + Copy + Mul<Output = Self> {
    /// `Σ a[i]·b[i]`.
    #[inline(always)]
    fn dot<const N: usize>(a: &[Self; N], b: &[Self; N]) -> Self {
        (1..N).fold(a[0] * b[0], |sum, i| sum + a[i] * b[i])
    }

    /// 0.
    #[inline(always)]
    fn zero() -> Self {
        Self::constant(F::ZERO)
    }

    /// 1.
    #[inline(always)]
    fn one() -> Self {
        Self::constant(F::ONE)
    }
}

impl Linear for F {
    #[inline(always)]
    fn constant(x: F) -> Self {
        x
    }

    #[inline(always)]
    fn combine<const N: usize>(terms: &[Self; N], weights: &[F; N]) -> Self {
        F::dot_product(terms, weights)
    }
}

impl Term for F {}

impl Linear for E {
    fn constant(x: F) -> Self {
        x.into()
    }

    #[inline(never)]
    fn combine<const N: usize>(terms: &[Self; N], weights: &[F; N]) -> Self {
        let coefficient =
            |k: usize| F::dot_product(&terms.each_ref().map(|term| term.0[k]), weights);
        core::array::from_fn::<_, DEGREE, _>(coefficient).into()
    }
}

impl Term for E {}

impl<S: Simd> Linear for Lanes<S> {
    #[inline(always)]
    fn constant(x: F) -> Self {
        Self::splat(x)
    }

    #[inline(always)]
    fn combine<const N: usize>(terms: &[Self; N], weights: &[F; N]) -> Self {
        const { assert!(N <= MAX_TERMS) }
        let mut sum = Sum::new();
        for i in 0..N {
            sum.add(terms[i], Self::splat(weights[i]));
        }
        sum.reduce()
    }
}

impl<S: Simd> Term for Lanes<S> {
    #[inline(always)]
    fn dot<const N: usize>(a: &[Self; N], b: &[Self; N]) -> Self {
        const { assert!(N <= MAX_TERMS) }
        let mut sum = Sum::new();
        for i in 0..N {
            sum.add(a[i], b[i]);
        }
        sum.reduce()
    }
}
