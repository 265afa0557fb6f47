//! The sumcheck over seven variables. The first six are the bits of a lane's number, highest first.
//! Where the seventh is 1, the cells are the blind's and every weight is zero.

use core::array::from_fn;

use super::batch::Batch;
use super::commitment::{Polynomials, Shares};
use super::lanes::{Extended, Lanes, Line};
use super::mask::{self, Mask};
use super::parameters::{LANES, POINTS, ROUND_DEGREE, ROUNDS};
use super::relation::Layout;
use crate::field::simd::{Floats, Simd};
use crate::field::{Cell, E, Ext, F};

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
    let mut rounds = Rounds { exchange, mask, gates: E::ZERO, scale: E::ONE, point: Vec::new() };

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

/// Two polynomials in a round's variable, at 1, 2, 3 and 4.
struct Samples {
    /// `G`, of degree 4: the gates of each pair of lanes, times `τ^l` for the first of the two.
    gates: [E; 4],
    /// `W`, of degree 3: the weighted wires.
    wires: [E; 4],
}

/// Makes each message from four samples, though its degree is five.
///
/// The second lane of each pair weighs the same `ratio` times the first. So without the mask a
/// message is `scale·(1 + t·(ratio − 1))·G(t) + W(t)`, and `G(0)` follows from the round before.
struct Rounds<X> {
    exchange: X,
    mask: Mask,
    /// `G(0) + ratio·G(1)`. It starts at zero, since a true table meets every gate.
    gates: E,
    /// The weight of the first lane's gates.
    scale: E,
    point: Vec<E>,
}

impl<X: FnMut(usize, &Message) -> E> Rounds<X> {
    fn play(&mut self, samples: &Samples, ratio: &E) -> E {
        let [at_1, at_2, at_3, at_4] = samples.gates;
        let gates = [self.gates - ratio.times(&at_1), at_1, at_2, at_3, at_4];
        let scale = |t: &E| self.scale.times(&t.times(&ratio.plus(-F::ONE)).plus(F::ONE));

        let masked = self.mask.message();
        let message = from_fn(|i| {
            let t = E::embed(F::signed(POINTS[i]));
            let wires = interpolate(samples.wires, &t.plus(-F::ONE));
            scale(&t).times(&interpolate(gates, &t)) + wires + masked[i]
        });
        let r = (self.exchange)(self.point.len(), &message);
        (self.gates, self.scale) = (interpolate(gates, &r), scale(&r));
        self.mask.fold(&r);
        self.point.push(r);
        r
    }
}

/// The samples of a round that has `count` lanes.
fn sum_pairs<S: Simd, T: Cell<Slots = S::Floats>>(
    batch: &Batch<impl Layout>,
    lanes: &Lanes<T>,
    weights: &Lanes<Extended<S>>,
    count: usize,
) -> Samples {
    let mut sums = Samples { gates: [E::ZERO; _], wires: [E::ZERO; _] };
    let groups = batch.lane_weights.chunks(S::Floats::SLOTS);
    for ((cells, weights), lane_weights) in lanes.pairs().zip(weights.pairs()).zip(groups) {
        for (i, at) in (1..=4).enumerate() {
            let [gates, wires] =
                batch.summand::<S, T>(Line { ends: cells, at }, Line { ends: weights, at });
            for (slot, lane_weight) in lane_weights.iter().enumerate().take(count / 2) {
                sums.gates[i] = sums.gates[i] + gates.slot(slot).times(lane_weight);
                sums.wires[i] = sums.wires[i] + wires.slot(slot);
            }
        }
    }
    sums
}

/// The value at `at` of the polynomial that has these values at 0, 1, 2 and so on, in Newton's form.
fn interpolate<const LEN: usize>(mut differences: [E; LEN], at: &E) -> E {
    for order in 1..LEN {
        let inverse = F::new(order as u32).inverse();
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
    let only = |group| Line { ends: (group, group), at: 1 };
    let [gates, wires] = batch.summand::<S, _>(only(lane.values()), only(&weights));

    let lanes = shares.iter().zip(&batch.lane_weights);
    let lane_weight = lanes.fold(E::ZERO, |sum, (share, weight)| sum + share.times(weight));
    let masked = mask::evaluate_folded(&folded[layout.cell_count()..], point);
    // The wires are linear in their weights, so the slots' parts of those are added up afterwards.
    let rest = masked + gates.slot(0).times(&lane_weight);
    (0..S::Floats::SLOTS).fold(rest, |sum, slot| sum + wires.slot(slot))
}
