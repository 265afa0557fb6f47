//! What each permutation starts from. This chains the slots into the statement's four hashes.
//!
//! ```text
//! loaded = keep·(previous output) + constant + absorb·block + bounded·(a number) + shift·(output, one place on)
//! ```
//!
//! | slot      | loaded state                                                                  |
//! |-----------|-------------------------------------------------------------------------------|
//! | `TAG`     | `k ‖ counter ‖ scope ‖ 0¹⁰ ‖ 2`; the output starts with the public tag        |
//! | `HOLDER`  | `k ‖ 0²² ‖ 1`, with the block's first half held over from `TAG`               |
//! | `PLACES`  | `KeyState` plus `holder ‖ place 0`; then the last output plus two more places |
//! | `MU`      | the last output's first 24 elements, which are μ, and 11 zeros                |
//! | `W1`      | the last output plus a block of high parts                                    |
//! | `BALL`    | `2 ‖ c̃ ‖ 0²²`, where c̃ is the last output's first 12 elements                 |
//! | the rest  | the last output                                                               |
//!
//! **Sound:** every selector is public, so each loaded element is a constant, an earlier output, a
//! bounded number, or a cell of the block, or a sum of those. A block is absorbed only where the
//! statement lets the prover choose (`k` and the hidden places) or where it is tied to `w`. A shown
//! place is in the constant, and so is all of a bounded one but its excess over the minimum.

use p3_field::PrimeCharacteristicRing;

use super::columns::{Public, Row};
use super::instance::{Instance, Known, PLACE_LEN};
use super::layout::{
    BALL, HOLDER, MU, N, PLACES, SLOT_COEFFICIENTS, SLOT_ROWS, TAG, W1, coefficient_row, slot_rows,
};
use super::poseidon::{self, RATE, State, WIDTH};
use super::term::Term;
use super::witness::Witness;
use super::{Family, Sink, TAG_LEN, Window, ranges};
use crate::field::F;

/// The last element of the state that makes `holder`.
pub const HOLDER_DOMAIN: F = F::ONE;
/// The last element of the state that makes a tag.
pub const TAG_DOMAIN: F = F::TWO;
/// The first element of the state that `SampleInBall` starts from.
pub const BALL_DOMAIN: F = F::TWO;

/// The public columns. All but `hold` and `in_w1` are zero outside a slot's first row.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Selectors<T> {
    /// Whether the previous output's first 12, next 12 and last 11 elements stay.
    pub keep: [T; 3],
    /// Whether its first 12 elements move one place on.
    pub shift: T,
    /// Whether each half of the block is added.
    pub absorb: [T; 2],
    /// Whether the first number of each pair of `z` gadgets is added, at the start of each half.
    pub bounded: [T; 2],
    /// What is added in any case.
    pub constant: State<T>,
    /// Whether each half of the block equals that of the row before.
    pub hold: [T; 2],
    /// Whether the previous output is the tag.
    pub is_tag: T,
    /// Whether the row stands for four elements of a block of `w1`.
    pub in_w1: T,
}

/// The slot and the half of each place: `k` twice, the counter, and then the credential's.
fn places(instance: &Instance) -> impl Iterator<Item = (usize, usize, Known)> {
    let own = [(TAG, 0, Known::Hidden), (HOLDER, 0, Known::Hidden), (TAG, 1, instance.counter)];
    // `holder` takes the first half of the first slot.
    let signed = (1..).zip(instance.places).map(|(i, known)| (PLACES.start + i / 2, i % 2, known));
    own.into_iter().chain(signed)
}

/// Sets the selectors, and the bounds of the counter and the attributes.
pub fn schedule(rows: &mut [Public<F>], instance: &Instance) {
    for (slot, rows) in rows.chunks_exact_mut(SLOT_ROWS).enumerate() {
        for row in &mut rows[1..] {
            row.inputs.hold = [F::ONE; 2];
        }
        for row in &mut rows[..SLOT_COEFFICIENTS] {
            row.inputs.in_w1 = F::from_bool(W1.contains(&slot));
        }
        let first = &mut rows[0].inputs;
        match slot {
            TAG => first.constant[WIDTH - 1] = TAG_DOMAIN,
            HOLDER => {
                first.constant[WIDTH - 1] = HOLDER_DOMAIN;
                (first.hold[0], first.is_tag) = (F::ONE, F::ONE);
            }
            _ if slot == PLACES.start => {
                (first.keep[0], first.constant) = (F::ONE, instance.key.key_state);
            }
            MU => first.keep[..2].fill(F::ONE),
            BALL => (first.constant[0], first.shift) = (BALL_DOMAIN, F::ONE),
            _ => (first.keep, first.absorb) = ([F::ONE; 3], [F::from_bool(W1.contains(&slot)); 2]),
        }
    }
    for (slot, half, known) in places(instance) {
        let Public { inputs, pairs, .. } = &mut rows[slot_rows(slot).start];
        let constant = match known {
            Known::Hidden => {
                inputs.absorb[half] = F::ONE;
                continue;
            }
            Known::Shown(place) => place,
            Known::Bounded { lowest, span } => {
                (inputs.bounded[half], pairs[half]) = (F::ONE, ranges::Pair::up_to(span));
                lowest
            }
        };
        for (sum, element) in inputs.constant[PLACE_LEN * half..].iter_mut().zip(constant) {
            *sum += element;
        }
    }
}

/// The state that a row should load.
#[inline(always)]
fn loaded<T: Term>(
    selectors: &Selectors<T>,
    output: &State<T>,
    block: &[T; RATE],
    z: &[T; 4],
) -> State<T> {
    let mut state = selectors.constant;
    for i in 0..WIDTH {
        state[i] = state[i] + selectors.keep[i / PLACE_LEN] * output[i];
    }
    for i in 0..RATE {
        state[i] = state[i] + selectors.absorb[i / PLACE_LEN] * block[i];
    }
    for half in 0..2 {
        state[PLACE_LEN * half] = state[PLACE_LEN * half] + selectors.bounded[half] * z[2 * half];
    }
    for i in 0..PLACE_LEN {
        state[i + 1] = state[i + 1] + selectors.shift * output[i];
    }
    state
}

/// The constraints.
#[inline(always)]
pub fn constrain<T: Term>(window: &Window<T>, sink: &mut impl Sink<T>) {
    let Window { before, row, public, tag, state, z, high } = window;
    let selectors = &public.inputs;
    let expected = loaded(selectors, state, &row.block, z);
    for i in 0..WIDTH {
        sink.zero(Family::Load, public.phase[0] * row.sboxes[0][i] - expected[i]);
    }
    for i in 0..RATE {
        sink.zero(Family::Hold, selectors.hold[i / PLACE_LEN] * (row.block[i] - before.block[i]));
    }
    for i in 0..TAG_LEN {
        sink.zero(Family::Tag, selectors.is_tag * (state[i] - T::constant(tag[i])));
    }
    // Row `j` of a slot vouches for elements `4j..4j + 4`. Past the last coefficient they are zero,
    // which is what absorbing a short block means.
    let phases = public.phase.first_chunk::<SLOT_COEFFICIENTS>().unwrap();
    for i in 0..4 {
        let mut candidates = *phases;
        for j in 0..SLOT_COEFFICIENTS {
            candidates[j] = row.block[4 * j + i];
        }
        let difference = T::dot(phases, &candidates) - public.pinned.is_coefficient * high[i];
        sink.zero(Family::HighBlock, selectors.in_w1 * difference);
    }
}

/// Writes `values` to a slot's block from `at`, on all its rows.
pub fn set_block(rows: &mut [Row<F>], slot: usize, at: usize, values: &[F]) {
    for row in &mut rows[slot_rows(slot)] {
        row.block[at..][..values.len()].copy_from_slice(values);
    }
}

/// Fills in what is secret about each place.
pub fn fill_places(rows: &mut [Row<F>], instance: &Instance, witness: &Witness) {
    let own = [&witness.k[..], &witness.k, core::slice::from_ref(&witness.counter)];
    let values = own.into_iter().chain(witness.places.iter().map(|place| &place[..]));
    for ((slot, half, known), values) in places(instance).zip(values) {
        match known {
            Known::Hidden => set_block(rows, slot, PLACE_LEN * half, values),
            Known::Shown(_) => {}
            Known::Bounded { lowest, span } => {
                let digits = &mut rows[slot_rows(slot).start].ranges;
                digits.set_pair(half, values[0] - lowest[0], F::new(span));
            }
        }
    }
}

/// Copies the high parts of `w` to the blocks that absorb them.
pub fn fill_high_blocks(rows: &mut [Row<F>]) {
    for n in 0..N {
        let row = coefficient_row(n);
        let high = rows[row].ranges.high.each_ref().map(ranges::number);
        set_block(rows, row / SLOT_ROWS, 4 * (row % SLOT_ROWS), &high);
    }
}

/// Loads a slot's state.
pub fn load(rows: &mut [Row<F>], public: &[Public<F>], slot: usize) {
    let (output, first) = (poseidon::previous_output(rows, slot), slot_rows(slot).start);
    let row = &mut rows[first];
    let z = row.ranges.z.each_ref().map(ranges::number);
    row.sboxes[0] = loaded(&public[first].inputs, &output, &row.block, &z);
}
