//! Adds up equations as gadgets state them, so that none has to be stored.

use super::family::Family;
use super::lane::{Lane, wire};
use super::term::{Pool, Term};
use crate::argument::{Equations, LANES};
use crate::field::{Cell, E, Sum};

/// The sum of all equations so far, each times its own power of β.
pub struct Weigher {
    beta: E,
    /// The last equation's weight.
    power: E,
    /// For tests: the one family whose equations count.
    only: Option<Family>,
    /// How many equations there have been.
    pub count: usize,
    pools: [Vec<[Sum<f64>; LANES]>; 3],
    constant: Sum<f64>,
}

impl Weigher {
    pub(super) fn new(beta: E, only: Option<Family>) -> Self {
        // The other pools are appended to the first in the end. This is room for the usual ones.
        let mut pools = [300, 32, 96].map(Vec::with_capacity);
        pools[Pool::Fixed as usize].resize(wire::BIT, [Sum::zero(); LANES]);
        Self { beta, power: E::ONE, only, count: 0, pools, constant: Sum::zero() }
    }

    pub(super) fn grow(&mut self, pool: Pool, rows: usize) {
        let pool = &mut self.pools[pool as usize];
        pool.resize(pool.len() + rows, [Sum::zero(); LANES]);
    }

    /// The ratio of each weight to the one before.
    pub fn beta(&self) -> E {
        self.beta
    }

    /// The weight of the next equation.
    pub fn draw(&mut self, family: Family) -> E {
        self.count += 1;
        self.power = self.power.times(&self.beta);
        if self.only.is_none_or(|only| only == family) { self.power } else { E::ZERO }
    }

    /// The weights of the next equations, for a gadget that adds them up in a quicker way.
    pub fn draw_many(&mut self, family: Family, count: usize) -> Vec<E> {
        (0..count).map(|_| self.draw(family)).collect()
    }

    /// Adds `weight·term` to the sum.
    pub fn add(&mut self, weight: &E, term: &Term) {
        term.constant.add_to(&mut self.constant, weight);
        for &(wire, factor) in &term.wires {
            let row = &mut self.pools[wire.pool as usize][usize::from(wire.row)];
            factor.add_to(&mut row[usize::from(wire.lane)], weight);
        }
    }

    pub(super) fn finish(self, layout: Lane) -> Equations<Lane> {
        let [mut weights, bits, pairs] = self.pools;
        weights.extend(bits);
        weights.extend(pairs);
        Equations { layout, weights, constant: self.constant.total() }
    }
}
