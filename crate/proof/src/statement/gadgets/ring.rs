//! `z` is short, `w = A·z − c·t` in `Z_q[X]/(X²⁵⁶ + 1)`, and `w1` is the high part of `w`.
//!
//! **The ranges** come from the digits' gates. `z + 130991` lies in `0..=261982`, which is
//! `‖z‖∞ < γ1 − β`. A coefficient of `w` is *defined* as `2¹⁷·high + low − 65535`. With `high` in
//! `0..=55` and `low` in `0..2¹⁷`, `w + 65535` takes each value below `q − 1` once, and `high` is that
//! of `Decompose`. The one value left is −1, where `Decompose` wraps round to a high part of zero.
//! There `low` is −1, which a gate allows only where `high` is zero.
//!
//! **The product** is 1,024 linear equations, one for each coefficient of `w`. Written out, they would
//! have 1.3 million terms. But their sum needs only each wire's weight, which a recurrence gives.

use core::array::from_fn;

use crate::field::simd::{Simd, dispatch, kernel};
use crate::field::{Combination, DEGREE, E, Ext, F, Q, combine};
use crate::secret::{Wiped, equals};
use crate::statement::circuit::Circuit;
use crate::statement::family::Family;
use crate::statement::key::{Key, N, RANK};
use crate::statement::term::{Term, Wire};
use crate::statement::weigher::Weigher;

/// The largest magnitude of a coefficient of `z`.
pub const MAX_Z: i32 = 130_991;
/// What is added to `w`, so that its low part starts at zero.
pub const LOW_OFFSET: i32 = 65_535;
/// Bits in the low part.
pub const LOW_BITS: u32 = 17;

/// Returns `w1`, one polynomial after the other.
#[inline(never)]
pub fn multiply(circuit: &mut Circuit, key: &Key, z: &[[F; N]; RANK], c: Vec<Term>) -> Vec<Term> {
    let mut w = [[F::ZERO; RANK]; N];
    if circuit.is_filling() {
        let c = from_fn(|n| circuit.value(&c[n]));
        for (column, factor) in key.columns.iter().zip(z.iter().chain([&c])) {
            add_product(w.as_flattened_mut(), column.as_flattened(), factor);
        }
    }

    let mut numbers = Vec::with_capacity(RANK * N);
    for (i, n) in (0..RANK * N).map(|index| (index / N, index % N)) {
        let (low, high) = decompose(w[n][i]);
        let shifted_z = (z[i][n] + F::small(MAX_Z)).value().cast_signed();
        numbers.push(circuit.coefficient([shifted_z, low, high]));
    }
    if let Some(weigher) = circuit.weigher() {
        dispatch!(S => kernel!(S, weigh_product::<S>(weigher, key, &numbers, &c)));
    }
    numbers.iter().map(|&[_, _, high]| high.into()).collect()
}

/// The low and the high part of a coefficient of `w`, as the digits hold them.
pub fn decompose(w: F) -> (i32, i32) {
    let shifted = (w + F::small(LOW_OFFSET)).value();
    let wraps = equals(shifted, Q - 1).cast_signed();
    let shifted = shifted.cast_signed() - wraps * (Q - 1).cast_signed();
    ((shifted & ((1 << LOW_BITS) - 1)) - wraps, shifted >> LOW_BITS)
}

/// `sum += column·factor`, for four interleaved polynomials.
fn add_product(sum: &mut [F], column: &[F], factor: &[F; N]) {
    /// As many sums as fit in registers.
    const PART: usize = 16;
    // The column times `X^n` is the part of this that starts `n` coefficients before the middle.
    let doubled: Wiped<F> = column.iter().map(|&x| -x).chain(column.iter().copied()).collect();
    for (part, sum) in sum.as_chunks_mut::<PART>().0.iter_mut().enumerate() {
        let shifted = |n: usize| doubled[RANK * (N - n) + PART * part..].first_chunk().unwrap();
        let product: [F; PART] = combine((0..N).map(shifted).zip(factor.iter().copied()));
        *sum = from_fn(|i| sum[i] + product[i]);
    }
}

/// Adds the equations `(key·(z ‖ c))[i][n] − w[i][n] = 0`, in the order of `256·i + n`.
#[inline(always)]
fn weigh_product<S: Simd>(weigher: &mut Weigher, key: &Key, numbers: &[[Wire; 3]], c: &[Term]) {
    let (beta, weights) = (weigher.beta(), weigher.draw_many(Family::Ring, RANK * N));
    for (weight, &[_, low, high]) in weights.iter().zip(numbers) {
        let minus_w = [(high, -F::small(1 << LOW_BITS)), (low, -F::ONE)];
        weigher.add_parts(weight, &minus_w, F::small(LOW_OFFSET));
    }

    // Coefficient `n` of the vector weighs what its column times `X^n` does. One more factor X moves
    // each coefficient to the next equation, which multiplies its weight by β. The top coefficient
    // would so get the weight after its row's last. It comes round to the first instead, negated.
    let wraps: [E; RANK] = from_fn(|i| -(weights[N * i + N - 1].times(&beta) + weights[N * i]));
    let mut sums: [E; RANK + 1] = from_fn(|j| {
        let entries = (0..RANK * N).map(|index| key.columns[j][index % N][index / N]);
        Ext(combine(weights.iter().map(|weight| &weight.0).zip(entries)))
    });
    let beta = beta.to_matrix();
    for n in 0..N {
        for (j, weight) in sums.iter_mut().enumerate() {
            match numbers.get(N * j + n) {
                Some(&[z, _, _]) => weigher.add_parts(weight, &[(z, F::ONE)], -F::small(MAX_Z)),
                None => weigher.add(weight, &c[n]),
            }
            let mut sum = Combination::<S::Floats, DEGREE>::zero();
            for i in 0..DEGREE {
                sum.add(&beta[i].0, weight.0[i]);
            }
            for i in 0..RANK {
                sum.add(&wraps[i].0, key.columns[j][N - 1 - n][i]);
            }
            *weight = Ext(sum.total());
        }
    }
}
