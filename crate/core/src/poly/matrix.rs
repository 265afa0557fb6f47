//! The public matrix.

use super::Vector;
use super::form::{Canonical, Centered, Ntt};
use crate::kernel::ntt::{self, Interleaved};
use crate::kernel::reduce::to_element;
use crate::params::{N, RANK};
use crate::simd::{Lanes, vectorized};

/// `Â`, as its four columns.
#[derive(Clone)]
#[repr(transparent)]
pub struct Matrix(pub [Vector<Ntt>; RANK]);

impl Matrix {
    /// The zero matrix.
    pub const ZERO: Self = Self([Vector::ZERO; _]);

    /// `A·v`, computed as `NTT⁻¹(Â·NTT(v))`.
    #[inline(always)]
    pub fn times<L: Lanes>(&self, l: L, v: &Vector<Centered>) -> Vector<Canonical> {
        Vector::build(|out| self.times_into(l, v, out))
    }

    /// Writes the coefficients of [`times`](Self::times).
    #[inline(never)]
    pub fn times_into<L: Lanes>(&self, l: L, v: &Vector<Centered>, out: &mut Interleaved<i32>) {
        vectorized!(l, {
            // The three steps work in place, on exact integers in floating point.
            let mut work = [0.0; RANK * N];
            for (work, &x) in work.iter_mut().zip(v.iter()) {
                *work = x.into();
            }
            ntt::forward(l, &mut work);
            ntt::apply_matrix(l, self.0.each_ref().map(|column| &**column), &mut work);
            ntt::backward(l, &mut work);
            for (out, &x) in out.iter_mut().zip(&work) {
                *out = to_element(x);
            }
        })
    }
}
