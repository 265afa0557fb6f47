//! Poseidon's rounds, on limbs.
//!
//! | pass                   | does                                                         |
//! |------------------------|--------------------------------------------------------------|
//! | [`Fractions::invert`]  | the product tree, and evaluating at the five MDS points      |
//! | [`Points::multiply`]   | MDS: multiplies at each point                                |
//! | [`Fractions::gather`]  | MDS: combines the points; adds the next constants; reduces   |
//!
//! The spare slot carries the denominator through the S-box, as in the floating-point kernel.

use core::ops::Range;

use super::arithmetic::{ALIGN, Denominator, FOLDED, Field, REDUCIBLE, debug_assert_bound};
use super::invert::Tree;
use super::mds::{Points, SUM_BOUND};
use super::{LANES, columns, locate};
use crate::kernel::reduce::to_integer;
use crate::kernel::round_constants::ROUND_CONSTANTS;
use crate::params::{ROUNDS, SLOTS, THIRD, WIDTH};
use crate::simd::quad::{Ints, Pairs, Quads};
use crate::simd::{in_memory, store_now, vectorized};

/// The bound on either part of a numerator: an MDS sum, an absorbed element and a round constant.
const NUMERATOR: i64 = SUM_BOUND + 2 * Denominator::BOUND;
const _: () = assert!(NUMERATOR + FOLDED <= REDUCIBLE);

/// One round's constants, split for [`Denominator::times`].
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Constants([u32; SLOTS]);

/// States as numerators over a denominator, with room for the values between passes.
pub struct Fractions {
    field: Field,
    /// The numerators are the output of the MDS layer, not yet combined.
    points: Points,
    /// Never zero. Each lane has that of its state.
    denominator: Denominator,
    /// The high parts of the numerators, folded. Storing them makes V8 finish with those before it
    /// loads the low parts, which would not fit in the registers as well.
    folded: [Ints; 3],
    tree: Tree,
    /// For the last third of each column: all ones in the spare slot. The matrix has a row and a
    /// column for that slot, and neither may count.
    spare: [Ints; THIRD],
    /// Made for each sponge from the floating-point kernel's constants. That takes a few hundred
    /// cycles, and a second table would add 3 KB to the download.
    constants: [Constants; ROUNDS],
    /// The layout.
    span: usize,
}

impl Fractions {
    /// All-zero states, in the narrowest layout that holds `count` of them.
    #[inline(always)]
    pub fn new(q: Quads, count: usize) -> Self {
        let span = LANES >> count.next_power_of_two().ilog2();
        let (field, last) = (Field::new(q), columns(span) - 1);
        let mut spare = [q.ints(|_| 0); _];
        spare[last] = q.ints(|lane| -i32::from(locate(span, last, 2, lane).1 == WIDTH));
        let denominator = Denominator::new(&field, field.one, |lane| lane);
        let mut constants = [Constants([0; _]); _];
        for (split, round) in constants.iter_mut().zip(in_memory(&ROUND_CONSTANTS)) {
            for (split, &constant) in split.0.iter_mut().zip(round) {
                *split = Denominator::split(to_integer(constant));
            }
        }
        Self {
            constants,
            field,
            points: Points::new(q),
            denominator,
            folded: [field.one; _],
            tree: Tree::new(q),
            spare,
            span,
        }
    }

    /// Adds `inputs[k]`, at most 35 elements of `0..q`, to the front of state `k`.
    #[inline(never)]
    pub fn add(&mut self, q: Quads, inputs: &[&[i32]; LANES]) {
        vectorized!(
            q,
            match self.span {
                4 => self.add_in_layout::<4>(q, inputs),
                2 => self.add_in_layout::<2>(q, inputs),
                _ => self.add_in_layout::<1>(q, inputs),
            }
        )
    }

    #[inline(always)]
    fn add_in_layout<const SPAN: usize>(&mut self, q: Quads, inputs: &[&[i32]; LANES]) {
        let len = inputs[0].len();
        let inputs = inputs.map(|input| &input[..len]);
        for third in 0..3 {
            for i in 0..columns(SPAN) {
                if locate(SPAN, i, third, 0).1 >= len {
                    return;
                }
                let input = q.ints(|lane| {
                    let (state, slot) = locate(SPAN, i, third, lane);
                    inputs[state].get(slot).map_or(0, |&x| x)
                });
                let numerators = self.denominator.times(Denominator::split_lanes(input));
                self.points.add(i, third, numerators);
            }
        }
    }

    /// Runs the rounds in `range`.
    #[inline(never)]
    pub fn rounds(&mut self, q: Quads, range: Range<usize>) {
        for round in range {
            match self.span {
                4 => self.round::<4>(q, round),
                2 => self.round::<2>(q, round),
                _ => self.round::<1>(q, round),
            }
        }
    }

    #[inline(always)]
    fn round<const SPAN: usize>(&mut self, q: Quads, round: usize) {
        self.gather::<SPAN>(q, round);
        self.invert::<SPAN>(q);
        self.points.multiply::<SPAN>(q);
    }

    /// The low or the high parts of the numerators of `state + constants`, for column `i`. If that
    /// may hold the spare slot, the matrix's row for it is cleared first.
    #[inline(always)]
    fn numerators<const HIGH: bool>(
        &self,
        i: usize,
        may_be_last: bool,
        constants: [Pairs; 3],
    ) -> [Ints; 3] {
        let mut column = self.points.combine::<HIGH>(i);
        if may_be_last {
            column[2] = column[2].clear(self.spare[i]);
        }
        for third in 0..3 {
            column[third] =
                column[third] + *self.denominator.times(constants[third]).part::<HIGH>();
            debug_assert_bound(column[third], NUMERATOR);
        }
        column
    }

    /// Ends the last round's MDS layer, adds the constants, and hands the reduced sums to the S-box.
    #[inline(never)]
    fn gather<const SPAN: usize>(&mut self, q: Quads, round: usize) {
        vectorized!(q, {
            let (f, last) = (self.field, columns(SPAN) - 1);
            for i in 0..last {
                self.gather_column::<SPAN>(q, &f, round, i, false);
            }
            self.gather_column::<SPAN>(q, &f, round, last, true);
        })
    }

    #[inline(always)]
    fn gather_column<const SPAN: usize>(
        &mut self,
        q: Quads,
        f: &Field,
        round: usize,
        i: usize,
        is_last: bool,
    ) {
        let from = &self.constants[round].0[SPAN * i..];
        let constants = [
            q.pairs::<SPAN>(from),
            q.pairs::<SPAN>(&from[THIRD..]),
            q.pairs::<SPAN>(&from[2 * THIRD..]),
        ];
        let high = self.numerators::<true>(i, is_last, constants);
        for third in 0..3 {
            store_now(&mut self.folded[third], f.fold(high[third]));
        }
        let low = self.numerators::<false>(i, is_last, constants);
        for third in 0..3 {
            let slots = f.reduce_folded(low[third], self.folded[third]);
            self.tree.set::<SPAN>(f, i, third, slots);
        }
    }

    /// The S-box, which leaves the new denominator in the spare slot, and the start of the MDS layer.
    #[inline(never)]
    fn invert<const SPAN: usize>(&mut self, q: Quads) {
        vectorized!(q, {
            let Self { tree, points, spare, .. } = self;
            let (f, mut last) = (self.field, spare[0]);
            tree.multiply::<SPAN>(&f);
            tree.finish::<SPAN>(
                &f,
                #[inline(always)]
                |i, [a, b, c]| {
                    last = c;
                    // Only the second half of the columns can hold the spare slot.
                    let c = if 2 * i < columns(SPAN) { c } else { c.clear(spare[i]) };
                    points.evaluate(&f, i, [a, b, c]);
                },
            );
            self.denominator =
                Denominator::new(&self.field, last >> ALIGN, |lane| lane | (SPAN - 1));
        })
    }

    /// Each state as reduced numerators, with their denominator in the spare slot.
    #[inline(never)]
    pub fn fractions(&self, q: Quads) -> [[i32; SLOTS]; LANES] {
        vectorized!(q, {
            let mut states = [[0; SLOTS]; LANES];
            for i in 0..columns(self.span) {
                // The spare slot is 0, so adding 1 there gives the denominator.
                let (zero, one) = (q.ints(|_| 0), self.field.one & self.spare[i]);
                let constants = [zero.halves(), zero.halves(), Denominator::split_lanes(one)];
                let low = self.numerators::<false>(i, true, constants);
                let high = self.numerators::<true>(i, true, constants);
                for third in 0..3 {
                    let reduced =
                        self.field.reduce_folded(low[third], self.field.fold(high[third]));
                    for lane in 0..LANES {
                        let (state, slot) = locate(self.span, i, third, lane);
                        states[state][slot] = reduced.lane(lane);
                    }
                }
            }
            states
        })
    }
}
