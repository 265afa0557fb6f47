//! The extension `F[X] / (X⁷ − 3)`, of just over 2¹⁵⁹ elements.
//!
//! 3 generates the multiplicative group and 7 divides its order, so 3 is not a seventh power and
//! the binomial is irreducible. No binomial of degree 5 or 6 is, and degree 4 has too few bits.
//!
//! Plonky3's own binomial extension reduces after each of the 49 products of a packed
//! multiplication. This one reduces once for each coefficient.

use core::ops::{Add, Mul, Neg, Sub};
use core::{array, fmt};

use num_bigint::BigUint;
use p3_air::symbolic::{ExtLeaf, SymbolicExpressionExt};
use p3_field::{
    Algebra, AlgebraIdentity, BasedVectorSpace, ExtensionField, Field, Packable,
    PackedFieldExtension, Powers, PrimeCharacteristicRing, RawDataSerializable, TwoAdicField,
    field_to_array,
};
use serde::{Deserialize, Serialize};

use super::simd::{Lanes, Sum, WIDTH, dispatch};
use super::{F, Packed, Q, derived_operators, division, widening_operators};

/// Coefficients in an element.
pub const DEGREE: usize = 7;

/// The coefficients of 1, X, …, X⁶.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Extension<T>(pub [T; DEGREE]);

/// An element of the extension.
pub type E = Extension<F>;
/// One element in each lane.
pub type PackedE = Extension<Packed>;

// In a product, `a[i]` meets `b[k − i]` in coefficient `k`, and `3·b[k − i + 7]` where that wraps.
// So both multiplications list `3·b` before `b`, and read coefficient `k` from a window of the list.

impl E {
    #[inline(never)]
    fn times(&self, rhs: &Self) -> Self {
        let (a, b) = (self.0.map(|a| u64::from(a.0)), rhs.0.map(|b| u64::from(b.0)));
        let list = [b.map(|b| 3 * b), b];
        let list = list.as_flattened();
        let mut out = Self::ZERO;
        for k in 0..DEGREE {
            let mut sum = 0;
            for i in 0..DEGREE {
                sum += a[i] * list[DEGREE + k - i];
            }
            out.0[k] = F::reduce(sum);
        }
        out
    }

    #[inline(never)]
    fn scaled(&self, rhs: F) -> Self {
        Self(self.0.map(|x| x * rhs))
    }
}

impl PackedE {
    #[inline(never)]
    fn times(&self, rhs: &Self) -> Self {
        dispatch!(S => {
            let mut list = [Lanes::<S>::splat(F::ZERO); 2 * DEGREE];
            for i in 0..DEGREE {
                let b = Lanes::from(rhs.0[i]);
                (list[i], list[DEGREE + i]) = (b + b + b, b);
            }
            let mut out = Self::ZERO;
            for k in 0..DEGREE {
                let mut sum = Sum::new();
                for i in 0..DEGREE {
                    sum.add(self.0[i].into(), list[DEGREE + k - i]);
                }
                out.0[k] = sum.reduce().into();
            }
            out
        })
    }

    #[inline(never)]
    fn scaled(&self, rhs: Packed) -> Self {
        dispatch!(S => {
            let mut out = Self::ZERO;
            for i in 0..DEGREE {
                out.0[i] = (Lanes::<S>::from(self.0[i]) * rhs.into()).into();
            }
            out
        })
    }

    /// The sum of the lanes. Each round adds neighbours, which halves the number of vectors.
    #[inline(never)]
    fn total(&self) -> E {
        dispatch!(S => {
            let mut sums = [Lanes::<S>::splat(F::ZERO); DEGREE + 1];
            for i in 0..DEGREE {
                sums[i] = self.0[i].into();
            }
            for round in 1..WIDTH.ilog2() + 1 {
                for i in 0..sums.len() >> round {
                    sums[i] = Lanes::add_neighbours(sums[2 * i], sums[2 * i + 1]);
                }
            }
            let sums = [Packed::from(sums[0]).0, Packed::from(sums[1]).0];
            Extension(*sums.as_flattened().first_chunk().unwrap())
        })
    }
}

/// What is the same for single and for packed coefficients. The products are not inlined:
/// Plonky3 has hundreds of them, and a browser would have to download each.
macro_rules! vector_space {
    ($base:ty) => {
        impl From<$base> for Extension<$base> {
            #[inline(always)]
            fn from(x: $base) -> Self {
                Self(field_to_array(x))
            }
        }

        impl Mul for Extension<$base> {
            type Output = Self;

            #[inline(always)]
            fn mul(self, rhs: Self) -> Self {
                self.times(&rhs)
            }
        }

        impl Mul<$base> for Extension<$base> {
            type Output = Self;

            #[inline(always)]
            fn mul(self, rhs: $base) -> Self {
                self.scaled(rhs)
            }
        }

        vector_space!(@ $base, Add add, Sub sub);
        derived_operators!(Extension<$base>, Extension<$base>);
        derived_operators!(Extension<$base>, $base);

        impl Neg for Extension<$base> {
            type Output = Self;

            #[inline]
            fn neg(self) -> Self {
                Self::ZERO - self
            }
        }

        impl PrimeCharacteristicRing for Extension<$base> {
            type PrimeSubfield = F;
            const ZERO: Self = Self([<$base>::ZERO; DEGREE]);
            const ONE: Self = Self(field_to_array(<$base>::ONE));
            const TWO: Self = Self(field_to_array(<$base>::TWO));
            const NEG_ONE: Self = Self(field_to_array(<$base>::NEG_ONE));

            #[inline]
            fn from_prime_subfield(x: F) -> Self {
                <$base>::from(x).into()
            }

            #[inline]
            fn halve(&self) -> Self {
                *self * <$base>::from(F::ONE.halve())
            }
        }

        impl Algebra<$base> for Extension<$base> {}

        impl BasedVectorSpace<$base> for Extension<$base> {
            const DIMENSION: usize = DEGREE;

            #[inline(always)]
            fn as_basis_coefficients_slice(&self) -> &[$base] {
                &self.0
            }

            #[inline(always)]
            fn from_basis_coefficients_fn<G: FnMut(usize) -> $base>(coefficient: G) -> Self {
                Self(array::from_fn(coefficient))
            }

            #[inline]
            fn from_basis_coefficients_iter<I>(mut items: I) -> Option<Self>
            where
                I: ExactSizeIterator<Item = $base>,
            {
                (items.len() == DEGREE).then(|| Self(array::from_fn(|_| items.next().unwrap())))
            }

            fn flatten_to_base(elements: Vec<Self>) -> Vec<$base> {
                elements.into_iter().map(|x| x.0).collect::<Vec<_>>().into_flattened()
            }
        }
    };
    (@ $base:ty, $($operator:ident $method:ident),*) => {$(
        impl $operator for Extension<$base> {
            type Output = Self;

            #[inline]
            fn $method(self, rhs: Self) -> Self {
                Self(array::from_fn(|i| self.0[i].$method(rhs.0[i])))
            }
        }

        impl $operator<$base> for Extension<$base> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, rhs: $base) -> Self {
                self.0[0] = self.0[0].$method(rhs);
                self
            }
        }
    )*};
}

vector_space!(F);
vector_space!(Packed);
division!(E, E, E::inverse);

impl E {
    /// `self` to the power q. That fixes `F`, and takes X to `ω·X`, for `ω = 3^((q − 1)/7)`.
    fn frobenius(self) -> Self {
        let mut powers = const { F::GENERATOR.power((Q - 1) / DEGREE as u32) }.powers();
        Self(self.0.map(|x| x * powers.next().unwrap()))
    }
}

impl Field for E {
    type Packing = Self;
    /// X + 1. Nothing here reads it, and it is not known to generate the whole group.
    const GENERATOR: Self = Self([F::ONE, F::ONE, F::ZERO, F::ZERO, F::ZERO, F::ZERO, F::ZERO]);

    /// The product of an element's seven conjugates lies in `F`, where it is cheap to invert.
    fn try_inverse(&self) -> Option<Self> {
        let mut conjugates = self.frobenius();
        for _ in 2..DEGREE {
            conjugates = (conjugates * *self).frobenius();
        }
        Some(conjugates * (conjugates * *self).0[0].try_inverse()?)
    }

    fn order() -> BigUint {
        (0..DEGREE).fold(BigUint::from(1u32), |order, _| order * Q)
    }
}

impl ExtensionField<F> for E {
    type ExtensionPacking = PackedE;

    fn is_in_basefield(&self) -> bool {
        self.0[1..].iter().all(F::is_zero)
    }

    fn as_base(&self) -> Option<F> {
        ExtensionField::<F>::is_in_basefield(self).then_some(self.0[0])
    }
}

impl TwoAdicField for E {
    // `(q⁷ − 1)/(q − 1)` is odd, so the extension has no further roots of unity of this kind.
    const TWO_ADICITY: usize = F::TWO_ADICITY;

    fn two_adic_generator(bits: usize) -> Self {
        F::two_adic_generator(bits).into()
    }
}

impl AlgebraIdentity<F> for E {
    fn algebra_id() -> Vec<u8> {
        b"power basis of X^7 - 3".to_vec()
    }
}

impl RawDataSerializable for E {
    const NUM_BYTES: usize = DEGREE * F::NUM_BYTES;

    fn into_bytes(self) -> impl IntoIterator<Item = u8> {
        F::into_byte_stream(self.0)
    }
}

impl Packable for E {}

impl fmt::Display for E {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

impl From<E> for SymbolicExpressionExt<F, E> {
    fn from(x: E) -> Self {
        Self::Leaf(ExtLeaf::ExtConstant(x))
    }
}

impl Algebra<E> for SymbolicExpressionExt<F, E> {}

impl From<E> for PackedE {
    #[inline(always)]
    fn from(x: E) -> Self {
        Self(array::from_fn(|i| x.0[i].into()))
    }
}

widening_operators!(PackedE, E => PackedE);
derived_operators!(PackedE, E);

impl Algebra<E> for PackedE {}

/// The elements in the lanes of some vectors. Plonky3 adds them up for each committed row.
struct Elements<I> {
    vectors: I,
    current: PackedE,
    /// The next lane of `current`.
    lane: usize,
}

impl<I: Iterator<Item = PackedE>> Iterator for Elements<I> {
    type Item = E;

    #[inline]
    fn next(&mut self) -> Option<E> {
        if self.lane == WIDTH {
            (self.current, self.lane) = (self.vectors.next()?, 0);
        }
        self.lane += 1;
        Some(self.current.extract(self.lane - 1))
    }

    #[inline(always)]
    fn sum<T: core::iter::Sum<E>>(self) -> T {
        let begun = (self.lane..WIDTH).map(|lane| self.current.extract(lane));
        begun.chain(self.vectors.map(|vector| vector.total())).sum()
    }
}

impl PackedFieldExtension<F, E> for PackedE {
    #[inline(always)]
    fn to_ext_iter(vectors: impl IntoIterator<Item = Self>) -> impl Iterator<Item = E> {
        Elements { vectors: vectors.into_iter(), current: Self::ZERO, lane: WIDTH }
    }

    fn packed_ext_powers(base: E) -> Powers<Self> {
        let powers = base.powers().collect_n(WIDTH + 1);
        Powers { base: powers[WIDTH].into(), current: Self::from_ext_slice(&powers[..WIDTH]) }
    }
}

impl From<[F; DEGREE]> for E {
    fn from(coefficients: [F; DEGREE]) -> Self {
        Self(coefficients)
    }
}
