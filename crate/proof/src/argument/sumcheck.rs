//! The sumcheck over seven variables. The first six are the bits of a lane's number, highest first.
//! Where the seventh is 1, the cells are the blind's and every weight is zero.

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
    mut mask: Mask,
    mut exchange: impl FnMut(usize, &Message) -> E,
) -> Vec<E> {
    let (layout, mut weights) = (batch.equations.layout, batch.spread_weights::<S>());
    let mut point = Vec::with_capacity(ROUNDS);
    let mut play_round = |message: Message| {
        let masked = mask.message();
        let r = exchange(point.len(), &core::array::from_fn(|i| message[i] + masked[i]));
        mask.fold(&r);
        point.push(r);
        r
    };

    // In the first round the cells are still in Z_q, which makes it far cheaper for each lane.
    let lanes = Lanes::derive_table::<S>(layout, &polynomials.rows);
    let r = play_round(sum_pairs::<S, _>(batch, &lanes, &weights, LANES));
    let mut lanes = lanes.fold_into_extension::<S>(&r);
    weights.fold::<S>(&r);

    for count in (1..ROUNDS - 1).map(|round| LANES >> round) {
        lanes.separate_halves::<S>(count);
        weights.separate_halves::<S>(count);
        let r = play_round(sum_pairs::<S, _>(batch, &lanes, &weights, count));
        lanes.fold::<S>(&r);
        weights.fold::<S>(&r);
    }

    let blind = Lanes::derive_lane::<S>(layout, &polynomials.blind);
    lanes.append(blind.values().iter().copied());
    let no_weights = core::iter::repeat_n(Ext::splat(&E::ZERO), weights.values().len());
    weights.append(no_weights);
    play_round(sum_pairs::<S, _>(batch, &lanes, &weights, 2));
    point
}

/// A round's message for `count` lanes, without the mask.
fn sum_pairs<S: Simd, T: Cell<Slots = S::Floats>>(
    batch: &Batch<impl Layout>,
    lanes: &Lanes<T>,
    weights: &Lanes<Extended<S>>,
    count: usize,
) -> Message {
    let mut message = [E::ZERO; ROUND_DEGREE];
    for (cells, weights) in lanes.pairs().zip(weights.pairs()) {
        for (sum, at) in message.iter_mut().zip(POINTS.map(|at| at as i8)) {
            let summands =
                batch.summand::<S, T>(Line { ends: cells, at }, Line { ends: weights, at });
            for slot in 0..S::Floats::SLOTS.min(count / 2) {
                *sum = *sum + summands.slot(slot);
            }
        }
    }
    message
}

/// The verifier's step: a round's polynomial at `r`, given that its values at 0 and 1 sum to `claim`.
pub fn reduce_claim(claim: E, message: &Message, r: &E) -> E {
    let &[at_0, at_2, at_3, at_4, at_5] = message;
    let mut differences = [at_0, claim - at_0, at_2, at_3, at_4, at_5];
    // Newton's form, for the points 0 to 5.
    for order in 1..=ROUND_DEGREE {
        let inverse = F::new(order as u32).inverse();
        for i in (order..=ROUND_DEGREE).rev() {
            differences[i] = (differences[i] - differences[i - 1]) * inverse;
        }
    }
    let terms = differences.into_iter().enumerate();
    terms.rfold(E::ZERO, |sum, (i, difference)| sum.times(&r.plus(-F::new(i as u32))) + difference)
}

/// The verifier's last step: the whole summand at the sumcheck's point, on the folded cells.
pub fn evaluate_summand<S: Simd>(batch: &Batch<impl Layout>, folded: &[E], point: &[E]) -> E {
    let layout = batch.equations.layout;
    let lane = Lanes::derive_lane::<S>(layout, folded);
    let weights = batch.fold_weights::<S>(&Shares::new(point).lanes);
    // The summand is linear in the weights, so the slots' parts of them can be added up afterwards.
    let only = |group| Line { ends: (group, group), at: 0 };
    let parts = batch.summand::<S, _>(only(lane.values()), only(&weights));
    let masked = mask::evaluate_folded(&folded[layout.cell_count()..], point);
    (0..S::Floats::SLOTS).fold(masked, |sum, slot| sum + parts.slot(slot))
}
