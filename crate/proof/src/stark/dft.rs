//! The transform that extends the table's columns, all of them at once.
//!
//! A block of rows holds polynomials modulo `Xⁿ − w²`. A layer of butterflies splits it into the
//! remainders modulo `X^(n/2) − w` and `X^(n/2) + w`, until each row is a value. The whole block
//! shares one `w`, so a layer is a loop over two runs of memory, whatever the width of a row. The
//! values come out in bit-reversed order, which is the order that Plonky3 commits to.
//!
//! Sums are not reduced on the way: the field has 23 bits, and a word has room for 11 layers.

use std::sync::OnceLock;

use p3_dft::TwoAdicSubgroupDft;
use p3_field::{Field, PackedValue, PrimeCharacteristicRing, PrimeField32, TwoAdicField};
use p3_matrix::Matrix;
use p3_matrix::bitrev::{BitReversedMatrixView, BitReversibleMatrix};
use p3_matrix::dense::RowMajorMatrix;

use super::parameters::LOG_CODEWORD;
use crate::field::simd::{Factor, GAIN, Lanes, Portable, SCALED, Simd, WIDTH, dispatch};
use crate::field::{F, Packed, Q};

const MAX_LAYERS: u32 = 11;
const _: () = assert!(Q as i64 + MAX_LAYERS as i64 * SCALED < (1 << 31) - (1 << 15));

/// For matrices of at least one vector's width, and polynomials of up to 2,048 coefficients.
#[derive(Clone, Copy, Default)]
pub struct Dft;

type Evaluations = BitReversedMatrixView<RowMajorMatrix<F>>;

impl TwoAdicSubgroupDft<F> for Dft {
    type Evaluations = Evaluations;

    fn dft_batch(&self, mut matrix: RowMajorMatrix<F>) -> Evaluations {
        // Plonky3 pads the quotient's coefficients with zeros. The last one that is not zero is a
        // random mask, so where it lies is no secret.
        let (height, mut len) = (matrix.height(), matrix.values.len());
        while len > 4 * matrix.width && is_zero(&matrix.values[len / 2..len]) {
            len /= 2;
        }
        matrix.values.truncate(len);
        multiply(&mut matrix.values, INVERSE_GAIN);
        evaluate(matrix, height).bit_reverse_rows()
    }

    fn idft_batch(&self, matrix: RowMajorMatrix<F>) -> RowMajorMatrix<F> {
        interpolate(matrix, F::ONE, F::ONE)
    }

    fn coset_idft_batch(&self, matrix: RowMajorMatrix<F>, shift: F) -> RowMajorMatrix<F> {
        interpolate(matrix, F::ONE, shift.inverse())
    }

    fn coset_lde_batch(
        &self,
        matrix: RowMajorMatrix<F>,
        added_bits: usize,
        shift: F,
    ) -> Evaluations {
        let height = matrix.height() << added_bits;
        evaluate(interpolate(matrix, INVERSE_GAIN, shift), height).bit_reverse_rows()
    }
}

fn is_zero(values: &[F]) -> bool {
    values.iter().fold(0, |bits, x| bits | x.to_unique_u32()) == 0
}

/// Undoes the factor that [`evaluate`] leaves in its values.
const INVERSE_GAIN: F = F::new(GAIN).inverse_or_zero();

#[inline(never)]
fn multiply(values: &mut [F], factor: F) {
    let (vectors, rest) = Packed::pack_slice_with_suffix_mut(values);
    dispatch!(S => for vector in vectors {
        *vector = (Lanes::<S>::from(*vector) * Lanes::splat(factor)).into();
    });
    for x in rest {
        *x *= factor;
    }
}

/// The coefficients of `factor·f(shift·X)`, for each polynomial `f` whose values are a column.
///
/// Transforming the values again gives `n` times the coefficients, with their indices negated.
fn interpolate(values: RowMajorMatrix<F>, factor: F, shift: F) -> RowMajorMatrix<F> {
    let (height, width) = (values.height(), values.width);
    let transformed = evaluate(values, height).bit_reverse_rows();
    let mut coefficients = Vec::with_capacity(height * width);
    let factors = shift.shifted_powers(factor * INVERSE_GAIN / F::from_usize(height));
    for (i, factor) in factors.take(height).enumerate() {
        coefficients.extend_from_slice(&transformed.row_slice((height - i) % height).unwrap());
        multiply(&mut coefficients[i * width..], factor);
    }
    RowMajorMatrix::new(coefficients, width)
}

/// `GAIN` times the values of each column of coefficients, on the subgroup of order `height`.
///
/// With no high coefficients, the first layers would only make copies. So each block of the result
/// starts as a copy, and is finished while it is in the cache.
fn evaluate(coefficients: RowMajorMatrix<F>, height: usize) -> RowMajorMatrix<F> {
    let (rows, width) = (coefficients.height(), coefficients.width);
    assert!(width >= WIDTH && (4..=1 << MAX_LAYERS).contains(&rows) && height <= 1 << LOG_CODEWORD);
    let mut values = coefficients.values;
    let len = values.len();
    values.reserve_exact(height * width - len);
    for block in 1..height / rows {
        values.extend_from_within(..len);
        transform(&mut values[block * len..], width, block);
    }
    transform(&mut values[..len], width, 0);
    RowMajorMatrix::new(values, width)
}

/// The `w` of each block. The halves of block `b` are the blocks `2b` and `2b + 1` of the next
/// layer, and one table serves every layer: bit `i` of `b` brings a root of order `2^(i + 2)`.
#[inline(always)]
fn twiddles<S: Simd>() -> &'static [Factor] {
    static TABLES: [OnceLock<Vec<Factor>>; 2] = [const { OnceLock::new() }; 2];
    TABLES[usize::from(S::NAME == Portable::NAME)].get_or_init(|| {
        let mut roots = vec![F::ONE];
        for order in 2..=LOG_CODEWORD {
            roots.extend_from_within(..);
            let half = roots.len() / 2;
            multiply(&mut roots[half..], F::two_adic_generator(order));
        }
        roots.into_iter().map(|w| S::factor(w.value())).collect()
    })
}

/// Runs every layer on the block numbered `block`, two layers at a time and depth first.
#[inline(never)]
fn transform(values: &mut [F], width: usize, block: usize) {
    let layers = (values.len() / width).ilog2();
    if layers % 2 == 1 {
        let (low, high) = values.split_at_mut(values.len() / 2);
        dispatch!(S => one_layer::<S>([low, high], &splat::<S>(&twiddles::<S>()[block])));
        transform(low, width, 2 * block);
        transform(high, width, 2 * block + 1);
    } else if layers == 2 {
        last_layers(values, width, block);
    } else {
        dispatch!(S => two_layers::<S, false>(values, twiddles::<S>(), block));
        if layers == 4 {
            return last_layers(values, width, 4 * block);
        }
        for (i, quarter) in values.chunks_exact_mut(values.len() / 4).enumerate() {
            transform(quarter, width, 4 * block + i);
        }
    }
}

/// Finishes the blocks of four rows that are numbered from `first`.
#[inline(never)]
fn last_layers(values: &mut [F], width: usize, first: usize) {
    dispatch!(S => {
        let twiddles = twiddles::<S>();
        for (i, block) in values.chunks_exact_mut(4 * width).enumerate() {
            two_layers::<S, true>(block, twiddles, first + i);
        }
    })
}

#[inline(always)]
fn splat<S: Simd>(&[a, b, c]: &Factor) -> [S::Words; 3] {
    [S::splat(a.cast_unsigned()), S::splat(b.cast_unsigned()), S::splat(c.cast_unsigned())]
}

#[inline(always)]
fn butterfly<S: Simd>(a: S::Words, b: S::Words, w: &[S::Words; 3]) -> (S::Words, S::Words) {
    let product = S::scale(b, w);
    (S::add(a, product), S::sub(a, product))
}

/// Replaces the vectors at each place in some runs of one length by what `$step` makes of them.
///
/// The last vector of a run overlaps the one before it. So it is computed first and stored last,
/// and the lanes in the overlap get the same value twice.
macro_rules! update {
    ($simd:ty, [$($run:ident),*] => $step:expr) => {{
        let len = [$($run.len()),*][0];
        $(let $run = &mut $run[..len];)*
        let last = {
            $(let $run = Lanes::<$simd>::load_words($run.last_chunk().unwrap());)*
            $step
        };
        for i in 0..(len - 1) / WIDTH {
            let step = {
                $(let $run = Lanes::<$simd>::load_words(&$run.as_chunks().0[i]);)*
                $step
            };
            let mut step = step.iter();
            $(Lanes::<$simd>::store_words(*step.next().unwrap(), &mut $run.as_chunks_mut().0[i]);)*
        }
        let mut last = last.iter();
        $(Lanes::<$simd>::store_words(*last.next().unwrap(), $run.last_chunk_mut().unwrap());)*
    }};
}

#[inline(always)]
fn one_layer<S: Simd>([a, b]: [&mut [F]; 2], w: &[S::Words; 3]) {
    update!(S, [a, b] => <[_; 2]>::from(butterfly::<S>(a, b, w)));
}

/// Two layers on one block. The last two of a transform also bring the values back into the field.
#[inline(always)]
fn two_layers<S: Simd, const LAST: bool>(values: &mut [F], twiddles: &[Factor], block: usize) {
    let outer = splat::<S>(&twiddles[block]);
    let (left, right) = (splat::<S>(&twiddles[2 * block]), splat::<S>(&twiddles[2 * block + 1]));
    let quarter = values.len() / 4;
    let (low, high) = values.split_at_mut(2 * quarter);
    let ((a, b), (c, d)) = (low.split_at_mut(quarter), high.split_at_mut(quarter));
    update!(S, [a, b, c, d] => {
        let ((a, c), (b, d)) = (butterfly::<S>(a, c, &outer), butterfly::<S>(b, d, &outer));
        let ((a, b), (c, d)) = (butterfly::<S>(a, b, &left), butterfly::<S>(c, d, &right));
        let mut out = [a, b, c, d];
        if LAST {
            for x in &mut out {
                *x = S::lift(S::shrink(*x));
            }
        }
        out
    });
}
