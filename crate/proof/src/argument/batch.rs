//! All gates and equations as one sum over the lanes.
//!
//! Gate `j` of lane `l` gets the weight `α^(j+1)·τ^l`, and equation `e` the weight `β^(e+1)`. For a
//! true table the summands of all lanes and the equations' constant add up to zero.

use super::lanes::{Extended, Lanes, Line};
use super::parameters::LANES;
use super::relation::{Equations, Gates, Layout, Operands, Relation, Wires};
use super::transcript::Stream;
use crate::field::simd::{Floats, MAX_SLOTS, Simd, kernel};
use crate::field::{Cell, E, Ext, Sum};
use crate::secret::Wiped;

/// A relation, batched with the verifier's first challenges.
pub struct Batch<S: Simd, L> {
    /// The relation's layout.
    pub layout: L,
    /// α, α², and so on.
    gate_weights: Vec<E>,
    /// For each lane, the weight of each wire, and last the weight `τ^l` of its gates.
    pub weights: Lanes<Extended<S>>,
    /// The equations' constant.
    pub constant: E,
}

impl<S: Simd, L: Layout> Batch<S, L> {
    /// Draws α, τ and β.
    pub fn new(relation: &impl Relation<Layout = L>, mut challenges: Stream) -> Self {
        let [alpha, tau, beta] = core::array::from_fn(|_| challenges.draw_extension());
        let Equations { layout, weights: sums, constant } = relation.batch_equations(beta);
        assert_eq!(sums.len(), layout.wire_count());
        let taus: Vec<E> = [E::ONE].into_iter().chain(tau.powers()).take(LANES).collect();

        let (slots, len) = (S::Floats::SLOTS, sums.len() + 1);
        let mut weights = Wiped::with_capacity(LANES / slots * len);
        kernel!(S, {
            for first in (0..LANES).step_by(slots) {
                for wire in &sums {
                    let mut group = [E::ZERO; MAX_SLOTS];
                    for (weight, sum) in group.iter_mut().zip(&wire[first..][..slots]) {
                        *weight = sum.total();
                    }
                    weights.push(Ext::load(&group));
                }
                weights.push(Ext::load(&taus[first..]));
            }
        });
        let gate_weights = alpha.powers().take(layout.gate_count()).collect();
        Self { layout, gate_weights, weights: Lanes::new(weights, len), constant }
    }

    /// The weighted gates and wires of each lane in a group.
    pub fn summand<T>(&self, lane: Line<T>, weights: Line<Extended<S>>) -> Extended<S>
    where
        T: Cell<Slots = S::Floats>,
    {
        kernel!(S, {
            let mut gates = GateSum { weights: &self.gate_weights, count: 0, sum: Sum::zero() };
            self.layout.evaluate_gates(&lane, &mut gates);
            let mut wires = WireSum { weights, count: 0, sum: Sum::zero() };
            self.layout.evaluate_wires(&lane, &mut wires);
            assert!(
                gates.count == self.layout.gate_count() && wires.count == self.layout.wire_count()
            );
            wires.wire(gates.sum.total());
            wires.sum.total()
        })
    }
}

struct GateSum<'a, V> {
    weights: &'a [E],
    count: usize,
    sum: Sum<V>,
}

impl<V: Floats> GateSum<'_, V> {
    #[inline(always)]
    fn next_weight(&mut self) -> Ext<V> {
        self.count += 1;
        Ext::splat(&self.weights[self.count - 1])
    }
}

impl<T: Cell> Gates<T> for GateSum<'_, T::Slots> {
    #[inline(always)]
    fn gate(&mut self, value: T) {
        let weight = self.next_weight();
        value.add_to(&mut self.sum, &weight);
    }

    #[inline(always)]
    fn double_gate(&mut self, x: T, y: T, common: T) {
        let weight = self.next_weight();
        common.add_both_to(x, y, &mut self.sum, &weight);
    }
}

struct WireSum<'a, V> {
    weights: Line<'a, Ext<V>>,
    count: usize,
    sum: Sum<V>,
}

impl<T: Cell> Wires<T> for WireSum<'_, T::Slots> {
    #[inline(always)]
    fn wire(&mut self, value: T) {
        value.add_to(&mut self.sum, &self.weights.get(self.count));
        self.count += 1;
    }
}
