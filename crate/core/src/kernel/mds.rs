//! The MDS layer: `y[i] = Σ x[j] / (i + j + 1)`.
//!
//! The matrix is Hankel, so it splits like a polynomial product. One Toom-3 step makes five products
//! of size 12, and Karatsuba steps halve those down to leaves of 3 × 3 vectors. That is 405
//! multiplications for a state instead of 1225. Nothing is reduced on the way: inputs are at most
//! [`REDUCED`], and [`SUM_BOUND`] bounds every sum.

use super::layout::{Layout, Slots};
pub use super::mds_table::SUM_BOUND;
use super::mds_table::{THIRD, table};
use super::reduce::{REDUCED, debug_assert_bound};
use crate::simd::{Lanes, vectorized};

type Third<L> = [<L as Lanes>::Floats; THIRD];
type Triple<L> = [<L as Lanes>::Floats; 3];

/// Room for the five products of the Toom split.
pub struct Points<L: Lanes> {
    inputs: [Third<L>; 5],
    outputs: [Third<L>; 5],
}

impl<L: Lanes> Points<L> {
    #[inline(always)]
    pub fn new(l: L) -> Self {
        let zeros = [[l.splat(0.0); THIRD]; 5];
        Self { inputs: zeros, outputs: zeros }
    }
}

/// Multiplies the slots by the matrix, extended to 36 × 36.
#[inline(always)]
pub fn multiply<L: Lanes, Y: Layout<L>>(l: L, slots: &mut Slots<L>, points: &mut Points<L>) {
    evaluate::<L, Y>(l, slots, &mut points.inputs);
    let leaves = table(Y::SPAN);
    let n = leaves.len() / 5;
    for p in 0..5 {
        third::<L, Y>(l, &leaves[p * n..][..n], &points.inputs[p], &mut points.outputs[p]);
    }
    combine::<L, Y>(l, &points.outputs, slots);
}

#[inline(never)]
fn evaluate<L: Lanes, Y: Layout<L>>(l: L, x: &Slots<L>, at: &mut [Third<L>; 5]) {
    let n = Y::VECTORS / 3;
    vectorized!(
        l,
        for i in 0..n {
            let (x0, x1, x2) = (x[i], x[n + i], x[2 * n + i]);
            for x in [x0, x1, x2] {
                debug_assert_bound(l, x, REDUCED);
            }
            let even = x0 + x2;
            let one = even + x1;
            at[0][i] = x0;
            at[1][i] = one;
            at[2][i] = even - x1;
            at[3][i] = (one + x2) * l.splat(2.0) - x0;
            at[4][i] = x2;
        }
    )
}

#[inline(never)]
fn combine<L: Lanes, Y: Layout<L>>(l: L, at: &[Third<L>; 5], y: &mut Slots<L>) {
    let n = Y::VECTORS / 3;
    vectorized!(
        l,
        for i in 0..n {
            let (even, odd, two) = (at[1][i] + at[2][i], at[1][i] - at[2][i], at[3][i]);
            y[i] = (at[0][i] + two) + even;
            y[n + i] = l.mul_add(two, l.splat(2.0), odd);
            y[2 * n + i] = l.mul_add(two, l.splat(4.0), at[4][i]) + even;
            for third in 0..3 {
                debug_assert_bound(l, y[third * n + i], SUM_BOUND);
            }
        }
    )
}

#[inline(never)]
fn third<L: Lanes, Y: Layout<L>>(l: L, h: &[f64], x: &Third<L>, y: &mut Third<L>) {
    vectorized!(l, {
        match Y::SPAN {
            1 => {
                let h = &h[..45];
                let mut sum = [x[0]; 6];
                for i in 0..6 {
                    sum[i] = x[i] + x[6 + i];
                }
                let mut shared = sum;
                six::<L, Y>(l, h, &sum, None, &mut shared);
                six::<L, Y>(l, &h[15..], &x[..6], Some(&shared), &mut y[..6]);
                six::<L, Y>(l, &h[30..], &x[6..], Some(&shared), &mut y[6..]);
            }
            2 => six::<L, Y>(l, &h[..60], x, None, y),
            _ => y[..3].copy_from_slice(&leaf::<L, Y>(l, &h[..80], [x[0], x[1], x[2]], None)),
        }
    })
}

#[inline(always)]
fn six<L: Lanes, Y: Layout<L>>(
    l: L,
    h: &[f64],
    x: &[L::Floats],
    add: Option<&[L::Floats; 6]>,
    y: &mut [L::Floats],
) {
    let step = 5 * Y::SPAN * Y::SPAN;
    let shared = leaf::<L, Y>(l, h, [x[0] + x[3], x[1] + x[4], x[2] + x[5]], None);
    for half in 0..2 {
        let at = 3 * half;
        let part =
            leaf::<L, Y>(l, &h[(half + 1) * step..], [x[at], x[at + 1], x[at + 2]], Some(shared));
        for i in 0..3 {
            y[at + i] = match add {
                Some(add) => part[i] + add[at + i],
                None => part[i],
            };
        }
    }
}

#[inline(always)]
fn leaf<L: Lanes, Y: Layout<L>>(
    l: L,
    h: &[f64],
    x: Triple<L>,
    add: Option<Triple<L>>,
) -> Triple<L> {
    let mut y = add.unwrap_or(x);
    for pattern in 0..Y::SPAN {
        for j in 0..3 {
            let x = l.exchange(x[j], pattern);
            for i in 0..3 {
                let entry = Y::load(l, &h[(5 * pattern + i + j) * Y::SPAN..]);
                y[i] = if add.is_none() && pattern + j == 0 {
                    entry * x
                } else {
                    l.mul_add(entry, x, y[i])
                };
            }
        }
    }
    y
}
