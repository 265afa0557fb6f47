//! `w = A·z − c·t`, checked value by value after a transform of `z`, `c` and `w` together.
//!
//! The transform has four layers of 64 butterflies, each on four values. Slot `s` holds butterfly
//! `s` of every layer on two rows: its inputs, and then its outputs. A bus wires the layers
//! together, with `256·layer + index` as the key of each value. The coefficients' rows send layer 0.
//! The last layer's outputs go nowhere: their row checks `ŵ = Â·ẑ − t̂·ĉ`.
//!
//! **Sound:** the keys and the counts are public, and each key is sent once and received once. So a
//! butterfly's inputs are the outputs of the layer before, or the very numbers that the ranges bound
//! and the sampler wrote. The transform is a ring isomorphism, so the equation holds for all 256
//! values exactly when it holds for the polynomials.

use core::array::from_fn;

use p3_field::PrimeCharacteristicRing;

use super::buses::{Bus, Message};
use super::columns::{Public, Row};
use super::instance::Key;
use super::layout::{N, SLOT_ROWS, SLOTS, coefficient_row};
use super::ring::TWIDDLES;
use super::term::{Linear, Term};
use super::{Family, Sink, Window};
use crate::field::F;

/// One value of each of nine polynomials: four of `z`, `c`, and four of `w`.
pub type Coefficients<T> = [T; 9];
/// Where `c` is among them.
pub const C: usize = 4;
/// Where `w` starts.
pub const W: usize = 5;

const LAYERS: usize = SLOT_ROWS / 2;

/// The public columns. They are zero on the rows that do not use them.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Factors<T> {
    /// On a row of outputs: the twiddle of the first half of the butterfly, and the two of the second.
    pub twiddles: [T; 3],
    /// On a slot's last row: `Â` at each of the row's four values.
    pub a_hat: [[[T; 4]; 4]; 4],
    /// `t̂`, likewise.
    pub t_hat: [[T; 4]; 4],
}

/// Where a butterfly lies.
struct Butterfly {
    /// The row of its inputs.
    row: usize,
    /// It takes the values `first + m·stride`.
    first: usize,
    stride: usize,
    /// The index of its first twiddle.
    twiddle: usize,
}

impl Butterfly {
    fn new(layer: usize, slot: usize) -> Self {
        let stride = SLOTS >> (2 * layer);
        let (block, offset) = (slot / stride, slot % stride);
        let (row, twiddle) = (SLOT_ROWS * slot + 2 * layer, (1 << (2 * layer)) + block);
        Self { row, first: 4 * stride * block + offset, stride, twiddle }
    }
}

/// Sets the twiddles, the key, and the pinned columns of the wiring.
pub fn schedule(rows: &mut [Public<F>], key: &Key) {
    for layer in 0..LAYERS {
        for slot in 0..SLOTS {
            let Butterfly { row, first, stride, twiddle } = Butterfly::new(layer, slot);
            let is_last = layer == LAYERS - 1;
            for (side, count) in [F::NEG_ONE, F::from_bool(!is_last)].into_iter().enumerate() {
                let pinned = &mut rows[row + side].pinned;
                pinned.key = F::new((N * (layer + side) + first) as u32);
                (pinned.stride, pinned.count) = (F::new(stride as u32), count);
            }
            let factors = &mut rows[row + 1].ntt;
            factors.twiddles = [twiddle, 2 * twiddle, 2 * twiddle + 1].map(|k| TWIDDLES[k]);
            if is_last {
                factors.a_hat = from_fn(|m| key.a_hat[first + m]);
                factors.t_hat = from_fn(|m| key.t_hat[first + m]);
            }
        }
    }
}

/// Two layers of the scheme's transform, on polynomial `i` of four inputs.
#[inline(always)]
fn butterfly<T: Term>(
    inputs: &[Coefficients<T>; 4],
    i: usize,
    [outer, left, right]: [T; 3],
) -> [T; 4] {
    let (a, b, c, d) = (inputs[0][i], inputs[1][i], outer * inputs[2][i], outer * inputs[3][i]);
    let (upper, lower) = (left * (b + d), right * (b - d));
    [a + c + upper, a + c - upper, a - c + lower, a - c - lower]
}

/// The constraints.
#[inline(always)]
pub fn constrain<T: Term>(window: &Window<T>, sink: &mut impl Sink<T>) {
    let Window { before, row, public, .. } = window;
    let has_outputs = public.phase[1] + public.phase[3] + public.phase[5] + public.phase[7];
    for i in 0..9 {
        let outputs = butterfly(&before.butterfly, i, public.ntt.twiddles);
        for m in 0..4 {
            sink.zero(Family::Butterfly, has_outputs * (row.butterfly[m][i] - outputs[m]));
        }
    }
    for m in 0..4 {
        let values = &row.butterfly[m];
        for i in 0..4 {
            let a_z = T::dot(&public.ntt.a_hat[m][i], values.first_chunk().unwrap());
            let rest =
                T::dot(&[public.ntt.t_hat[m][i], public.phase[7]], &[values[C], values[W + i]]);
            sink.zero(Family::RingEquation, a_z - rest);
        }
    }
}

/// What a coefficient's row gives to the transform.
fn source<T: Linear>(row: &Row<T>) -> Coefficients<T> {
    from_fn(|i| match i {
        ..C => row.ranges.z_coefficient(i),
        C => row.access.value.clone(),
        _ => row.ranges.w_coefficient(i - W),
    })
}

/// A row's coefficients, whose key is the address that it read, and the four values of its butterfly.
pub fn messages<T: Linear>(row: &Row<T>) -> [Message<T>; 5] {
    let message = |key: &T, values: Coefficients<T>, count: &T| Message {
        bus: Bus::Transform,
        fields: [key.clone()].into_iter().chain(values).collect(),
        count: count.clone(),
    };
    let mut key = row.pinned.key.clone();
    let [a, b, c, d] = row.butterfly.clone().map(|values| {
        let sent = message(&key, values, &row.pinned.count);
        key = key.clone() + row.pinned.stride.clone();
        sent
    });
    [message(&row.access.address, source(row), &row.pinned.is_coefficient), a, b, c, d]
}

/// Fills every butterfly, from the coefficients' rows.
pub fn fill(rows: &mut [Row<F>], public: &[Public<F>]) {
    let mut values: [Coefficients<F>; N] = from_fn(|n| source(&rows[coefficient_row(n)]));
    for layer in 0..LAYERS {
        for slot in 0..SLOTS {
            let Butterfly { row, first, stride, .. } = Butterfly::new(layer, slot);
            let inputs = from_fn(|m| values[first + m * stride]);
            for i in 0..9 {
                let outputs = butterfly(&inputs, i, public[row + 1].ntt.twiddles);
                for m in 0..4 {
                    values[first + m * stride][i] = outputs[m];
                }
            }
            rows[row].butterfly = inputs;
            rows[row + 1].butterfly = from_fn(|m| values[first + m * stride]);
        }
    }
}
