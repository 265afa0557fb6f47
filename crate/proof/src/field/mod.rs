//! The fields that Plonky3 runs on.
//!
//! - [`F`] is the scheme's own field, so Poseidon and the ring need no emulation.
//! - [`E`] is its extension of degree 7, from which the verifier's challenges come.
//! - [`Packed`] is several values of `F` side by side, and [`simd`] has the instructions for it.

mod base;
mod extension;
mod packed;
pub mod simd;

pub use base::{F, MAX_TERMS, Q};
pub use extension::{DEGREE, E};
pub use packed::Packed;

/// The assigning operators, `Sum` and `Product`, from a type's binary operators.
macro_rules! derived_operators {
    ($type:ty, $rhs:ty) => {
        impl core::ops::AddAssign<$rhs> for $type {
            #[inline(always)]
            fn add_assign(&mut self, rhs: $rhs) {
                *self = *self + rhs;
            }
        }

        impl core::ops::SubAssign<$rhs> for $type {
            #[inline(always)]
            fn sub_assign(&mut self, rhs: $rhs) {
                *self = *self - rhs;
            }
        }

        impl core::ops::MulAssign<$rhs> for $type {
            #[inline(always)]
            fn mul_assign(&mut self, rhs: $rhs) {
                *self = *self * rhs;
            }
        }

        impl core::iter::Sum<$rhs> for $type {
            #[inline]
            fn sum<I: Iterator<Item = $rhs>>(items: I) -> Self {
                items.map(Self::from).reduce(|sum, item| sum + item).unwrap_or(Self::ZERO)
            }
        }

        impl core::iter::Product<$rhs> for $type {
            #[inline]
            fn product<I: Iterator<Item = $rhs>>(items: I) -> Self {
                items.fold(Self::ONE, |product, item| product * item)
            }
        }
    };
}
use derived_operators;

/// `/` and `/=`, as multiplication by what `$invert` makes of the divisor.
macro_rules! division {
    ($type:ty, $rhs:ty, $invert:expr) => {
        impl core::ops::Div<$rhs> for $type {
            type Output = Self;

            #[expect(clippy::suspicious_arithmetic_impl)]
            fn div(self, rhs: $rhs) -> Self {
                self * $invert(&rhs)
            }
        }

        impl core::ops::DivAssign<$rhs> for $type {
            fn div_assign(&mut self, rhs: $rhs) {
                *self = *self / rhs;
            }
        }
    };
}
use division;

/// `+`, `−` and `×` between two types, of which one converts to the other, `$wide`.
macro_rules! widening_operators {
    ($lhs:ty, $rhs:ty => $wide:ty) => {
        $crate::field::widening_operators!(@ $lhs, $rhs, $wide, Add add, Sub sub, Mul mul);
    };
    (@ $lhs:ty, $rhs:ty, $wide:ty, $($operator:ident $method:ident),*) => {$(
        impl core::ops::$operator<$rhs> for $lhs {
            type Output = $wide;

            #[inline(always)]
            fn $method(self, rhs: $rhs) -> $wide {
                core::ops::$operator::$method(<$wide>::from(self), <$wide>::from(rhs))
            }
        }
    )*};
}
use widening_operators;
