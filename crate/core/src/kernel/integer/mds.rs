//! The MDS layer on limbs. [`hankel`](crate::kernel::hankel) derives its three steps, and
//! [`super::mds_table`] says how a dot product multiplies by an entry.

use super::LANES;
use super::arithmetic::{ALIGN, Field, REDUCED, REDUCIBLE, Sum, debug_assert_bound};
pub use super::mds_table::SUM_BOUND;
use super::mds_table::{Block, FOUR_SLOTS, Leaf, ONE_SLOT, TWO_SLOTS, Three};
use crate::kernel::hankel::{
    AT_INFINITY, AT_MINUS_ONE, AT_ONE, AT_TWO, AT_ZERO, Karatsuba, POINTS,
};
use crate::params::THIRD;
use crate::simd::quad::{Ints, Pairs, Quads};
use crate::simd::{in_memory, store_now, vectorized};

// The input at the point 2 is summed before it is reduced again.
const _: () = assert!((1 + 2 + 4) * (REDUCED << ALIGN) <= REDUCIBLE);

/// The input and the output of the product at each point of the Toom-3 step.
pub struct Points {
    inputs: [[Pairs; THIRD]; POINTS],
    outputs: [[Sum; POINTS]; THIRD],
    /// The shared products of the first Karatsuba step.
    shared: [[Sum; 6]; POINTS],
    /// Written and never read: a store here makes V8 finish a product before it loads the next
    /// one's operands. See [`store_now`].
    anchor: [Sum; 3],
}

impl Points {
    #[inline(always)]
    pub fn new(q: Quads) -> Self {
        let zero = q.ints(|_| 0);
        let sum = Sum { low: zero, high: zero };
        let inputs = [[zero.halves(); _]; _];
        Self { inputs, outputs: [[sum; _]; _], shared: [[sum; _]; _], anchor: [sum; _] }
    }

    /// Takes column `i` of the input, reduced and aligned, and sets `x0 + p·x1 + p²·x2` at each
    /// point `p`.
    #[inline(always)]
    pub fn evaluate(&mut self, f: &Field, i: usize, [x0, x1, x2]: [Ints; 3]) {
        let limbs = |aligned: Ints| {
            debug_assert_bound(aligned, REDUCED << ALIGN);
            aligned.halves_shifting_low(ALIGN)
        };
        let (a, b, c) = (limbs(x0), limbs(x1), limbs(x2));
        let even = a + c;
        self.inputs[AT_ZERO][i] = a;
        self.inputs[AT_ONE][i] = even + b;
        self.inputs[AT_MINUS_ONE][i] = even - b;
        self.inputs[AT_INFINITY][i] = c;
        // Seven times a limb would leave no room for the Karatsuba steps.
        self.inputs[AT_TWO][i] = limbs(f.reduce_aligned(x0 + ((x1 + (x2 << 1)) << 1)));
    }

    /// The low or the high parts of column `i` of the output: third `k` is the sum of `pᵏ` times
    /// the product at `p`.
    #[inline(always)]
    pub fn combine<const HIGH: bool>(&self, i: usize) -> [Ints; 3] {
        let at = |point: usize| *{ self.outputs[i][point] }.part::<HIGH>();
        let (one, minus_one, two) = (at(AT_ONE), at(AT_MINUS_ONE), at(AT_TWO));
        let (even, odd) = (one + minus_one, one - minus_one);
        [even + at(AT_ZERO) + two, odd + (two << 1), even + at(AT_INFINITY) + (two << 2)]
    }

    /// Adds `sum` to one third of column `i` of the output.
    #[inline(always)]
    pub fn add(&mut self, i: usize, third: usize, sum: Sum) {
        let at = &mut self.outputs[i];
        let point = [AT_ZERO, AT_ONE, AT_INFINITY][third];
        at[point] = at[point] + sum;
        // The points 0 and ∞ count in one third each. The point 1 counts in those two as well.
        if point == AT_ONE {
            at[AT_ZERO] = at[AT_ZERO] - sum;
            at[AT_INFINITY] = at[AT_INFINITY] - sum;
        }
    }

    /// Multiplies the input at each point by that point's 12 × 12 matrix.
    #[inline(never)]
    pub fn multiply<const SPAN: usize>(&mut self, q: Quads) {
        vectorized!(
            q,
            match SPAN {
                4 => self.multiply_three(q),
                2 => self.multiply_six(q),
                _ => self.multiply_twelve(q),
            }
        )
    }

    /// With one state, an input is three vectors.
    #[inline(always)]
    fn multiply_three(&mut self, q: Quads) {
        let Self { inputs, outputs, anchor, .. } = self;
        for (p, h) in in_memory(&FOUR_SLOTS).0.iter().enumerate() {
            three(q, h, &inputs[p], anchor, |i, y| store_now(&mut outputs[i][p], y));
        }
    }

    /// With two states it is six, which are first split in halves.
    #[inline(always)]
    fn multiply_six(&mut self, q: Quads) {
        let Self { inputs, outputs, shared: [shared, ..], anchor } = self;
        for (p, h) in in_memory(&TWO_SLOTS).0.iter().enumerate() {
            let x = &inputs[p];
            let sum = [x[0] + x[3], x[1] + x[4], x[2] + x[5]];
            three(q, &h.shared, &sum, anchor, |i, y| store_now(&mut shared[i], y));
            three(q, &h.own[0], x, anchor, |i, y| store_now(&mut outputs[i][p], y + shared[i]));
            three(q, &h.own[1], &x[3..], anchor, |i, y| {
                store_now(&mut outputs[3 + i][p], y + shared[i])
            });
        }
    }

    /// With four states it is twelve, which are split in halves twice.
    #[inline(always)]
    fn multiply_twelve(&mut self, q: Quads) {
        let Self { inputs, outputs, shared, anchor } = self;
        let table = &in_memory(&ONE_SLOT).0;
        for p in 0..POINTS {
            let (h, shared, mut sum) = (&table[p].shared, &mut shared[p], [inputs[p][0]; 6]);
            for i in 0..6 {
                sum[i] = inputs[p][i] + inputs[p][6 + i];
            }
            six::<false>(q, h, &sum, anchor, |i, y| store_now(&mut shared[i].low, y));
            six::<true>(q, h, &sum, anchor, |i, y| store_now(&mut shared[i].high, y));
        }
        for p in 0..POINTS {
            for half in 0..2 {
                let (h, x, shared) = (&table[p].own[half], &inputs[p][6 * half..], &shared[p]);
                let out = &mut outputs[6 * half..];
                six::<false>(q, h, x, anchor, |i, y| {
                    store_now(&mut out[i][p].low, y + shared[i].low)
                });
                six::<true>(q, h, x, anchor, |i, y| {
                    store_now(&mut out[i][p].high, y + shared[i].high)
                });
            }
        }
    }
}

/// `h·x` for one vector. Each lane of the output needs every lane of its state, so the input
/// passes by in `SPAN` arrangements.
#[inline(always)]
fn block<const SPAN: usize>(q: Quads, h: &Block<SPAN>, x: Pairs) -> Sum {
    let term = |pattern: usize| {
        let x = x.exchange(pattern);
        Sum {
            low: x.dot(q.pairs::<LANES>(&h.low[pattern])),
            high: x.dot(q.pairs::<LANES>(&h.high[pattern])),
        }
    };
    if SPAN == 2 { term(0) + term(1) } else { (term(0) + term(1)) + (term(2) + term(3)) }
}

/// Calls `finish(i, (h·x)[i])` for three vectors, by Karatsuba's three-way step.
#[inline(always)]
fn three<const SPAN: usize>(
    q: Quads,
    h: &Three<SPAN>,
    x: &[Pairs],
    anchor: &mut [Sum; 3],
    mut finish: impl FnMut(usize, Sum),
) {
    let [x0, x1, x2] = [x[0], x[1], x[2]];
    let a = block(q, &h.shared[0], x0 + x1);
    store_now(&mut anchor[0], a);
    let b = block(q, &h.shared[1], x0 + x2);
    store_now(&mut anchor[1], b);
    finish(0, a + b + block(q, &h.own[0], x0));
    let c = block(q, &h.shared[2], x1 + x2);
    store_now(&mut anchor[2], c);
    finish(1, a + c + block(q, &h.own[1], x1));
    finish(2, b + c + block(q, &h.own[2], x2));
}

/// Calls `finish(i, y)` with the low or the high part of `(h·x)[i]`, for six vectors, by one
/// Karatsuba step. The registers would not hold both parts at once.
#[inline(always)]
fn six<const HIGH: bool>(
    q: Quads,
    h: &Karatsuba<Leaf>,
    x: &[Pairs],
    anchor: &mut [Sum; 3],
    mut finish: impl FnMut(usize, Ints),
) {
    let shared = leaf::<HIGH>(q, &h.shared, [x[0] + x[3], x[1] + x[4], x[2] + x[5]]);
    for i in 0..3 {
        store_now(anchor[i].part::<HIGH>(), shared[i]);
    }
    for half in 0..2 {
        let at = 3 * half;
        let own = leaf::<HIGH>(q, &h.own[half], [x[at], x[at + 1], x[at + 2]]);
        for i in 0..3 {
            finish(at + i, own[i] + shared[i]);
        }
    }
}

/// The low or the high parts of `h·x` over three vectors, entry by entry.
#[inline(always)]
fn leaf<const HIGH: bool>(q: Quads, h: &Leaf, [x0, x1, x2]: [Pairs; 3]) -> [Ints; 3] {
    let entry = |d: usize| q.pairs::<LANES>(if HIGH { &h[d].high[0] } else { &h[d].low[0] });
    let row = |i: usize| x0.dot(entry(i)) + x1.dot(entry(i + 1)) + x2.dot(entry(i + 2));
    [row(0), row(1), row(2)]
}
