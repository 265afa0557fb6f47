//! `holder` and the tag come from one key `k`.
//!
//! ```text
//! holder = first 12 of Permute(k ‖ 0²² ‖ 1)
//! tag    = first 12 of Permute(k ‖ counter ‖ s ‖ 0¹⁰ ‖ 2),  with counter < limit
//! ```
//!
//! `k` has no cells of its own: it is the start of the first permutation's input. Every other element
//! of both inputs has an equation.

use core::array::from_fn;

use crate::field::F;
use crate::statement::circuit::Circuit;
use crate::statement::family::Family;
use crate::statement::inputs::{PLACE_LEN, Place, Statement, Witness};
use crate::statement::poseidon::{RATE, State, WIDTH};
use crate::statement::term::Term;

/// The last element of the input that gives `holder`.
pub const HOLDER_DOMAIN: F = F::small(1);
/// The last element of an input that gives a tag.
pub const TAG_DOMAIN: F = F::small(2);

/// `k ‖ place ‖ 0¹⁰ ‖ domain`.
pub fn lay_out(k: &Place, place: &Place, domain: F) -> State {
    let mut state = [F::ZERO; WIDTH];
    state[..PLACE_LEN].copy_from_slice(k);
    state[PLACE_LEN..RATE].copy_from_slice(place);
    state[WIDTH - 1] = domain;
    state
}

/// Proves the tag, and returns `holder`.
#[inline(never)]
pub fn derive_holder_and_tag(
    circuit: &mut Circuit,
    statement: &Statement,
    witness: &Witness,
) -> [Term; PLACE_LEN] {
    let zeros = Place::default();
    let holder = circuit.permutation(&lay_out(&witness.k, &zeros, HOLDER_DOMAIN));
    let padding = lay_out(&zeros, &zeros, HOLDER_DOMAIN);
    for i in PLACE_LEN..WIDTH {
        circuit.equal(Family::HolderPadding, &holder.input(i), &padding[i].into());
    }

    let mut input = lay_out(&zeros, statement.counter.lowest(), TAG_DOMAIN).map(Term::from);
    for i in 0..PLACE_LEN {
        input[i] = holder.input(i);
    }
    let counter = circuit.number(witness.counter.value(), statement.counter.span());
    input[PLACE_LEN].add_multiple(F::ONE, &counter);
    let tag = circuit.permute(Family::TagInput, &input);
    for i in 0..PLACE_LEN {
        circuit.equal(Family::Tag, &tag.output(i), &statement.tag[i].into());
    }
    from_fn(|i| holder.output(i))
}
