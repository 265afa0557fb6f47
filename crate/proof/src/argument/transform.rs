//! Evaluating many polynomials on the whole domain, one run of 1,024 positions at a time.
//!
//! The positions are in bit-reversed order. So those of a run, or of any aligned block of `2n`, are
//! the roots of `x²ⁿ − c²` for some `c`, and its two halves are the roots of `xⁿ − c` and `xⁿ + c`.
//! A polynomial's remainder by the first gives its remainders by the other two in `n` butterflies.
//! At the end each remainder is a single value.
//!
//! The polynomials lie side by side in a vector, as signed words. Nothing is reduced on the way.

use std::sync::OnceLock;

use super::parameters::{DOMAIN, DOMAIN_BITS};
use crate::field::simd::{Factor, GAIN, Portable, SCALED, Simd, WIDTH, load_words, store_words};
use crate::field::{F, Q};

/// Polynomials that are evaluated together.
pub const COLUMNS: usize = 72;

/// A word for each polynomial.
pub type Words = [u32; COLUMNS];

/// Positions in a run. A polynomial may have up to twice as many coefficients.
pub const RUN: usize = 1024;

/// Positions that are finished together, in the fastest cache.
pub const BLOCK: usize = 64;

// The first remainder, and then each layer, adds at most `SCALED`.
const _: () = assert!(Q as i64 + (1 + RUN.ilog2() as i64) * SCALED < (1 << 31) - (1 << 15));

/// The point at a position: ω to the power of its 15 bits in reverse, for ω of order 2¹⁵.
pub fn locate(position: usize) -> F {
    let exponent = (position as u32).reverse_bits() >> (u32::BITS - DOMAIN_BITS);
    F::root_of_unity(DOMAIN_BITS).pow(exponent)
}

/// What a coefficient must be multiplied by first, since the last reduction multiplies by [`GAIN`].
pub fn compensation() -> F {
    F::new(GAIN).inverse()
}

/// For the `i`th block of any length, the `c` that splits it. That is the point at position `2i`.
pub fn twiddles<S: Simd>() -> &'static [Factor] {
    static TABLES: [OnceLock<Vec<Factor>>; 2] = [const { OnceLock::new() }; 2];
    TABLES[usize::from(S::NAME == Portable::NAME)].get_or_init(|| {
        let mut points = vec![F::ONE];
        while points.len() < DOMAIN / 2 {
            let step = locate(2 * points.len());
            for i in 0..points.len() {
                points.push(points[i] * step);
            }
        }
        points.iter().map(|point| S::factor(point.value())).collect()
    })
}

/// Starts the run numbered `run`: its rows become remainders for its blocks of [`BLOCK`].
#[inline(always)]
pub fn start_run<S: Simd>(
    twiddles: &[Factor],
    coefficients: &[Words],
    run: usize,
    rows: &mut [Words],
) {
    let (low, high) = coefficients.split_at(RUN);
    rows.copy_from_slice(low);
    let wrap = spread::<S>(&S::factor(locate(run * RUN).pow(RUN as u32).value()));
    for (row, high) in rows.iter_mut().zip(high) {
        for (words, high) in row.as_chunks_mut().0.iter_mut().zip(high.as_chunks().0) {
            let wrapped = S::scale(load_words::<S>(high), &wrap);
            store_words::<S>(S::add(load_words::<S>(words), wrapped), words);
        }
    }
    split_down::<S>(twiddles, rows, run, BLOCK);
}

/// Turns the remainders for the block numbered `block` into its values, in `0..q`.
#[inline(always)]
pub fn finish_block<S: Simd>(twiddles: &[Factor], block: usize, rows: &mut [Words]) {
    split_down::<S>(twiddles, rows, block, 1);
    for words in rows.as_flattened_mut().as_chunks_mut().0 {
        store_words::<S>(S::lift(S::shrink(load_words::<S>(words))), words);
    }
}

/// Splits the block numbered `block` in four, again and again, until its parts have `last` rows.
#[inline(always)]
fn split_down<S: Simd>(twiddles: &[Factor], rows: &mut [Words], block: usize, last: usize) {
    let (mut len, mut first) = (rows.len(), block);
    while len > last {
        for (part, rows) in (first..).zip(rows.chunks_exact_mut(len)) {
            split_in_four::<S>(twiddles, part, rows.as_flattened_mut().as_chunks_mut().0);
        }
        (len, first) = (len / 4, 4 * first);
    }
}

/// Two layers of butterflies, in one pass over memory.
#[inline(always)]
fn split_in_four<S: Simd>(twiddles: &[Factor], block: usize, vectors: &mut [[u32; WIDTH]]) {
    let outer = spread::<S>(&twiddles[block]);
    let (left, right) = (spread::<S>(&twiddles[2 * block]), spread::<S>(&twiddles[2 * block + 1]));
    let quarter = vectors.len() / 4;
    let (front, back) = vectors.split_at_mut(2 * quarter);
    let ((a, b), (c, d)) = (front.split_at_mut(quarter), back.split_at_mut(quarter));
    for (((a, b), c), d) in a.iter_mut().zip(b).zip(c).zip(d) {
        let (a1, c1) = butterfly::<S>(load_words::<S>(a), load_words::<S>(c), &outer);
        let (b1, d1) = butterfly::<S>(load_words::<S>(b), load_words::<S>(d), &outer);
        let (a2, b2) = butterfly::<S>(a1, b1, &left);
        store_words::<S>(a2, a);
        store_words::<S>(b2, b);
        let (c2, d2) = butterfly::<S>(c1, d1, &right);
        store_words::<S>(c2, c);
        store_words::<S>(d2, d);
    }
}

#[inline(always)]
fn butterfly<S: Simd>(low: S::Words, high: S::Words, c: &[S::Words; 3]) -> (S::Words, S::Words) {
    let scaled = S::scale(high, c);
    (S::add(low, scaled), S::sub(low, scaled))
}

#[inline(always)]
fn spread<S: Simd>(&[a, b, c]: &Factor) -> [S::Words; 3] {
    [S::splat(a.cast_unsigned()), S::splat(b.cast_unsigned()), S::splat(c.cast_unsigned())]
}
