//! The public matrix.

use super::Vector;
use super::form::{Canonical, Centered, Ntt};
use crate::kernel::ntt;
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
    #[inline(never)]
    pub fn times<L: Lanes>(&self, l: L, v: &Vector<Centered>) -> Vector<Canonical> {
        vectorized!(l, {
            // The three steps work in place, on exact integers in floating point.
            let mut work = [0.0; RANK * N];
            for (work, &x) in work.iter_mut().zip(v.iter()) {
                *work = x.into();
            }
            ntt::forward(l, &mut work);
            ntt::apply_matrix(l, self.0.each_ref().map(|column| &**column), &mut work);
            ntt::backward(l, &mut work);
            Vector::build(
                #[inline(always)]
                |out| {
                    for (out, &x) in out.iter_mut().zip(&work) {
                        *out = to_element(x);
                    }
                },
            )
        })
    }
}
