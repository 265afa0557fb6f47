//! Vectors of four polynomials, and the matrix that acts on them.

use crate::kernel::ntt::{self, Interleaved};
use crate::kernel::reduce::{reduce, to_element};
use crate::kernel::sparse::Challenge;
use crate::params::{BETA, N, Q, RANK};
use crate::simd::{Lanes, vectorized};

/// Four polynomials in the coefficient domain, interleaved: the order that `Challenge` hashes.
pub type Vector = Interleaved<i32>;

/// The zero vector.
pub const ZERO: Vector = [0; _];

/// `Â`, by columns: in the NTT domain, with entries in `0..q`.
#[derive(Clone)]
#[repr(transparent)]
pub struct Matrix(pub [Interleaved<i32>; RANK]);

impl Matrix {
    /// Sets `out` to `A·v − offset` in `0..q`, for `|v| ≤ q`.
    #[inline(never)]
    pub fn times<L: Lanes>(&self, l: L, v: &Vector, offset: Option<&Vector>, out: &mut Vector) {
        vectorized!(l, {
            let mut work = [0.0; RANK * N];
            for (work, &x) in work.iter_mut().zip(v) {
                debug_assert!(x.abs() <= Q);
                *work = x.into();
            }
            ntt::forward(l, &mut work);
            ntt::apply_matrix(l, &self.0, &mut work);
            ntt::backward(l, &mut work);
            if let Some(offset) = offset {
                for (x, y) in work.chunks_exact_mut(L::COUNT).zip(offset.chunks_exact(L::COUNT)) {
                    l.store(reduce(l, l.load(x) - l.floats(|lane| y[lane].into())), x);
                }
            }
            for (out, &x) in out.iter_mut().zip(&work) {
                *out = to_element(x);
            }
        })
    }
}

/// `s1` or `s2`. Word `n` is `Σ s[i][n]·256ⁱ`, so one addition serves all four polynomials.
#[derive(Clone)]
#[repr(transparent)]
pub struct SmallVector(pub [i32; N]);

// Each signed digit of `c·s` must fit in its byte.
const _: () = assert!(BETA < 128);

impl SmallVector {
    /// Packs a vector whose coefficients are below 128 in magnitude.
    pub fn new(v: &Vector) -> Self {
        let mut words = [0; N];
        for (word, [a, b, c, d]) in words.iter_mut().zip(v.as_chunks().0) {
            *word = a + (b << 8) + (c << 16) + (d << 24);
        }
        Self(words)
    }

    /// Sets `out` to the coefficients.
    #[inline(never)]
    pub fn unpack<L: Lanes>(&self, l: L, out: &mut Vector) {
        vectorized!(l, {
            let mut digits = [[0; RANK]; N];
            for (digits, word) in digits.iter_mut().zip(&self.0) {
                *digits = word.cast_unsigned().wrapping_add(0x8080_8080).to_le_bytes();
            }
            for (out, &digit) in out.iter_mut().zip(digits.as_flattened()) {
                *out = i32::from(digit) - 128;
            }
        })
    }

    /// Sets `out` to `c·self`, which is at most β in magnitude.
    pub fn times<L: Lanes>(&self, l: L, c: &Challenge, out: &mut Vector) {
        let mut product = Self([0; N]);
        c.times(l, &self.0, &mut product.0);
        product.unpack(l, out);
    }
}
