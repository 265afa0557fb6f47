//! The integers modulo q, in Montgomery form: `x` is held as `x·2³² mod q`.
//!
//! The arithmetic has no branch, index or division on its values. The exceptions are what only
//! Plonky3 calls: `try_inverse`, the conversions from integers, and sampling.

use core::fmt;
use core::ops::{Add, Mul, Neg, Sub};

use num_bigint::BigUint;
use p3_field::integers::QuotientMap;
use p3_field::{
    Field, Packable, PrimeCharacteristicRing, PrimeField, PrimeField32, PrimeField64,
    RawDataSerializable, TwoAdicField,
};
use rand::distr::{Distribution, StandardUniform};
use serde::{Deserialize, Serialize};

use super::{Packed, derived_operators, division};

/// The modulus, 7·2²⁰ + 1.
pub const Q: u32 = zkdilithium::zk::MODULUS;
/// `1/q` modulo 2³². With `e = q − 1`, `(1 + e)(1 − e) = 1 − e²`, and 2⁴⁰ divides `e²`.
pub(super) const Q_INVERSE: u32 = 2u32.wrapping_sub(Q);
/// How many products may be added up before one reduction, which takes less than `q·2³²`: 585.
pub const MAX_TERMS: usize = ((1 << 32) / Q as u64) as usize;

const TWO_ADICITY: usize = 20;

/// An element of the field.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "u32", from = "u32")]
#[repr(transparent)]
pub struct F(pub(super) u32);

impl F {
    /// `x` modulo q.
    #[inline(always)]
    pub const fn new(x: u32) -> Self {
        const SQUARED_RADIX: u64 = ((1u128 << 64) % Q as u128) as u64;
        Self::reduce(x as u64 * SQUARED_RADIX)
    }

    /// `x` modulo q, for `x ≥ −q`.
    #[inline(always)]
    pub const fn signed(x: i32) -> Self {
        Self::new(x.cast_unsigned().wrapping_add(Q))
    }

    /// The representative in `0..q`.
    #[inline(always)]
    pub const fn value(self) -> u32 {
        Self::reduce(self.0 as u64).0
    }

    /// The element that is held as `x / 2³²`, for `x < q·2³²`.
    ///
    /// `m·q` has the same low word as `x`, so `x − m·q` is the difference of the high words.
    #[inline(always)]
    pub(super) const fn reduce(x: u64) -> Self {
        let m = (x as u32).wrapping_mul(Q_INVERSE);
        Self::lift(((x >> 32) as u32).wrapping_sub(((m as u64 * Q as u64) >> 32) as u32))
    }

    /// Takes a word that stands for a value in `−q..q`, and adds q if that is negative.
    #[inline(always)]
    const fn lift(x: u32) -> Self {
        Self(x.wrapping_add((x.cast_signed() >> 31).cast_unsigned() & Q))
    }

    /// `self·rhs`, for constants.
    #[inline(always)]
    pub const fn times(self, rhs: Self) -> Self {
        Self::reduce(self.0 as u64 * rhs.0 as u64)
    }

    /// `self` to a public power.
    #[inline(never)]
    pub const fn power(self, mut exponent: u32) -> Self {
        let (mut result, mut square) = (Self::ONE, self);
        while exponent > 0 {
            if exponent & 1 == 1 {
                result = result.times(square);
            }
            (square, exponent) = (square.times(square), exponent >> 1);
        }
        result
    }

    /// `1/self`, and zero for zero: Poseidon's S-box.
    pub const fn inverse_or_zero(self) -> Self {
        self.power(Q - 2)
    }

    /// One if `self` is zero, and otherwise zero.
    #[inline(always)]
    pub fn one_if_zero(self) -> Self {
        // The barrier keeps the compiler from turning the mask into a branch.
        let below_one = core::hint::black_box(self.0.cast_signed() - 1);
        Self(Self::ONE.0 & (below_one >> 31).cast_unsigned())
    }
}

impl Add for F {
    type Output = Self;

    #[inline(always)]
    fn add(self, rhs: Self) -> Self {
        Self::lift(self.0.wrapping_add(rhs.0).wrapping_sub(Q))
    }
}

impl Sub for F {
    type Output = Self;

    #[inline(always)]
    fn sub(self, rhs: Self) -> Self {
        Self::lift(self.0.wrapping_sub(rhs.0))
    }
}

impl Neg for F {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl Mul for F {
    type Output = Self;

    #[inline(always)]
    fn mul(self, rhs: Self) -> Self {
        self.times(rhs)
    }
}

derived_operators!(F, F);
division!(F, F, F::inverse);

impl PrimeCharacteristicRing for F {
    type PrimeSubfield = Self;
    const ZERO: Self = Self::new(0);
    const ONE: Self = Self::new(1);
    const TWO: Self = Self::new(2);
    const NEG_ONE: Self = Self::new(Q - 1);

    #[inline(always)]
    fn from_prime_subfield(x: Self) -> Self {
        x
    }

    #[inline(always)]
    fn halve(&self) -> Self {
        *self * const { Self::new(Q.div_ceil(2)) }
    }

    fn exp_u64(&self, exponent: u64) -> Self {
        // The powers of an element repeat after q − 1 of them, apart from the zeroth power of zero.
        self.power(exponent.checked_sub(1).map_or(0, |less| (less % u64::from(Q - 1)) as u32 + 1))
    }

    #[inline(always)]
    fn dot_product<const N: usize>(a: &[Self; N], b: &[Self; N]) -> Self {
        const { assert!(N <= MAX_TERMS) }
        let products = a.iter().zip(b).map(|(a, b)| u64::from(a.0) * u64::from(b.0));
        Self::reduce(products.fold(0, u64::wrapping_add))
    }
}

impl Field for F {
    type Packing = Packed;
    const GENERATOR: Self = Self::new(3);

    fn try_inverse(&self) -> Option<Self> {
        (self.0 != 0).then(|| self.inverse_or_zero())
    }

    fn order() -> BigUint {
        Q.into()
    }
}

impl PrimeField for F {
    fn as_canonical_biguint(&self) -> BigUint {
        self.value().into()
    }
}

impl PrimeField64 for F {
    const ORDER_U64: u64 = Q as u64;

    #[inline]
    fn as_canonical_u64(&self) -> u64 {
        self.value().into()
    }
}

impl PrimeField32 for F {
    const ORDER_U32: u32 = Q;

    #[inline]
    fn as_canonical_u32(&self) -> u32 {
        self.value()
    }

    /// What is hashed is the Montgomery form, which saves a reduction for each element.
    #[inline(always)]
    fn to_unique_u32(&self) -> u32 {
        self.0
    }
}

impl TwoAdicField for F {
    const TWO_ADICITY: usize = TWO_ADICITY;

    fn two_adic_generator(bits: usize) -> Self {
        static ROOTS: [F; TWO_ADICITY + 1] = {
            let (mut roots, mut bits) = ([F::ONE; _], 0);
            while bits <= TWO_ADICITY {
                roots[bits] = F::GENERATOR.power((Q - 1) >> bits);
                bits += 1;
            }
            roots
        };
        ROOTS[bits]
    }
}

impl RawDataSerializable for F {
    const NUM_BYTES: usize = 4;

    fn into_bytes(self) -> impl IntoIterator<Item = u8> {
        self.0.to_le_bytes()
    }
}

impl Packable for F {}

impl zeroize::DefaultIsZeroes for F {}

/// Masks and salts come from here. The candidates that it drops say nothing about the one it keeps.
impl Distribution<F> for StandardUniform {
    #[inline]
    fn sample<R: rand::Rng + ?Sized>(&self, rng: &mut R) -> F {
        loop {
            // Below a multiple of q, each residue is as likely as any other.
            let candidate = rng.next_u32();
            if candidate < MAX_TERMS as u32 * Q {
                return F::reduce(candidate.into());
            }
        }
    }
}

macro_rules! from_integers {
    ($($wide:ty: $($integer:ty),*;)*) => {$($(
        impl QuotientMap<$integer> for F {
            #[inline]
            fn from_int(x: $integer) -> Self {
                Self::new(<$wide>::from(x).rem_euclid(Q.into()) as u32)
            }

            fn from_canonical_checked(x: $integer) -> Option<Self> {
                (0..Q.into()).contains(&<$wide>::from(x)).then(|| Self::from_int(x))
            }

            unsafe fn from_canonical_unchecked(x: $integer) -> Self {
                Self::from_int(x)
            }
        }
    )*)*};
}

from_integers! {
    u64: u8, u16, u32, u64;
    i64: i8, i16, i32, i64;
    u128: u128;
    i128: i128;
}

impl From<u32> for F {
    fn from(x: u32) -> Self {
        Self::new(x)
    }
}

impl From<F> for u32 {
    fn from(x: F) -> Self {
        x.value()
    }
}

impl fmt::Display for F {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value().fmt(f)
    }
}

impl fmt::Debug for F {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value().fmt(f)
    }
}
