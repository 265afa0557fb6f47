//! Poseidon: a permutation in each slot, at three rounds a row.
//!
//! Only the S-box outputs `y` are stored. An S-box input `x` is a round constant plus a row of MDS
//! times the outputs before it, which is linear. So that the first round looks like the others, a
//! slot's first row holds the loaded state's preimage under MDS where a round row has its last outputs.
//!
//! **Sound:** `x·(xy − 1) = 0` forces `y = 1/x` unless `x = 0`. Then `y·(xy − 1) = −y`, so the second
//! constraint forces `y = 0`. Each output is therefore a function of the loaded state.

use core::array::from_fn;
use std::sync::LazyLock;

use p3_field::PrimeCharacteristicRing;

use super::columns::{Public, Row};
use super::layout::{SLOT_ROWS, slot_rows};
use super::term::Term;
use super::{Family, Sink, Window};
use crate::field::F;

/// Elements in the state.
pub const WIDTH: usize = zkdilithium::zk::STATE_LENGTH;
/// Elements that one permutation absorbs.
pub const RATE: usize = 24;
/// Rounds in a row.
pub const ROW_ROUNDS: usize = 3;
/// Rounds in a permutation.
pub const ROUNDS: usize = ROW_ROUNDS * (SLOT_ROWS - 1);

/// A state, or the S-box outputs of one round.
pub type State<T> = [T; WIDTH];

static ROUND_CONSTANTS: LazyLock<[State<F>; ROUNDS]> =
    LazyLock::new(|| zkdilithium::zk::prover::round_constants().map(|round| round.map(F::signed)));

/// The MDS matrix has `1 / (i + j + 1)` in row `i` and column `j`, so each row is a window of this.
static RECIPROCALS: [F; 2 * WIDTH - 1] = {
    let (mut reciprocals, mut i) = ([F::ZERO; _], 0);
    while i < reciprocals.len() {
        reciprocals[i] = F::new(i as u32 + 1).inverse_or_zero();
        i += 1;
    }
    reciprocals
};

/// MDS is a Hilbert matrix, whose inverse is `D·MDS·D` for the diagonal matrix with
/// `D[i] = (−1)ⁱ·(n + i)! / (i!²·(n − i − 1)!)`. So `D[0] = n`, and `D[i] / D[i − 1] = (i² − n²) / i²`.
static DIAGONAL: State<F> = {
    let (mut diagonal, mut i, n) = ([F::new(WIDTH as u32); _], 1, WIDTH as i32);
    while i < n {
        let ratio = F::signed(i * i - n * n).times(F::signed(i * i).inverse_or_zero());
        diagonal[i as usize] = diagonal[i as usize - 1].times(ratio);
        i += 1;
    }
    diagonal
};

/// `MDS·y`.
#[inline(always)]
pub fn mix<T: Term>(y: &State<T>) -> State<T> {
    let mut x = *y;
    for i in 0..WIDTH {
        x[i] = T::combine(y, RECIPROCALS[i..].first_chunk().unwrap());
    }
    x
}

/// [`mix`], compiled once for the table's own elements.
#[inline(never)]
pub fn mix_elements(y: &State<F>) -> State<F> {
    mix(y)
}

/// The `y` with `MDS·y = x`.
#[inline(never)]
pub fn unmix(x: &State<F>) -> State<F> {
    let scale = |x: &State<F>| from_fn(|i| x[i] * DIAGONAL[i]);
    scale(&mix_elements(&scale(x)))
}

/// Sets the phases and the round constants.
pub fn schedule(rows: &mut [Public<F>]) {
    for slot in rows.chunks_exact_mut(SLOT_ROWS) {
        for (phase, row) in slot.iter_mut().enumerate() {
            row.phase[phase] = F::ONE;
        }
        for (row, constants) in slot[1..].iter_mut().zip(ROUND_CONSTANTS.as_chunks().0) {
            row.round_constants = *constants;
        }
    }
}

/// The constraints.
#[inline(always)]
pub fn constrain<T: Term>(window: &Window<T>, sink: &mut impl Sink<T>) {
    let Window { before, row, public, state, .. } = window;
    let has_rounds = T::one() - public.phase[0];
    let mut inputs = *state;
    for round in 0..ROW_ROUNDS {
        if round > 0 {
            inputs = mix(&row.sboxes[round - 1]);
        }
        for i in 0..WIDTH {
            let (x, y) = (inputs[i] + public.round_constants[round][i], row.sboxes[round][i]);
            let not_inverses = has_rounds * (x * y - T::one());
            sink.zero(Family::Inverse, x * not_inverses);
            sink.zero(Family::ZeroStaysZero, y * not_inverses);
        }
    }
    for i in 0..WIDTH {
        sink.zero(Family::Preimage, public.phase[1] * (state[i] - before.sboxes[0][i]));
    }
}

/// The S-box outputs of a round, by one inversion. A zero counts as 1 in the products.
fn sboxes(state: &State<F>, round: usize) -> State<F> {
    let x: State<F> = from_fn(|i| state[i] + ROUND_CONSTANTS[round][i]);
    let was_zero = x.map(F::one_if_zero);
    let (mut y, mut product) = (x, F::ONE);
    for i in 0..WIDTH {
        (y[i], product) = (product, product * (x[i] + was_zero[i]));
    }
    let mut inverse = product.inverse_or_zero();
    for i in (0..WIDTH).rev() {
        (y[i], inverse) = (y[i] * inverse - was_zero[i], inverse * (x[i] + was_zero[i]));
    }
    y
}

/// The permutation, outside the table.
#[inline(never)]
pub fn permutation(state: &State<F>) -> State<F> {
    (0..ROUNDS).fold(*state, |state, round| mix_elements(&sboxes(&state, round)))
}

/// Fills a slot whose state has been loaded.
pub fn permute(rows: &mut [Row<F>], slot: usize) {
    let [loaded, _, preimage] = &mut rows[slot_rows(slot).start].sboxes;
    *preimage = unmix(loaded);
    fill_rounds(rows, slot, 0);
}

/// Fills the rounds of a slot from `first` on, each from the cells before it.
pub fn fill_rounds(rows: &mut [Row<F>], slot: usize, first: usize) {
    let rows = &mut rows[slot_rows(slot)];
    for round in first..ROUNDS {
        let (from, to) = (round + ROW_ROUNDS - 1, round + ROW_ROUNDS);
        let state = mix_elements(&rows[from / ROW_ROUNDS].sboxes[from % ROW_ROUNDS]);
        rows[to / ROW_ROUNDS].sboxes[to % ROW_ROUNDS] = sboxes(&state, round);
    }
}

/// The output of the slot before `slot`.
pub fn previous_output(rows: &[Row<F>], slot: usize) -> State<F> {
    let last = (slot_rows(slot).start + rows.len() - 1) % rows.len();
    mix_elements(&rows[last].sboxes[ROW_ROUNDS - 1])
}
