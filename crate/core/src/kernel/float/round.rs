//! Poseidon's rounds, in floating point.
//!
//! A round adds constants, inverts every element, and multiplies by the MDS matrix. Most layouts do
//! not fit in registers, so that takes five passes over memory:
//!
//! | pass                   | does                                                         |
//! |------------------------|--------------------------------------------------------------|
//! | [`ascend`]             | inversion: multiplies within each column                     |
//! | [`exclude`]            | inversion: multiplies across the columns                     |
//! | [`Fractions::scatter`] | finishes the inversion, and evaluates at the five MDS points |
//! | [`Points::multiply`]   | MDS: multiplies at each point                                |
//! | [`Fractions::gather`]  | MDS: combines the points; adds the next constants; reduces   |
//!
//! Timing decided where one pass ends and the next begins. Merging two saves loads and stores, but
//! makes longer chains of steps that wait for each other, and the processor then sits idle.

use super::invert::{ascend, descend, exclude};
use super::layout::{Column, Layout, Slots, Third};
use super::mds::{Points, SUM_BOUND};
use super::pass;
use crate::kernel::MAX_STATES;
use crate::kernel::reduce::{REDUCED, REDUCIBLE, reduce, to_integer};
use crate::kernel::round_constants::Constants;
use crate::params::{Q, SLOTS, THIRD, WIDTH};
use crate::simd::{Lanes, vectorized};

// A round reduces the last MDS sum, an absorbed element and a round constant together.
const _: () = assert!(SUM_BOUND + (Q as i64 + REDUCED) * REDUCED <= REDUCIBLE);

/// Columns in one turn of a pass's loop. The spare slot is in the very last column, so only the
/// last column of a turn needs to look out for it.
const STEP: usize = 3;

/// States as `numerators / denominator`, with room for the values between passes.
pub struct Fractions<L: Lanes> {
    /// Unreduced, with 0 in the spare slot.
    numerators: Slots<L>,
    /// Reduced and never zero. Each lane has that of its state.
    denominator: L::Floats,
    points: Points<L>,
    columns: [Column<L>; THIRD],
    products: Third<L>,
    /// For the last third: 0 in the spare slot and 1 elsewhere. The matrix has a row and a column
    /// for that slot, and neither may count.
    keep: Third<L>,
}

impl<L: Lanes> Fractions<L> {
    /// All-zero states.
    #[inline(always)]
    pub fn new<Y: Layout<L>>(l: L) -> Self {
        let (zero, one) = (l.splat(0.0), l.splat(1.0));
        let mut keep = [one; _];
        keep[Y::COLUMNS - 1] = l.floats(|lane| (Y::locate(Y::VECTORS - 1, lane).1 < WIDTH).into());
        Self {
            numerators: [zero; _],
            denominator: one,
            points: Points::new(l),
            columns: [[zero; _]; _],
            products: [zero; _],
            keep,
        }
    }

    /// Adds `inputs[k]`, at most 35 elements of `0..q`, to the front of state `k`.
    #[inline(never)]
    pub fn add<Y: Layout<L>>(&mut self, l: L, inputs: &[&[i32]; MAX_STATES]) {
        let vectors = Y::vectors(inputs[0].len());
        vectorized!(
            l,
            for (vector, sum) in self.numerators[..vectors].iter_mut().enumerate() {
                let input = l.floats(|lane| {
                    let (state, slot) = Y::locate(vector, lane);
                    inputs[state].get(slot).map_or(0.0, |&x| x.into())
                });
                *sum = l.mul_add(input, self.denominator, *sum);
            }
        )
    }

    /// The first `len` reduced numerators of each state, with their denominator in the spare slot.
    #[inline(never)]
    pub fn fractions<Y: Layout<L>>(&self, l: L, len: usize) -> [[i32; SLOTS]; MAX_STATES] {
        vectorized!(l, {
            let mut states = [[0; SLOTS]; MAX_STATES];
            for (vector, &sum) in self.numerators[..Y::vectors(len.min(WIDTH))].iter().enumerate() {
                let reduced = reduce(l, sum);
                for lane in 0..L::COUNT {
                    let (state, slot) = Y::locate(vector, lane);
                    states[state][slot] = to_integer(l.float(&reduced, lane));
                }
            }
            for lane in 0..L::COUNT {
                states[Y::locate(0, lane).0][WIDTH] = to_integer(l.float(&self.denominator, lane));
            }
            states
        })
    }

    /// Runs a round for each list of constants. There must be at least one.
    #[inline(never)]
    pub fn rounds<Y: Layout<L>>(&mut self, l: L, rounds: &[Constants]) {
        let n = Y::COLUMNS;
        vectorized!(l, {
            for i in 0..n {
                let column =
                    [self.numerators[i], self.numerators[n + i], self.numerators[2 * n + i]];
                self.enter::<Y>(l, i, column, &rounds[0]);
            }
            let mut later = rounds[1..].iter();
            loop {
                ascend::<L, Y>(l, &mut self.columns, &mut self.products);
                exclude::<L, Y>(l, &mut self.products);
                self.scatter::<Y>(l);
                self.points.multiply::<Y>(l);
                let Some(constants) = later.next() else { break };
                self.gather::<Y>(l, constants);
            }
            for i in 0..n {
                let [a, b, c] = self.points.combine(l, i);
                let slots = &mut self.numerators;
                (slots[i], slots[n + i], slots[2 * n + i]) = (a, b, c * self.keep[i]);
            }
        })
    }

    /// Adds the constants to a column, and reduces it.
    ///
    /// [`ascend`] would not recognise a zero with its sign bit set. A sum is −0 only if both terms
    /// are, and neither a constant nor the denominator is ever zero.
    #[inline(always)]
    fn enter<Y: Layout<L>>(&mut self, l: L, i: usize, column: Column<L>, constants: &Constants) {
        for third in 0..3 {
            let constant = Y::load(l, &constants[THIRD * third + Y::SPAN * i..]);
            self.columns[i][third] =
                reduce(l, l.mul_add(constant, self.denominator, column[third]));
        }
    }

    /// Ends the MDS layer of one round, and adds the constants of the next.
    #[inline(always)]
    fn gather<Y: Layout<L>>(&mut self, l: L, constants: &Constants) {
        pass!(l, {
            for first in (0..Y::COLUMNS).step_by(STEP) {
                for k in 0..STEP {
                    let mut column = self.points.combine(l, first + k);
                    if k == STEP - 1 {
                        column[2] = column[2] * self.keep[first + k];
                    }
                    self.enter::<Y>(l, first + k, column, constants);
                }
            }
        })
    }

    /// Ends the S-box, which leaves the new denominator in the spare slot, and starts the MDS layer.
    #[inline(always)]
    fn scatter<Y: Layout<L>>(&mut self, l: L) {
        pass!(l, {
            let mut last = self.denominator;
            for first in (0..Y::COLUMNS).step_by(STEP) {
                for k in 0..STEP {
                    let mut column = descend(l, &self.columns[first + k], self.products[first + k]);
                    if k == STEP - 1 {
                        last = column[2];
                        column[2] = last * self.keep[first + k];
                    }
                    self.points.evaluate(l, first + k, column);
                }
            }
            self.denominator = Y::spread(l, &last, Y::SPAN - 1);
        })
    }
}
