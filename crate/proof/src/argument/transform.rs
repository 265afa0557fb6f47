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
use crate::field::simd::{Factor, GAIN, Portable, SCALED, Simd, Stored, WIDTH, kernel};
use crate::field::{F, Q};

/// Polynomials that are evaluated together.
pub const COLUMNS: usize = 72;

/// A word for each polynomial.
pub type Words = [Stored; COLUMNS / WIDTH];

/// Words that are all zero.
pub const BLANK: Words = [Stored([0; _]); _];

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
pub fn start_run<S: Simd>(
    twiddles: &[Factor],
    coefficients: &[Words],
    run: usize,
    rows: &mut [Words],
) {
    const QUARTER: usize = RUN / 4 * COLUMNS / WIDTH;
    let wrap = S::factor(locate(run * RUN).pow(RUN as u32).value());
    let (low, high) = coefficients.as_flattened().split_at(4 * QUARTER);
    let vectors = &mut rows.as_flattened_mut()[..4 * QUARTER];
    // The first remainder goes straight into the first two layers, which saves a pass over memory.
    kernel!(S, {
        let (wrap, factors) = (spread::<S>(&wrap), spread_layers::<S>(twiddles, run));
        for i in 0..QUARTER {
            let mut quarters = [S::splat(0); 4];
            for k in 0..4 {
                quarters[k] = low[QUARTER * k + i].load::<S>();
                if let Some(high) = high.get(QUARTER * k + i) {
                    quarters[k] = S::add(quarters[k], S::scale(high.load::<S>(), &wrap));
                }
            }
            let quarters = split_in_four::<S>(quarters, &factors);
            for k in 0..4 {
                vectors[QUARTER * k + i].store::<S>(quarters[k]);
            }
        }
    });
    split_down::<S>(twiddles, rows, RUN / 4, 4 * run, BLOCK);
}

/// Turns the remainders for the block numbered `block` into its values, in `0..q`.
pub fn finish_block<S: Simd>(twiddles: &[Factor], block: usize, rows: &mut [Words]) {
    split_down::<S>(twiddles, rows, rows.len(), block, 1);
    kernel!(S, {
        for words in rows.as_flattened_mut() {
            words.store::<S>(S::lift(S::shrink(words.load::<S>())));
        }
    });
}

/// Splits blocks of `len` rows in four, again and again, until their parts have `last` rows.
/// The blocks are numbered from `first`.
fn split_down<S: Simd>(
    twiddles: &[Factor],
    rows: &mut [Words],
    mut len: usize,
    mut first: usize,
    last: usize,
) {
    kernel!(S, {
        while len > last {
            for (block, rows) in (first..).zip(rows.chunks_exact_mut(len)) {
                let factors = spread_layers::<S>(twiddles, block);
                let (vectors, quarter) = (rows.as_flattened_mut(), len / 4 * COLUMNS / WIDTH);
                let (front, back) = vectors.split_at_mut(2 * quarter);
                let ((a, b), (c, d)) = (front.split_at_mut(quarter), back.split_at_mut(quarter));
                for (((a, b), c), d) in a.iter_mut().zip(b).zip(c).zip(d) {
                    let quarters = [a.load::<S>(), b.load::<S>(), c.load::<S>(), d.load::<S>()];
                    let quarters = split_in_four::<S>(quarters, &factors);
                    a.store::<S>(quarters[0]);
                    b.store::<S>(quarters[1]);
                    c.store::<S>(quarters[2]);
                    d.store::<S>(quarters[3]);
                }
            }
            (len, first) = (len / 4, 4 * first);
        }
    });
}

/// Two layers of butterflies, on a vector from each quarter of a block.
#[inline(always)]
fn split_in_four<S: Simd>(
    [a, b, c, d]: [S::Words; 4],
    [outer, left, right]: &[[S::Words; 3]; 3],
) -> [S::Words; 4] {
    let ((a, c), (b, d)) = (butterfly::<S>(a, c, outer), butterfly::<S>(b, d, outer));
    let ((a, b), (c, d)) = (butterfly::<S>(a, b, left), butterfly::<S>(c, d, right));
    [a, b, c, d]
}

/// The factors that split a block, and then each of its halves.
#[inline(always)]
fn spread_layers<S: Simd>(twiddles: &[Factor], block: usize) -> [[S::Words; 3]; 3] {
    let [outer, left, right] = [block, 2 * block, 2 * block + 1];
    [spread::<S>(&twiddles[outer]), spread::<S>(&twiddles[left]), spread::<S>(&twiddles[right])]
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
