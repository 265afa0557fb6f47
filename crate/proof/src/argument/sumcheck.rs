//! The sumcheck over seven variables. The first six are the bits of a lane's number, highest first.
//! Where the seventh is 1, the cells are the blind's and every weight is zero.

use core::array::from_fn;
use std::sync::LazyLock;

use super::batch::Batch;
use super::commitment::{Polynomials, Shares};
use super::lanes::{Extended, Lanes, Line};
use super::mask::{self, Mask};
use super::parameters::{LANES, POINTS, ROUND_DEGREE, ROUNDS};
use super::relation::Layout;
use crate::field::simd::{Floats, MAX_SLOTS, Simd, kernel};
use crate::field::{Base, Cell, E, Ext, F};

/// A round's polynomial, at each of [`POINTS`].
pub type Message = [E; ROUND_DEGREE];

/// The prover's side. `exchange` sends a round's message and returns its challenge.
/// The result is all the challenges: the point at which the polynomials must be folded.
pub fn prove<S: Simd>(
    batch: &Batch<impl Layout>,
    polynomials: &Polynomials,
    mask: Mask,
    exchange: impl FnMut(usize, &Message) -> E,
) -> Vec<E> {
    let (layout, mut weights) = (batch.equations.layout, batch.spread_weights::<S>());
    // A true table meets every gate, and every equation.
    let claims = Parts { double_gates: E::ZERO, gates: E::ZERO, wires: -batch.equations.constant };
    let mut rounds = Rounds { exchange, mask, claims, scale: E::ONE, point: Vec::new() };

    // In the first round the cells are still in Z_q, which makes it far cheaper for each lane.
    let lanes = Lanes::derive_table::<S, _>(layout, &polynomials.rows);
    let samples = sum_pairs::<S, _>(batch, &lanes, &weights, LANES);
    let r = rounds.play(&samples, &batch.lane_weights[LANES / 2]);
    let mut lanes = lanes.fold_into_extension::<S>(&r);
    weights.fold::<S>(&r);

    for count in (1..ROUNDS - 1).map(|round| LANES >> round) {
        lanes.separate_halves::<S>(count);
        weights.separate_halves::<S>(count);
        let samples = sum_pairs::<S, _>(batch, &lanes, &weights, count);
        let r = rounds.play(&samples, &batch.lane_weights[count / 2]);
        lanes.fold::<S>(&r);
        weights.fold::<S>(&r);
    }

    let blind = Lanes::derive_lane::<S>(layout, &polynomials.blind);
    lanes.append(blind.values().iter().copied());
    let no_weights = core::iter::repeat_n(Ext::splat(&E::ZERO), weights.values().len());
    weights.append(no_weights);
    rounds.play(&sum_pairs::<S, _>(batch, &lanes, &weights, 2), &E::ZERO);
    rounds.point
}

/// Three polynomials in a round's variable, at one point. Each is a sum over the pairs of lanes.
#[derive(Clone, Copy)]
struct Parts {
    /// `D`, of degree 3: the double gates, times `τ^l` for the first lane of the pair.
    double_gates: E,
    /// `G`, of degree 4: the other gates, likewise.
    gates: E,
    /// `W`, of degree 3: the weighted wires.
    wires: E,
}

/// Where the parts are sampled. Only `G` needs the last.
const SAMPLES: [i32; 4] = [1, -1, 2, -2];

/// Makes each message from three or four samples, though its degree is five.
///
/// The second lane of each pair weighs the same `ratio` times the first. So without the mask a
/// message is `scale·(1 + t·(ratio − 1))·(D(t) + G(t)) + W(t)`, and each part's value at 0 follows
/// from the round before.
struct Rounds<X> {
    exchange: X,
    mask: Mask,
    /// `D(0) + ratio·D(1)`, the same for `G`, and `W(0) + W(1)`.
    claims: Parts,
    /// The weight of the first lane's gates.
    scale: E,
    point: Vec<E>,
}

impl<X: FnMut(usize, &Message) -> E> Rounds<X> {
    fn play(&mut self, &[at_1, at_minus_1, at_2, at_minus_2]: &[Parts; 4], ratio: &E) -> E {
        let at_0 = Parts {
            double_gates: self.claims.double_gates - ratio.times(&at_1.double_gates),
            gates: self.claims.gates - ratio.times(&at_1.gates),
            wires: self.claims.wires - at_1.wires,
        };
        let cubic = [at_minus_1, at_0, at_1, at_2];
        let quartic = [at_minus_2, at_minus_1, at_0, at_1, at_2];
        let evaluate = |t: &E| Parts {
            double_gates: interpolate(cubic.map(|at| at.double_gates), &t.plus(F::ONE)),
            gates: interpolate(quartic.map(|at| at.gates), &t.plus(F::small(2))),
            wires: interpolate(cubic.map(|at| at.wires), &t.plus(F::ONE)),
        };
        let scale = |t: &E| self.scale.times(&t.times(&ratio.plus(-F::ONE)).plus(F::ONE));

        let masked = self.mask.message();
        let message = from_fn(|i| {
            let t = E::embed(F::signed(POINTS[i]));
            let Parts { double_gates, gates, wires } = evaluate(&t);
            scale(&t).times(&(double_gates + gates)) + wires + masked[i]
        });
        let r = (self.exchange)(self.point.len(), &message);
        (self.claims, self.scale) = (evaluate(&r), scale(&r));
        self.mask.fold(&r);
        self.point.push(r);
        r
    }
}

/// The parts at each of [`SAMPLES`], in a round that has `count` lanes.
///
/// Where the pairs are too few to fill the slots, each copy of them takes another sample.
fn sum_pairs<S: Simd, T: Cell<Slots = S::Floats>>(
    batch: &Batch<impl Layout>,
    lanes: &Lanes<T>,
    weights: &Lanes<Extended<S>>,
    count: usize,
) -> [Parts; 4] {
    let (slots, pairs) = (S::Floats::SLOTS, S::Floats::SLOTS.min(count / 2));
    let mut sums = [Parts { double_gates: E::ZERO, gates: E::ZERO, wires: E::ZERO }; _];
    let groups = lanes.pairs().zip(weights.pairs()).zip(batch.lane_weights.chunks(slots));
    for ((ends, weights), lane_weights) in groups {
        for first in (0..SAMPLES.len()).step_by(slots / pairs) {
            let sample = |slot: usize| first + slot % slots / pairs;
            let at: [F; MAX_SLOTS] = from_fn(|slot| F::small(SAMPLES[sample(slot)]));
            let line = Line { ends, at: kernel!(S, Base::load(&at)) };
            let gates = batch.sum_gates::<S, T>(&line);
            // The last sample of `D` and `W` is not needed, and is found only beside another.
            let cubic = (first + 1 < SAMPLES.len()).then(|| {
                (batch.sum_double_gates::<S, T>(&line), batch.sum_wires::<S, T>(&line, weights))
            });
            for slot in 0..slots {
                let (sum, lane_weight) = (&mut sums[sample(slot)], &lane_weights[slot % pairs]);
                sum.gates = sum.gates + gates.slot(slot).times(lane_weight);
                if let Some((double_gates, wires)) = &cubic {
                    sum.double_gates =
                        sum.double_gates + double_gates.slot(slot).times(lane_weight);
                    sum.wires = sum.wires + wires.slot(slot);
                }
            }
        }
    }
    sums
}

/// The value at `at` of the polynomial that has these values at 0, 1, 2 and so on, in Newton's form.
fn interpolate<const LEN: usize>(mut differences: [E; LEN], at: &E) -> E {
    static INVERSES: LazyLock<[F; ROUND_DEGREE]> =
        LazyLock::new(|| from_fn(|i| F::new(i as u32 + 1).inverse()));
    for order in 1..LEN {
        let inverse = INVERSES[order - 1];
        for i in (order..LEN).rev() {
            differences[i] = (differences[i] - differences[i - 1]) * inverse;
        }
    }
    let terms = differences.into_iter().enumerate();
    terms.rfold(E::ZERO, |sum, (i, difference)| sum.times(&at.plus(-F::new(i as u32))) + difference)
}

/// The verifier's step: a round's polynomial at `r`, given that its values at 0 and 1 sum to `claim`.
pub fn reduce_claim(claim: E, message: &Message, r: &E) -> E {
    let &[at_0, at_2, at_3, at_4, at_5] = message;
    interpolate([at_0, claim - at_0, at_2, at_3, at_4, at_5], r)
}

/// The verifier's last step: the whole summand at the sumcheck's point, on the folded cells.
pub fn evaluate_summand<S: Simd>(batch: &Batch<impl Layout>, folded: &[E], point: &[E]) -> E {
    let (layout, shares) = (batch.equations.layout, Shares::new(point).lanes);
    let (lane, weights) =
        (Lanes::derive_lane::<S>(layout, folded), batch.fold_weights::<S>(&shares));
    let line = Line { ends: (lane.values(), lane.values()), at: kernel!(S, Base::splat(F::ZERO)) };
    let gates =
        batch.sum_double_gates::<S, _>(&line).slot(0) + batch.sum_gates::<S, _>(&line).slot(0);
    let wires = batch.sum_wires::<S, _>(&line, (&weights, &weights));

    let lanes = shares.iter().zip(&batch.lane_weights);
    let lane_weight = lanes.fold(E::ZERO, |sum, (share, weight)| sum + share.times(weight));
    let masked = mask::evaluate_folded(&folded[layout.cell_count()..], point);
    // The wires are linear in their weights, so the slots' parts of those are added up afterwards.
    let rest = masked + gates.times(&lane_weight);
    (0..S::Floats::SLOTS).fold(rest, |sum, slot| sum + wires.slot(slot))
}
