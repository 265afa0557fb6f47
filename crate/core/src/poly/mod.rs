//! Vectors of four polynomials, and the matrix that acts on them.
//!
//! One polynomial can be written in several forms, and most functions are right for only one of
//! them. So the form is part of a vector's type: see [`form`].

pub mod form;
mod matrix;
mod small;

use core::marker::PhantomData;
use core::ops::Deref;

use zeroize::Zeroize;

use crate::field::{canonical, reduce};
use crate::kernel::ntt::Interleaved;
use crate::kernel::sparse::SparsePolynomial;
use crate::params::{N, Q, RANK, TAU};
use crate::simd::{Lanes, vectorized};
use form::{Canonical, Centered, Form, Reduced, Unreduced};
pub use matrix::Matrix;
pub use small::SmallVector;

/// Four polynomials in the form `F`. Coefficient `n` of polynomial `i` is at `4n + i`, which is
/// the order that the challenge hash reads them in.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Vector<F>(Interleaved<i32>, PhantomData<F>);

impl<F: Form> Vector<F> {
    /// Zero, which looks the same in every form.
    pub const ZERO: Self = Self([0; _], PhantomData);

    /// The vector whose coefficients `write` writes. Debug builds check that they are in form `F`.
    ///
    /// A vector is copied on its way out of a function that is not inlined. So the functions of the
    /// signing loop are inlined, and their `write` calls one that is not.
    #[inline(always)]
    pub fn build(write: impl FnOnce(&mut Interleaved<i32>)) -> Self {
        let mut vector = Self::ZERO;
        vector.overwrite(write);
        vector
    }

    /// [`build`](Self::build) in place.
    #[inline(always)]
    pub fn overwrite(&mut self, write: impl FnOnce(&mut Interleaved<i32>)) {
        write(&mut self.0);
        debug_assert!(self.iter().all(|x| F::RANGE.contains(x)), "a value is outside its form");
    }

    /// Replaces polynomial `i`.
    #[inline(always)]
    pub fn set_polynomial(&mut self, i: usize, coefficients: &[i32; N]) {
        self.overwrite(|v| {
            // Eight at a time, because the wasm compilers do not unroll.
            let groups = v.as_chunks_mut::<{ 8 * RANK }>().0;
            for (group, eight) in groups.iter_mut().zip(coefficients.as_chunks::<8>().0) {
                for n in 0..8 {
                    group[RANK * n + i] = eight[n];
                }
            }
        });
    }

    /// Applies `f` to each coefficient.
    #[inline(always)]
    pub fn convert<L: Lanes, G: Form>(&self, l: L, f: impl Fn(i32) -> i32) -> Vector<G> {
        self.combine(l, self, move |x, _| f(x))
    }

    /// Applies `f` to each coefficient and its counterpart in `other`.
    #[inline(always)]
    fn combine<L: Lanes, G: Form>(
        &self,
        l: L,
        other: &Interleaved<i32>,
        f: impl Fn(i32, i32) -> i32,
    ) -> Vector<G> {
        Vector::build(|out| combine_into(l, self, other, f, out))
    }
}

#[inline(never)]
fn combine_into<L: Lanes>(
    l: L,
    a: &Interleaved<i32>,
    b: &Interleaved<i32>,
    f: impl Fn(i32, i32) -> i32,
    out: &mut Interleaved<i32>,
) {
    vectorized!(
        l,
        for i in 0..out.len() {
            out[i] = f(a[i], b[i]);
        }
    )
}

impl Vector<Canonical> {
    /// `self + other` modulo q.
    #[inline(always)]
    pub fn plus<L: Lanes>(&self, l: L, other: &Vector<impl Reduced>) -> Self {
        self.combine(l, other, |x, y| canonical(x + canonical(y) - Q))
    }

    /// `self − other` modulo q.
    #[inline(always)]
    pub fn minus<L: Lanes>(&self, l: L, other: &Vector<impl Reduced>) -> Self {
        self.combine(l, other, |x, y| canonical(x - canonical(y)))
    }

    /// `c·self`. Each coefficient is a sum of τ others.
    pub fn times<L: Lanes>(&self, l: L, c: &SparsePolynomial) -> Vector<Unreduced> {
        const { assert!(TAU as i64 * Q as i64 <= i32::MAX as i64) };
        Vector::build(|out| c.times(l, &self.0, out))
    }
}

impl Vector<Centered> {
    /// `self + other`, for vectors so short that the sum needs no reduction.
    #[inline(always)]
    pub fn plus<L: Lanes>(&self, l: L, other: &Self) -> Self {
        self.combine(l, other, |x, y| x + y)
    }

    /// Whether `‖self‖∞ < bound`. It reads every coefficient, so its time does not tell which
    /// one was too large.
    #[inline(never)]
    pub fn is_shorter_than<L: Lanes>(&self, l: L, bound: i32) -> bool {
        // One of the two terms is negative, and sets the sign bit, exactly when |x| ≥ bound.
        vectorized!(l, self.iter().fold(0, |all, x| all | (bound - 1 - x) | (bound - 1 + x))) >= 0
    }
}

impl Vector<Unreduced> {
    /// The same polynomials, with coefficients in `0..q`.
    #[inline(always)]
    pub fn reduce<L: Lanes>(&self, l: L) -> Vector<Canonical> {
        self.convert(l, reduce)
    }
}

/// Anyone may read the coefficients. Writing goes through [`Vector::overwrite`].
impl<F> Deref for Vector<F> {
    type Target = Interleaved<i32>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<F> Zeroize for Vector<F> {
    fn zeroize(&mut self) {
        self.0.zeroize();
    }
}
