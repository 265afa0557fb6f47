//! Adds up equations as gadgets state them, so that none has to be stored.

use super::family::Family;
use super::term::{Term, Wire};
use crate::field::{Cell, E, F, Powers, Sum};

/// The sum of all equations so far, each times its own power of β.
pub struct Weigher {
    beta: E,
    powers: Powers,
    /// For tests: the one family whose equations count.
    only: Option<Family>,
    /// How many equations there have been.
    pub count: usize,
    /// The weight of each wire.
    pub(super) sums: Vec<Sum<f64>>,
    pub(super) constant: Sum<f64>,
}

impl Weigher {
    pub(super) fn new(beta: E, only: Option<Family>, capacity: usize) -> Self {
        let (powers, sums) = (Powers::new(beta), Vec::with_capacity(capacity));
        Self { beta, powers, only, count: 0, sums, constant: Sum::zero() }
    }

    /// The ratio of each weight to the one before.
    pub fn beta(&self) -> E {
        self.beta
    }

    /// The weight of the next equation.
    #[inline(always)]
    pub fn draw(&mut self, family: Family) -> E {
        self.count += 1;
        let power = self.powers.draw();
        if self.only.is_none_or(|only| only == family) { power } else { E::ZERO }
    }

    /// The weights of the next equations, for a gadget that adds them up in a quicker way.
    pub fn draw_many(&mut self, family: Family, count: usize) -> Vec<E> {
        (0..count).map(|_| self.draw(family)).collect()
    }

    /// Adds `weight·term` to the sum.
    #[inline(always)]
    pub fn add(&mut self, weight: &E, term: &Term) {
        self.add_parts(weight, &term.wires, term.constant);
    }

    /// [`Weigher::add`], for a term that is not worth building.
    #[inline(always)]
    pub fn add_parts(&mut self, weight: &E, wires: &[(Wire, F)], constant: F) {
        if constant != F::ZERO {
            constant.add_to(&mut self.constant, weight);
        }
        for &(Wire(index), factor) in wires {
            factor.add_to(&mut self.sums[index], weight);
        }
    }
}
