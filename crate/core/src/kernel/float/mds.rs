//! The MDS layer in floating point: `y[i] = Σ x[j] / (i + j + 1)`.
//!
//! Read [`crate::kernel::hankel`] first. It derives the three steps here, which are to evaluate the input
//! at five points, multiply at each point, and combine the products. Nothing is reduced on the way:
//! inputs are at most [`REDUCED`], and [`SUM_BOUND`] bounds every sum.

use super::layout::{Column, Layout, Third};
pub use super::mds_table::SUM_BOUND;
use super::mds_table::{Block, FOUR_SLOTS, Leaf, ONE_SLOT, PAIRS, Six, TWO_SLOTS, pair};
use super::pass;
use crate::kernel::hankel::{
    AT_INFINITY, AT_MINUS_ONE, AT_ONE, AT_TWO, AT_ZERO, Karatsuba3, POINTS,
};
use crate::kernel::reduce::{REDUCED, debug_assert_bound};
use crate::params::THIRD;
use crate::simd::{JIT, Lanes, in_memory, repeat, settle};

type Three<L> = [<L as Lanes>::Floats; 3];

/// The input and the output of the product at each point of the Toom-3 step.
pub struct Points<L: Lanes> {
    inputs: [Third<L>; POINTS],
    outputs: [Third<L>; POINTS],
    /// The shared products of the first Karatsuba step.
    shared: [[L::Floats; 6]; POINTS],
    /// Written and never read: a store here makes V8 finish a product before it loads the next
    /// one's operands. See [`JIT`].
    anchor: Three<L>,
}

impl<L: Lanes> Points<L> {
    #[inline(always)]
    pub fn new(l: L) -> Self {
        let zero = l.splat(0.0);
        let thirds = [[zero; THIRD]; POINTS];
        Self { inputs: thirds, outputs: thirds, shared: [[zero; _]; _], anchor: [zero; _] }
    }

    /// Takes column `i` of the input, and sets `x0 + p·x1 + p²·x2` at each point `p`.
    #[inline(always)]
    pub fn evaluate(&mut self, l: L, i: usize, [x0, x1, x2]: Column<L>) {
        for x in [x0, x1, x2] {
            debug_assert_bound(l, x, REDUCED);
        }
        let even = x0 + x2;
        let one = even + x1;
        self.inputs[AT_INFINITY][i] = x2;
        self.inputs[AT_ZERO][i] = x0;
        self.inputs[AT_ONE][i] = one;
        self.inputs[AT_MINUS_ONE][i] = even - x1;
        self.inputs[AT_TWO][i] = l.mul_add(x2, l.splat(3.0), one + x1);
    }

    /// Column `i` of the output: third `k` is the sum of `pᵏ` times the product at `p`.
    #[inline(always)]
    pub fn combine(&self, l: L, i: usize) -> Column<L> {
        let at = &self.outputs;
        let (even, odd) =
            (at[AT_ONE][i] + at[AT_MINUS_ONE][i], at[AT_ONE][i] - at[AT_MINUS_ONE][i]);
        let two = at[AT_TWO][i];
        let y = [
            (at[AT_ZERO][i] + two) + even,
            l.mul_add(two, l.splat(2.0), odd),
            l.mul_add(two, l.splat(4.0), at[AT_INFINITY][i]) + even,
        ];
        for y in y {
            debug_assert_bound(l, y, SUM_BOUND);
        }
        y
    }

    /// Multiplies the input at each point by that point's 12 × 12 matrix.
    ///
    /// The first two ways are loops over the points. Unrolled, they would tempt the compiler to load
    /// more of the table than the registers hold.
    #[inline(always)]
    pub fn multiply<Y: Layout<L>>(&mut self, l: L) {
        pass!(
            l,
            match Y::SPAN {
                1 => self.multiply_by_halves(l),
                2 => self.multiply_by_parity::<Y>(l),
                _ => self.multiply_by_exchanges(l),
            }
        )
    }

    /// With a state in each lane, an input is 12 vectors. Karatsuba's halves are six of them each.
    #[inline(always)]
    fn multiply_by_halves(&mut self, l: L) {
        let table = in_memory(&ONE_SLOT);
        let Self { inputs, outputs, shared, anchor } = self;
        let mut sum = shared[0];
        for p in 0..POINTS {
            for i in 0..6 {
                sum[i] = inputs[p][i] + inputs[p][6 + i];
            }
            six(l, &table[p].shared, &sum, |_, y| y, &mut shared[p], anchor);
        }
        for p in 0..POINTS {
            for half in 0..2 {
                let (x, y) = (&inputs[p][6 * half..], &mut outputs[p][6 * half..]);
                six(l, &table[p].own[half], x, |i, own| own + shared[p][i], y, anchor);
            }
        }
    }

    /// With a state in each two lanes, an input is 6 vectors. Karatsuba's halves are the two lanes.
    #[inline(always)]
    fn multiply_by_parity<Y: Layout<L>>(&mut self, l: L) {
        let table = in_memory(&TWO_SLOTS);
        let Self { inputs, outputs, shared, anchor } = self;
        let mut sum = shared[0];
        for index in 0..PAIRS {
            let [a, b] = pair(index);
            for i in 0..6 {
                sum[i] = l.pair_sums(inputs[a][i], inputs[b][i]);
            }
            six(l, &table.shared[index], &sum, |_, y| y, &mut shared[index], anchor);
            settle(inputs);
            settle(shared);
        }
        for p in 0..POINTS {
            let (index, lane) = (p >> 1, p & 1);
            six(
                l,
                &table.own[p],
                &inputs[p],
                #[inline(always)]
                |i, own| own + Y::spread(l, &shared[index][i], lane),
                &mut outputs[p],
                anchor,
            );
        }
    }

    /// With one state in four lanes, an input is 3 vectors, for Karatsuba's three-way step. Every
    /// lane of the output needs every lane of the input, so that passes by in four arrangements.
    #[inline(always)]
    fn multiply_by_exchanges(&mut self, l: L) {
        // Hidden, or the compiler would load the entries ahead of the rounds, and then spill them.
        let table = core::hint::black_box(&FOUR_SLOTS);
        // Written out, so that the vectors stay in registers, and in the order that they get ready.
        self.multiply_point(l, table, AT_ZERO);
        self.multiply_point(l, table, AT_INFINITY);
        self.multiply_point(l, table, AT_ONE);
        self.multiply_point(l, table, AT_MINUS_ONE);
        self.multiply_point(l, table, AT_TWO);
    }

    #[inline(always)]
    fn multiply_point(&mut self, l: L, table: &[Karatsuba3<Block>; POINTS], p: usize) {
        let ([a, b, c, ..], h) = (self.inputs[p], &table[p]);
        // Adding to −0 changes no value, so the compiler drops the first additions.
        let [mut own, mut shared] = [[l.splat(-0.0); 3]; 2];
        for pattern in 0..4 {
            let x = [l.exchange(a, pattern), l.exchange(b, pattern), l.exchange(c, pattern)];
            let sums = [x[0] + x[1], x[0] + x[2], x[1] + x[2]];
            for i in 0..3 {
                own[i] = l.mul_add(l.load(&h.own[i].0[pattern]), x[i], own[i]);
            }
            for i in 0..3 {
                shared[i] = l.mul_add(l.load(&h.shared[i].0[pattern]), sums[i], shared[i]);
            }
        }
        let [a, b, c] = shared;
        self.outputs[p][..3].copy_from_slice(&[own[0] + a + b, own[1] + a + c, own[2] + b + c]);
    }
}

/// `y[i] = finish(i, (h·x)[i])` over six vectors, by one Karatsuba step.
#[inline(always)]
fn six<L: Lanes>(
    l: L,
    h: &Six,
    x: &[L::Floats],
    finish: impl Fn(usize, L::Floats) -> L::Floats,
    y: &mut [L::Floats],
    anchor: &mut Three<L>,
) {
    let shared = three(l, &h.shared, [x[0] + x[3], x[1] + x[4], x[2] + x[5]], None);
    if JIT {
        (anchor[0], anchor[1], anchor[2]) = (shared[0], shared[1], shared[2]);
    }
    for half in 0..2 {
        let at = 3 * half;
        let part = three(l, &h.own[half], [x[at], x[at + 1], x[at + 2]], Some(shared));
        for i in 0..3 {
            y[at + i] = finish(at + i, part[i]);
        }
    }
}

/// `add + h·x` over three vectors, entry by entry.
#[inline(always)]
fn three<L: Lanes>(l: L, h: &Leaf, x: Three<L>, add: Option<Three<L>>) -> Three<L> {
    let mut y = add.unwrap_or(x);
    for j in 0..3 {
        for i in 0..3 {
            let entry = repeat(l, &h.0[i + j]);
            y[i] =
                if j == 0 && add.is_none() { entry * x[j] } else { l.mul_add(entry, x[j], y[i]) };
        }
    }
    y
}
