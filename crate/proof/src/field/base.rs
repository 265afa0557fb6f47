//! Z_q, with `q = 7·2²⁰ + 1`.

use core::fmt;
use core::ops::{Add, Mul, Neg, Sub};

use super::simd::{Floats, MAX_SLOTS, ROUNDER};
use crate::secret::equals;

/// The modulus.
pub const Q: u32 = zkdilithium::zk::MODULUS;

/// The largest magnitude of a reduced value. It is a little over `q/2`, since `1/q` is rounded.
const REDUCED: u64 = Q as u64 / 2 + 8;

/// How many products of reduced values may be added up before a reduction.
pub(super) const MAX_PRODUCTS: usize = 640;

/// The largest magnitude that can be reduced: the multiple of q that is taken away must be exact too.
const REDUCIBLE: u64 = (1 << 53) - Q as u64;
const _: () = assert!(MAX_PRODUCTS as u64 * REDUCED * REDUCED + REDUCED <= REDUCIBLE);

/// An element in each slot of `V`. It is reduced, unless it comes from `Cell::extrapolate`.
#[derive(Clone, Copy, Default)]
pub struct Base<V>(pub(super) V);

/// One element.
pub type F = Base<f64>;

impl<V: Floats> Base<V> {
    /// The element that an exact integer stands for.
    #[inline(always)]
    pub(super) fn reduce(x: V) -> Self {
        debug_assert!(x.to_array().iter().all(|x| x.abs() <= REDUCIBLE as f64));
        let quotient = x.round_product(V::splat(1.0 / Q as f64));
        Self(quotient.mul_add(V::splat(-(Q as f64)), x))
    }

    /// `x` in every slot.
    #[inline(always)]
    pub fn splat(x: F) -> Self {
        Self(V::splat(x.0))
    }

    /// The first elements of a slice, one in each slot.
    #[inline(always)]
    pub fn load(elements: &[F]) -> Self {
        let mut slots = [0.0; MAX_SLOTS];
        for (slot, element) in slots.iter_mut().zip(&elements[..V::SLOTS]) {
            *slot = element.0;
        }
        Self(V::from_array(slots))
    }

    /// The reverse of [`Base::load`].
    #[inline(always)]
    pub fn store(self, elements: &mut [F]) {
        let slots = self.0.to_array();
        for (element, slot) in elements[..V::SLOTS].iter_mut().zip(slots) {
            element.0 = slot;
        }
    }

    /// The element in one slot.
    #[inline(always)]
    pub fn slot(self, slot: usize) -> F {
        Base(self.0.to_array()[slot])
    }
}

impl F {
    /// 0.
    pub const ZERO: Self = Self(0.0);
    /// 1.
    pub const ONE: Self = Self(1.0);

    /// A constant whose magnitude is below `q/2`.
    pub const fn small(x: i32) -> Self {
        assert!(x.unsigned_abs() <= Q / 2);
        Self(x as f64)
    }

    /// `x` modulo q.
    #[inline(always)]
    pub fn new(x: u32) -> Self {
        Self::reduce(x.into())
    }

    /// `x` modulo q.
    #[inline(always)]
    pub fn signed(x: i32) -> Self {
        Self::reduce(x.into())
    }

    /// The representative in `0..q`.
    #[inline(always)]
    pub fn value(self) -> u32 {
        // A cast would test for overflow first, which is a branch on some targets.
        let centered = (self.0 + ROUNDER).to_bits() as u32;
        centered.wrapping_add((centered.cast_signed() >> 31).cast_unsigned() & Q)
    }

    /// 1 if the two are the same element, and otherwise 0, with no branch.
    #[inline(always)]
    pub fn equals(self, other: Self) -> u32 {
        equals(self.value(), other.value())
    }

    /// To a public power.
    pub fn pow(self, exponent: u32) -> Self {
        let (mut result, mut square) = (Self::ONE, self);
        for bit in 0..u32::BITS - exponent.leading_zeros() {
            if exponent >> bit & 1 == 1 {
                result = result * square;
            }
            square = square * square;
        }
        result
    }

    /// The inverse. Zero stays zero.
    pub fn inverse(self) -> Self {
        self.pow(Q - 2)
    }

    /// An element of order `2^bits`, for up to 20 bits.
    pub fn root_of_unity(bits: u32) -> Self {
        Self::small(3).pow((Q - 1) >> bits)
    }

    /// Writes 1, `self`, `self²`, and so on.
    #[inline(always)]
    pub fn write_powers(self, powers: &mut [Self]) {
        // Each step doubles what is known, with products that do not wait for each other.
        let (mut known, mut step) = (1, self);
        powers[0] = Self::ONE;
        while known < powers.len() {
            let (lower, higher) = powers.split_at_mut(known);
            for (power, &lower) in higher.iter_mut().zip(&*lower) {
                *power = lower * step;
            }
            (known, step) = (2 * known, step * step);
        }
    }
}

/// For public values: unlike [`F::equals`], this may branch.
impl PartialEq for F {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        // Near `q/2`, an element has two reduced forms.
        let distance = (self.0 - other.0).abs();
        distance == 0.0 || distance == f64::from(Q)
    }
}

impl fmt::Debug for F {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value().fmt(f)
    }
}

impl<V: Floats> Add for Base<V> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::reduce(self.0.add(other.0))
    }
}

impl<V: Floats> Sub for Base<V> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::reduce(self.0.sub(other.0))
    }
}

impl<V: Floats> Mul for Base<V> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::reduce(self.0.mul(other.0))
    }
}

impl Neg for F {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}
