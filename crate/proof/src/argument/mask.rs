//! The mask that hides the sumcheck's messages.
//!
//! It is `Σ s^d·A_d` for `d` in `0..5`, where `s` is the sum of the seven variables, and `A_d` is
//! seven mask cells read as one element of the extension. Like every cell, `A_d` is linear in each
//! variable, so the mask has degree 5, as the rest of the summand does.

use super::commitment::Polynomials;
use super::parameters::{LANES, MASK_CELLS, POINTS, ROUND_DEGREE};
use crate::field::{Cell, DEGREE, E, Ext, F};
use crate::secret::Wiped;

/// `A_0` to `A_4`, at one point.
type Coefficients = [E; ROUND_DEGREE];

/// The mask on the points that the sumcheck has yet to sum over.
pub struct Mask {
    /// A point's index has the next variable as its highest bit, and the blind's as its lowest.
    points: Wiped<Coefficients>,
    /// The sum of the challenges so far.
    bound: E,
}

impl Mask {
    /// The mask whose cells start at `first`.
    pub fn new(polynomials: &Polynomials, first: usize) -> Self {
        let (rows, blind) = (&polynomials.rows[first..], read(&polynomials.blind[first..]));
        let in_lane = |lane: usize| {
            core::array::from_fn(|d| Ext(core::array::from_fn(|i| rows[DEGREE * d + i][lane])))
        };
        Self {
            points: (0..LANES).flat_map(|lane| [in_lane(lane), blind]).collect(),
            bound: E::ZERO,
        }
    }

    /// `H`: the sum over all 128 points.
    pub fn total(&self) -> E {
        let terms = self.points.iter().enumerate();
        terms.fold(E::ZERO, |sum, (x, point)| {
            sum + evaluate(point, E::embed(F::new(x.count_ones())))
        })
    }

    /// The mask's part of the next message.
    pub fn message(&self) -> [E; ROUND_DEGREE] {
        let (low, high) = self.points.split_at(self.points.len() / 2);
        POINTS.map(F::signed).map(|at| {
            low.iter().zip(high).enumerate().fold(E::ZERO, |sum, (rest, (low, high))| {
                let point = core::array::from_fn(|d| E::between(&low[d], &high[d], at));
                sum + evaluate(&point, self.bound.plus(at + F::new(rest.count_ones())))
            })
        })
    }

    /// Sets the next variable to `r`.
    pub fn fold(&mut self, r: &E) {
        let half = self.points.len() / 2;
        let (low, high) = self.points.split_at_mut(half);
        for (low, &high) in low.as_flattened_mut().iter_mut().zip(high.as_flattened()) {
            *low = *low + (high - *low).times(r);
        }
        self.points.truncate(half);
        self.bound = self.bound + *r;
    }
}

/// The mask at the sumcheck's point, from the folded cells that start with its own.
pub fn evaluate_folded(cells: &[E], point: &[E]) -> E {
    evaluate(&read(cells), point.iter().fold(E::ZERO, |sum, &r| sum + r))
}

/// `A_d = Σ X^i·cells[7d + i]`.
fn read(cells: &[E]) -> Coefficients {
    let groups = cells[..MASK_CELLS].as_chunks::<DEGREE>().0;
    core::array::from_fn(|d| groups[d].iter().rfold(E::ZERO, |sum, &cell| sum.times_x() + cell))
}

fn evaluate(coefficients: &Coefficients, s: E) -> E {
    coefficients.iter().copied().rev().reduce(|sum, a| sum.times(&s) + a).unwrap()
}
