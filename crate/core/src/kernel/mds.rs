//! The MDS layer: `y[i] = Σ x[j] / (i + j + 1)`, with the matrix extended to 36 × 36.
//!
//! The matrix is Hankel, so it splits like a polynomial product. One Toom-3 step makes five products
//! of size 12, and Karatsuba steps halve those down to leaves of 3 × 3 vectors. With a state in
//! each lane, that is 405 multiplications instead of 1225. Nothing is reduced on the way: inputs are
//! at most [`REDUCED`], and [`SUM_BOUND`] bounds every sum.

use super::layout::{Column, Layout, THIRD, Third};
use super::mds_table::Leaves;
pub use super::mds_table::SUM_BOUND;
use super::reduce::{REDUCED, debug_assert_bound};
use crate::simd::{JIT, Lanes, in_memory, settle, vectorized};

type Three<L> = [<L as Lanes>::Floats; 3];
type Six<L> = [<L as Lanes>::Floats; 6];

/// The five products of the Toom split, for the points 0, 1, −1, 2 and ∞.
pub struct Points<L: Lanes> {
    inputs: [Third<L>; 5],
    outputs: [Third<L>; 5],
    /// What the two halves of each output share, where a third has 12 vectors.
    shared: [Six<L>; 5],
    /// Written and never read. See [`JIT`].
    anchor: Three<L>,
}

impl<L: Lanes> Points<L> {
    #[inline(always)]
    pub fn new(l: L) -> Self {
        let zero = l.splat(0.0);
        let thirds = [[zero; THIRD]; 5];
        Self { inputs: thirds, outputs: thirds, shared: [[zero; _]; _], anchor: [zero; _] }
    }

    /// Takes column `i` of the input: `x0 + x1·p + x2·p²` at each point `p`.
    #[inline(always)]
    pub fn evaluate(&mut self, l: L, i: usize, [x0, x1, x2]: Column<L>) {
        for x in [x0, x1, x2] {
            debug_assert_bound(l, x, REDUCED);
        }
        let at = &mut self.inputs;
        let even = x0 + x2;
        let one = even + x1;
        at[4][i] = x2;
        at[0][i] = x0;
        at[1][i] = one;
        at[2][i] = even - x1;
        at[3][i] = l.mul_add(x2, l.splat(3.0), one + x1);
    }

    /// Column `i` of the output: third `k` is the sum of `pᵏ` times the product at `p`.
    #[inline(always)]
    pub fn combine(&self, l: L, i: usize) -> Column<L> {
        let at = &self.outputs;
        let (even, odd, two) = (at[1][i] + at[2][i], at[1][i] - at[2][i], at[3][i]);
        let y = [
            (at[0][i] + two) + even,
            l.mul_add(two, l.splat(2.0), odd),
            l.mul_add(two, l.splat(4.0), at[4][i]) + even,
        ];
        for y in y {
            debug_assert_bound(l, y, SUM_BOUND);
        }
        y
    }

    /// Multiplies at each point. The loops keep the compiler from loading the whole table at once.
    #[inline(never)]
    pub fn multiply<Y: Layout<L>>(&mut self, l: L) {
        vectorized!(l, {
            let table = in_memory::<L, _>(&const { &Leaves::new(L::COUNT, Y::SPAN) }.entries);
            let leaf = |index: usize| &table[5 * L::COUNT * index..];
            let Self { inputs, outputs, shared, anchor } = self;
            let mut sum = shared[0];
            match Y::SPAN {
                // The halves of a third are its first and its last six vectors.
                1 => {
                    for p in 0..5 {
                        for i in 0..6 {
                            sum[i] = inputs[p][i] + inputs[p][6 + i];
                        }
                        six(l, leaf(9 * p), &sum, |_, y| y, &mut shared[p], anchor);
                    }
                    for p in 0..5 {
                        for half in 0..2 {
                            let (x, y) = (&inputs[p][6 * half..], &mut outputs[p][6 * half..]);
                            six(
                                l,
                                leaf(9 * p + 3 + 3 * half),
                                x,
                                |i, y| y + shared[p][i],
                                y,
                                anchor,
                            );
                        }
                    }
                }
                // The halves are the two lanes, and two points share the lanes of a shared product.
                2 => {
                    for pair in 0..3 {
                        for i in 0..6 {
                            sum[i] =
                                l.pair_sums(inputs[2 * pair][i], inputs[(2 * pair + 1).min(4)][i]);
                        }
                        six(l, leaf(3 * pair), &sum, |_, y| y, &mut shared[pair], anchor);
                        settle(inputs);
                        settle(shared);
                    }
                    for p in 0..5 {
                        let add = |i: usize, y| y + l.splat(l.float(&shared[p >> 1][i], p & 1));
                        six(l, leaf(9 + 3 * p), &inputs[p], add, &mut outputs[p], anchor);
                    }
                }
                // No further split: each exchange of lanes brings every output another input.
                _ => {
                    for p in 0..5 {
                        let x = [inputs[p][0], inputs[p][1], inputs[p][2]];
                        let mut y = three(l, leaf(4 * p), x, None);
                        for pattern in 1..4 {
                            let [a, b, c] = x;
                            let x = [
                                l.exchange(a, pattern),
                                l.exchange(b, pattern),
                                l.exchange(c, pattern),
                            ];
                            y = three(l, leaf(4 * p + pattern), x, Some(y));
                        }
                        outputs[p][..3].copy_from_slice(&y);
                    }
                }
            }
        })
    }
}

/// `y[i] = finish(i, (h·x)[i])` over six vectors, by a Karatsuba step and the next three leaves.
#[inline(always)]
fn six<L: Lanes>(
    l: L,
    h: &[f64],
    x: &[L::Floats],
    finish: impl Fn(usize, L::Floats) -> L::Floats,
    y: &mut [L::Floats],
    anchor: &mut Three<L>,
) {
    let shared = three(l, h, [x[0] + x[3], x[1] + x[4], x[2] + x[5]], None);
    if JIT {
        (anchor[0], anchor[1], anchor[2]) = (shared[0], shared[1], shared[2]);
    }
    for half in 0..2 {
        let (at, h) = (3 * half, &h[5 * L::COUNT * (half + 1)..]);
        let part = three(l, h, [x[at], x[at + 1], x[at + 2]], Some(shared));
        for i in 0..3 {
            y[at + i] = finish(at + i, part[i]);
        }
    }
}

/// `add + h·x` over three vectors, by the schoolbook method and the next leaf.
#[inline(always)]
fn three<L: Lanes>(l: L, h: &[f64], x: Three<L>, add: Option<Three<L>>) -> Three<L> {
    let mut y = add.unwrap_or(x);
    for j in 0..3 {
        for i in 0..3 {
            let entry = l.load(&h[(i + j) * L::COUNT..]);
            y[i] =
                if j == 0 && add.is_none() { entry * x[j] } else { l.mul_add(entry, x[j], y[i]) };
        }
    }
    y
}
