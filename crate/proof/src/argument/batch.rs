//! All gates and equations as one sum over the lanes.
//!
//! Gate `j` of lane `l` gets the weight `α^(j+1)·τ^l`, and equation `e` the weight `β^(e+1)`. For a
//! true table the summands of all lanes and the equations' constant add up to zero.

use super::lanes::{Extended, Lanes, Line};
use super::parameters::LANES;
use super::relation::{Equations, Gates, Layout, Relation, Wires};
use super::transcript::Stream;
use crate::field::simd::{Floats, Simd, kernel};
use crate::field::{Base, Cell, E, Ext, Powers, Sum};
use crate::secret::Wiped;

/// A relation, batched with the verifier's first challenges.
pub struct Batch<L> {
    /// The sum of its equations.
    pub equations: Equations<L>,
    /// α, α², and so on.
    gate_weights: Vec<E>,
    /// 1, τ, τ², and so on.
    pub lane_weights: Vec<E>,
}

impl<L: Layout> Batch<L> {
    /// Draws α, τ and β.
    pub fn new(relation: &impl Relation<Layout = L>, mut challenges: Stream) -> Self {
        let [alpha, tau, beta] = core::array::from_fn(|_| challenges.draw_extension());
        let equations = relation.batch_equations(beta);
        assert_eq!(equations.wires.len(), equations.layout.wire_count());
        Self {
            gate_weights: Powers::new(alpha).take(equations.layout.gate_count()).collect(),
            lane_weights: [E::ONE].into_iter().chain(Powers::new(tau)).take(LANES).collect(),
            equations,
        }
    }

    /// The wires' weights in every lane.
    pub fn spread_weights<S: Simd>(&self) -> Lanes<Extended<S>> {
        let mut weights =
            Wiped::with_capacity(LANES / S::Floats::SLOTS * self.equations.wires.len());
        kernel!(S, {
            for lane in (0..LANES).step_by(S::Floats::SLOTS) {
                for index in 0..self.equations.wires.len() {
                    weights.push(self.equations.weight(index, lane));
                }
            }
        });
        Lanes::new(weights, self.equations.wires.len())
    }

    /// The sum of all lanes' weights, each times its share. Each slot has the part of some lanes.
    pub fn fold_weights<S: Simd>(&self, shares: &[E]) -> Vec<Extended<S>> {
        kernel!(S, {
            let mut sums = vec![Sum::zero(); self.equations.wires.len()];
            for lane in (0..LANES).step_by(S::Floats::SLOTS) {
                let share = Ext::load(&shares[lane..]);
                for (index, sum) in sums.iter_mut().enumerate() {
                    self.equations.weight(index, lane).add_to(sum, &share);
                }
            }
            let mut weights = Vec::with_capacity(sums.len());
            for sum in &sums {
                weights.push(sum.total());
            }
            weights
        })
    }

    /// For each lane in a group, the sum of its double gates, without `τ^l`.
    pub fn sum_double_gates<S: Simd, T: Cell<Slots = S::Floats>>(
        &self,
        lane: &Line<T>,
    ) -> Extended<S> {
        let layout = self.equations.layout;
        let weights = &self.gate_weights[..layout.double_gate_count()];
        kernel!(S, {
            let mut gates = GateSum { weights, count: 0, sum: Sum::zero() };
            layout.evaluate_double_gates(lane, &mut gates);
            assert_eq!(gates.count, weights.len());
            gates.sum.total()
        })
    }

    /// The same for its other gates.
    pub fn sum_gates<S: Simd, T: Cell<Slots = S::Floats>>(&self, lane: &Line<T>) -> Extended<S> {
        let layout = self.equations.layout;
        let weights = &self.gate_weights[layout.double_gate_count()..];
        kernel!(S, {
            let mut gates = GateSum { weights, count: 0, sum: Sum::zero() };
            layout.evaluate_gates(lane, &mut gates);
            assert_eq!(gates.count, weights.len());
            gates.sum.total()
        })
    }

    /// The same for its wires, whose weights lie on a line of their own.
    pub fn sum_wires<S: Simd, T: Cell<Slots = S::Floats>>(
        &self,
        lane: &Line<T>,
        weights: (&[Extended<S>], &[Extended<S>]),
    ) -> Extended<S> {
        let layout = self.equations.layout;
        kernel!(S, {
            let mut wires = WireSum { weights, at: lane.at, count: 0, sum: Sum::zero() };
            layout.evaluate_wires(lane, &mut wires);
            assert_eq!(wires.count, layout.wire_count());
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
    weights: (&'a [Ext<V>], &'a [Ext<V>]),
    at: Base<V>,
    count: usize,
    sum: Sum<V>,
}

impl<T: Cell> Wires<T> for WireSum<'_, T::Slots> {
    #[inline(always)]
    fn wire(&mut self, value: T) {
        let (low, high) = self.weights;
        value.add_to(&mut self.sum, &Ext::between(&low[self.count], &high[self.count], self.at));
        self.count += 1;
    }
}
