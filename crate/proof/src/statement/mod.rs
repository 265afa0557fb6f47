//! What a presentation proves, as a relation for the argument.
//!
//! `lane.rs` has the cells, gates and wires of a lane. `circuit.rs` hands them out, and each file in
//! `gadgets/` is an ordinary function over that, which says what it proves and why it is exact.
//! [`Statement::build`] joins the gadgets.

pub mod circuit;
pub mod family;
pub mod gadgets;
pub mod inputs;
pub mod key;
pub mod lane;
pub mod poseidon;
pub mod term;
pub mod weigher;

use self::circuit::Circuit;
use self::gadgets::{challenge, holder, places, revocation, ring, sampler};
pub use self::inputs::{Statement, Witness};
use self::lane::Lane;
use crate::argument::{Equations, Relation, Table};
use crate::field::E;

impl Statement<'_> {
    /// Runs every gadget. What they allocate and tie depends on the statement alone.
    ///
    /// The signature's values go round in a circle: c̃ is sampled to `c`, `c` and `z` give `w`, and
    /// `w` must hash to c̃ again.
    pub fn build(&self, circuit: &mut Circuit, witness: &Witness) {
        let holder = holder::derive_holder_and_tag(circuit, self, witness);
        let mu = places::absorb_places(circuit, self, &holder, &witness.places);
        let (c_tilde, c) = sampler::sample_in_ball(circuit, &witness.c_tilde);
        let w1 = ring::multiply(circuit, self.key, &witness.z, c);
        challenge::hash_challenge(circuit, &mu, &w1, &c_tilde);
        if let Some(list) = self.revoked {
            revocation::exclude(circuit, &holder, list);
        }
    }

    /// The table for a witness, with no branch, index or division on it. Nothing is checked.
    pub fn fill(&self, witness: &Witness) -> Table {
        let mut circuit = Circuit::filling(None);
        self.build(&mut circuit, witness);
        circuit.into_table()
    }
}

impl Relation for Statement<'_> {
    type Layout = Lane;

    fn batch_equations(&self, beta: E) -> Equations<Lane> {
        let mut circuit = Circuit::weighing(beta, None);
        self.build(&mut circuit, &Witness::BLANK);
        circuit.into_equations()
    }
}
