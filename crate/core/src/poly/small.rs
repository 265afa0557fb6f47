//! The secret vectors, packed for multiplication by the challenge.

use super::Vector;
use super::form::Centered;
use crate::kernel::ntt::Interleaved;
use crate::kernel::sparse::SparsePolynomial;
use crate::params::{BETA, N, RANK};
use crate::simd::{Lanes, vectorized};

/// `s1` or `s2`, with the four polynomials as the four signed base-256 digits of each word: word
/// `n` is `Σ s[i][n]·256ⁱ`. Adding two words then adds all four polynomials at once.
#[derive(Clone)]
#[repr(transparent)]
pub struct SmallVector(pub [i32; N]);

// The digits of `c·s` reach β, and can be told apart only while they fit in a signed byte.
const _: () = assert!(BETA < 128);

impl SmallVector {
    /// Packs a vector whose coefficients are below 128 in magnitude.
    pub fn new(v: &Vector<Centered>) -> Self {
        let mut words = [0; N];
        for (word, [a, b, c, d]) in words.iter_mut().zip(v.as_chunks().0) {
            *word = a + (b << 8) + (c << 16) + (d << 24);
        }
        Self(words)
    }

    /// The coefficients.
    #[inline(always)]
    pub fn unpack<L: Lanes>(&self, l: L) -> Vector<Centered> {
        Vector::build(|out| self.unpack_into(l, out))
    }

    #[inline(never)]
    fn unpack_into<L: Lanes>(&self, l: L, out: &mut Interleaved<i32>) {
        vectorized!(l, {
            // Adding 128 to every digit makes them all unsigned, and so simply the word's bytes.
            let mut digits = [[0; RANK]; N];
            for (digits, word) in digits.iter_mut().zip(&self.0) {
                *digits = word.cast_unsigned().wrapping_add(0x8080_8080).to_le_bytes();
            }
            for (out, &digit) in out.iter_mut().zip(digits.as_flattened()) {
                *out = i32::from(digit) - 128;
            }
        })
    }

    /// `c·self`, whose coefficients are at most β in magnitude.
    #[inline(always)]
    pub fn times<L: Lanes>(&self, l: L, c: &SparsePolynomial) -> Vector<Centered> {
        let mut product = Self([0; N]);
        c.times(l, &self.0, &mut product.0);
        product.unpack(l)
    }
}
