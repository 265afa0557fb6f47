//! `Challenge(μ, w1) = c̃`.
//!
//! Every element of every input has an equation, so neither the capacity nor the end of the last
//! block is the prover's to choose.

use core::array::from_fn;

use crate::field::F;
use crate::statement::circuit::Circuit;
use crate::statement::family::Family;
use crate::statement::key::{N, RANK};
use crate::statement::poseidon::{RATE, WIDTH};
use crate::statement::term::Term;

/// `w1` has its four polynomials one after the other. The hash takes them interleaved.
#[inline(never)]
pub fn hash_challenge(circuit: &mut Circuit, mu: &[Term; RATE], w1: &[Term], c_tilde: &[Term]) {
    let interleaved = (0..RANK * N).map(|i| &w1[i % RANK * N + i / RANK]);
    let input: Vec<&Term> = mu.iter().chain(interleaved).collect();

    let mut state: [Term; WIDTH] = from_fn(|_| Term::default());
    for block in input.chunks(RATE) {
        for (element, added) in state.iter_mut().zip(block) {
            element.add_multiple(F::ONE, added);
        }
        let permutation = circuit.permute(Family::ChallengeChain, &state);
        state = from_fn(|i| permutation.output(i));
    }
    for (hashed, expected) in state.iter().zip(c_tilde) {
        circuit.equal(Family::Challenge, hashed, expected);
    }
}
