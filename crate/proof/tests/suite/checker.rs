//! Fills tables, tells which constraints they break, and hands them to the real prover and verifier.

use std::collections::BTreeSet;

use zkdilithium_proof::internals::argument::{
    self, Digest, Equations, Gates, LANES, Layout, Operands, Rejection, Relation, Row, Table, Wires,
};
use zkdilithium_proof::internals::field::{E, F};
use zkdilithium_proof::internals::statement::circuit::{Circuit, Site};
use zkdilithium_proof::internals::statement::family::Family;
use zkdilithium_proof::internals::statement::lane::Lane;

use crate::support::random;

/// Stands for the hash of a statement.
pub const DIGEST: Digest = [7; 32];

/// Gives the value of a cell, from its honest one.
pub type Liar<'a> = &'a dyn Fn(Site, F) -> F;

pub const HONEST: Liar = &|_, honest| honest;

/// Some gadgets, as a relation. It is the only one here, so that the argument is compiled once.
#[derive(Clone, Copy)]
pub struct Gadgets<'a>(pub &'a dyn Fn(&mut Circuit));

impl Relation for Gadgets<'_> {
    type Layout = Lane;

    fn batch_equations(&self, beta: E) -> Equations<Lane> {
        self.weigh(beta, None)
    }
}

impl Gadgets<'_> {
    fn weigh(self, beta: E, only: Option<Family>) -> Equations<Lane> {
        let mut circuit = Circuit::weighing(beta, only);
        self.0(&mut circuit);
        circuit.into_equations()
    }

    /// The equations, or those of one family, at a β that no test has fitted its table to.
    pub fn add_up(self, only: Option<Family>) -> Equations<Lane> {
        self.weigh(random("beta").draw_extension(), only)
    }

    pub fn fill(self, liar: Liar) -> Filled {
        let (mut bits, mut pairs) = (0, 0);
        let mut count = |site, honest| {
            match site {
                Site::Fixed(..) => {}
                Site::Bit(index) => bits = index + 1,
                Site::Pair(index, _) => pairs = index + 1,
            }
            liar(site, honest)
        };
        let mut circuit = Circuit::filling(Some(&mut count));
        self.0(&mut circuit);
        let (layout, table) = (circuit.layout(), circuit.into_table());
        Filled { layout, table, bits, pairs }
    }

    /// The families of the gates and the equations that a table breaks.
    pub fn find_broken(self, filled: &Filled) -> BTreeSet<Family> {
        let lanes: Vec<Evaluated> = (0..LANES).map(|lane| filled.evaluate(lane)).collect();
        let mut broken = BTreeSet::new();
        for lane in &lanes {
            let gates = filled.layout.gate_families().zip(&lane.gates);
            broken.extend(gates.filter(|(_, gate)| **gate != [F::ZERO; 2]).map(|(name, _)| name));
        }
        let miss = |only| {
            let equations = self.add_up(only);
            let mut miss = equations.constant;
            for (lane, values) in lanes.iter().enumerate() {
                for (wire, &value) in values.wires.iter().enumerate() {
                    miss = miss + equations.weight(wire, lane) * value;
                }
            }
            miss
        };
        // Once the families that were found account for the whole miss, the others add nothing.
        let mut unexplained = miss(None);
        for &family in Family::ALL.iter().filter(|&&family| family > Family::Bit) {
            if unexplained == E::ZERO {
                break;
            }
            let part = miss(Some(family));
            broken.extend((part != E::ZERO).then_some(family));
            unexplained = unexplained - part;
        }
        assert_eq!(unexplained, E::ZERO, "each equation has a family");
        broken
    }

    /// Whether the table that a liar fills breaks nothing.
    pub fn accepts(self, liar: Liar) -> bool {
        self.find_broken(&self.fill(liar)).is_empty()
    }

    pub fn prove(self, table: Table) -> Vec<u8> {
        argument::prove(&self, &DIGEST, table, &[1; 32])
    }

    pub fn verify(self, proof: &[u8]) -> Result<(), Rejection> {
        argument::verify(&self, &DIGEST, proof)
    }
}

/// A table, and how many bits and pairs its gadgets took.
pub struct Filled {
    pub layout: Lane,
    pub table: Table,
    pub bits: usize,
    pub pairs: usize,
}

impl Filled {
    pub fn read_lane(&self, lane: usize) -> Vec<F> {
        self.table.iter().map(|row: &Row| row[lane]).collect()
    }

    pub fn evaluate(&self, lane: usize) -> Evaluated {
        evaluate(self.layout, &self.read_lane(lane))
    }
}

/// The values in one lane. A gate has two, which are its coefficients of 1 and of X.
#[derive(Default)]
pub struct Evaluated {
    pub gates: Vec<[F; 2]>,
    pub wires: Vec<F>,
}

pub fn evaluate(layout: Lane, cells: &[F]) -> Evaluated {
    let mut derived = vec![F::ZERO; layout.operand_count() - cells.len()];
    layout.derive(cells, &mut derived);
    let (operands, mut evaluated) = (Plain([cells, &derived].concat()), Evaluated::default());
    layout.evaluate_double_gates(&operands, &mut evaluated);
    layout.evaluate_gates(&operands, &mut evaluated);
    layout.evaluate_wires(&operands, &mut evaluated);
    evaluated
}

struct Plain(Vec<F>);

impl Operands<F> for Plain {
    fn get(&self, index: usize) -> F {
        self.0[index]
    }
}

impl Gates<F> for Evaluated {
    fn gate(&mut self, value: F) {
        self.gates.push([value, F::ZERO]);
    }

    fn double_gate(&mut self, x: F, y: F, common: F) {
        self.gates.push([x * common, y * common]);
    }
}

impl Wires<F> for Evaluated {
    fn wire(&mut self, value: F) {
        self.wires.push(value);
    }
}
