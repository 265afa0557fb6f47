//! A vector of field elements, as Plonky3's generic code sees it.
//!
//! That code is compiled for the plainest processor of its architecture. So each operation that is
//! worth it picks its instruction set here, and the sums of products do so once for the whole sum.

use core::array;
use core::ops::{Add, Mul, Neg, Sub};

use p3_field::{Algebra, Field, PackedField, PackedValue, PrimeCharacteristicRing};

use super::simd::{Baseline, Lanes, Sum, WIDTH, dispatch};
use super::{DEGREE, F, MAX_TERMS, derived_operators, division, widening_operators};

/// [`WIDTH`] elements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Packed(pub [F; WIDTH]);

impl From<F> for Packed {
    #[inline(always)]
    fn from(x: F) -> Self {
        Lanes::<Baseline>::splat(x).into()
    }
}

impl Add for Packed {
    type Output = Self;

    #[inline(always)]
    fn add(self, rhs: Self) -> Self {
        (Lanes::<Baseline>::from(self) + rhs.into()).into()
    }
}

impl Sub for Packed {
    type Output = Self;

    #[inline(always)]
    fn sub(self, rhs: Self) -> Self {
        (Lanes::<Baseline>::from(self) - rhs.into()).into()
    }
}

impl Neg for Packed {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl Mul for Packed {
    type Output = Self;

    /// No hot loop comes through here, and Plonky3's cold ones would grow by 60 KB with it inlined.
    #[inline(never)]
    fn mul(self, rhs: Self) -> Self {
        dispatch!(S => (Lanes::<S>::from(self) * rhs.into()).into())
    }
}

widening_operators!(Packed, F => Packed);
widening_operators!(F, Packed => Packed);
derived_operators!(Packed, Packed);
derived_operators!(Packed, F);
division!(Packed, Packed, |x: &Packed| Packed(x.0.map(|x| x.inverse())));
division!(Packed, F, F::inverse);

impl PrimeCharacteristicRing for Packed {
    type PrimeSubfield = F;
    const ZERO: Self = Self([F::ZERO; WIDTH]);
    const ONE: Self = Self([F::ONE; WIDTH]);
    const TWO: Self = Self([F::TWO; WIDTH]);
    const NEG_ONE: Self = Self([F::NEG_ONE; WIDTH]);

    #[inline(always)]
    fn from_prime_subfield(x: F) -> Self {
        x.into()
    }
}

impl Algebra<F> for Packed {
    /// Folds all of a row's constraints into one.
    fn batched_linear_combination(values: &[Self], coefficients: &[F]) -> Self {
        dispatch!(S => {
            let mut total = Lanes::<S>::splat(F::ZERO);
            for (values, coefficients) in values.chunks(MAX_TERMS).zip(coefficients.chunks(MAX_TERMS)) {
                let mut sum = Sum::<S>::new();
                for (&value, &coefficient) in values.iter().zip(coefficients) {
                    sum.add(value.into(), Lanes::splat(coefficient));
                }
                total = total + sum.reduce();
            }
            total.into()
        })
    }
}

// SAFETY: `Packed` is a transparent array of `WIDTH` values, with their alignment.
unsafe impl PackedValue for Packed {
    type Value = F;
    const WIDTH: usize = WIDTH;

    #[inline(always)]
    fn from_fn<G: FnMut(usize) -> F>(lane: G) -> Self {
        Self(array::from_fn(lane))
    }

    #[inline(always)]
    fn from_slice(slice: &[F]) -> &Self {
        &Self::pack_slice(slice)[0]
    }

    #[inline(always)]
    fn from_slice_mut(slice: &mut [F]) -> &mut Self {
        &mut Self::pack_slice_mut(slice)[0]
    }

    #[inline(always)]
    fn as_slice(&self) -> &[F] {
        &self.0
    }

    #[inline(always)]
    fn as_slice_mut(&mut self) -> &mut [F] {
        &mut self.0
    }
}

// SAFETY: as above.
unsafe impl PackedField for Packed {
    type Scalar = F;

    /// Folds all of a committed row into one element of the extension.
    #[inline]
    fn coeffwise_dot_product<'a, I>(degree: usize, pairs: I) -> [Self; 8]
    where
        I: Iterator<Item = (&'a [Self], Self)>,
    {
        assert!(degree == DEGREE && pairs.size_hint().1.is_some_and(|len| len <= MAX_TERMS));
        dispatch!(S => {
            let mut sums = [Sum::<S>::new(); DEGREE];
            for (coefficients, value) in pairs {
                for (sum, &coefficient) in sums.iter_mut().zip(&coefficients[..DEGREE]) {
                    sum.add(coefficient.into(), value.into());
                }
            }
            let mut out = [Self::ZERO; 8];
            for (out, sum) in out.iter_mut().zip(sums) {
                *out = sum.reduce().into();
            }
            out
        })
    }
}
