//! μ is the hash of `holder` and 15 places, each of which meets its constraint.
//!
//! A place has no cells of its own: it is what a permutation's input adds to the state before it.
//! So a hidden place needs no equation at all, and any other has one for each of its elements.

use core::array::from_fn;

use crate::field::F;
use crate::statement::circuit::Circuit;
use crate::statement::family::Family;
use crate::statement::inputs::{Constraint, PLACE_COUNT, PLACE_LEN, Place, Statement, compare};
use crate::statement::poseidon::{RATE, WIDTH};
use crate::statement::term::Term;

/// Returns μ.
#[inline(never)]
pub fn absorb_places(
    circuit: &mut Circuit,
    statement: &Statement,
    holder: &[Term; PLACE_LEN],
    places: &[Place; PLACE_COUNT],
) -> [Term; RATE] {
    let mut values = [holder.each_ref().map(|term| circuit.value(term)); 1 + PLACE_COUNT];
    values[1..].copy_from_slice(places);

    let mut state = statement.key.key_state.map(Term::from);
    let mut absorbed = Vec::with_capacity(values.as_flattened().len());
    for block in values.as_flattened().chunks_exact(RATE) {
        let added = |i: usize| block.get(i).copied().unwrap_or(F::ZERO);
        let permutation = circuit.permutation(&from_fn(|i| circuit.value(&state[i]) + added(i)));
        absorbed.extend((0..RATE).map(|i| permutation.input(i) - &state[i]));
        for i in RATE..WIDTH {
            circuit.equal(Family::Capacity, &permutation.input(i), &state[i]);
        }
        state = from_fn(|i| permutation.output(i));
    }

    let (first, rest) = absorbed.split_at(PLACE_LEN);
    for (absorbed, holder) in first.iter().zip(holder) {
        circuit.equal(Family::Holder, absorbed, holder);
    }
    for (place, constraint) in rest.as_chunks().0.iter().zip(&statement.places) {
        constrain(circuit, place, constraint);
    }
    from_fn(|i| state[i].clone())
}

#[inline(never)]
fn constrain(circuit: &mut Circuit, place: &[Term; PLACE_LEN], constraint: &Constraint) {
    let value = place.each_ref().map(|term| circuit.value(term));
    let expected = match constraint {
        Constraint::Hidden => return,
        Constraint::Exactly(expected) => expected.map(Term::from),
        // The excess is at most the span, so the sum does not wrap round q.
        Constraint::Within(range) => {
            let mut expected = range.lowest().map(Term::from);
            let excess = circuit.number((value[0] - range.lowest()[0]).value(), range.span());
            expected[0].add_multiple(F::ONE, &excess);
            expected
        }
        // With exactly one bit set, the sum of the members times their bits is that member.
        Constraint::OneOf(members) => {
            let members = members.places();
            let chosen = (0..).zip(members).map(|(i, member)| i * compare(&value, member)).sum();
            let bits = circuit.choice(chosen, members.len());
            from_fn(|i| Term::combine(bits.iter().zip(members.iter().map(|member| member[i]))))
        }
    };
    for (element, expected) in place.iter().zip(&expected) {
        circuit.equal(Family::Place, element, expected);
    }
}
