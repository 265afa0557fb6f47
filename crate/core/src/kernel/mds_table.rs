//! The matrix side of the MDS product, and the proof that the product is exact.
//!
//! [`super::mds`] splits the matrix into leaves. Everything that a split does to the matrix,
//! divisions included, is done here modulo q at compile time. A Hankel matrix of size `n` is the
//! list of its `2n − 1` anti-diagonals.

use super::layout::SLOTS;
use super::reduce::REDUCED;
use crate::field::const_for;
use crate::field::table::{centered, inverse};

/// The size of the five matrices that the Toom split leaves.
pub const THIRD: usize = 12;

type Hankel = [i64; 2 * THIRD];

/// The matrices for the points 0, 1, −1, 2 and ∞.
///
/// With blocks `H[i + j]`, they solve `H[k] = Σ G[p]·pᵏ`, where ∞ counts only for `k = 4`.
const fn toom() -> [Hankel; 5] {
    let mut g = [[0; _]; 5];
    const_for!(i in 0, 2 * THIRD - 1, {
        let mut h = [0; 5];
        const_for!(k in 0, 5, {
            h[k] = inverse((THIRD * k + i + 1) as i64);
        });
        let two = centered((h[3] - h[1]) * inverse(6));
        let (sum, difference) = (h[2] - 4 * two, h[1] - 2 * two);
        g[0][i] = centered(h[0] - sum - two);
        g[1][i] = centered((sum + difference) * inverse(2));
        g[2][i] = centered((sum - difference) * inverse(2));
        g[3][i] = two;
        g[4][i] = centered(h[4] - sum - 16 * two);
    });
    g
}

/// For blocks `[A B; B C]` of size `half`: `B`, `A − B` and `C − B`.
const fn karatsuba(h: &Hankel, half: usize) -> [Hankel; 3] {
    let mut parts = [[0; _]; 3];
    const_for!(i in 0, 2 * half - 1, {
        parts[0][i] = h[half + i];
        parts[1][i] = centered(h[i] - h[half + i]);
        parts[2][i] = centered(h[2 * half + i] - h[half + i]);
    });
    parts
}

/// Splits `h` down to leaves of 3 × 3 vectors, writes them from `at` and returns the end.
///
/// A leaf lists, for each lane exchange, five anti-diagonals of `span` lanes.
const fn write_leaves(
    h: &Hankel,
    size: usize,
    span: usize,
    out: &mut [f64],
    mut at: usize,
) -> usize {
    if size > 3 * span {
        let parts = karatsuba(h, size >> 1);
        const_for!(part in 0, 3, {
            at = write_leaves(&parts[part], size >> 1, span, out, at);
        });
        return at;
    }
    const_for!(pattern in 0, span, {
        const_for!(diagonal in 0, 5, {
            const_for!(lane in 0, span, {
                out[at] = h[span * diagonal + lane + (lane ^ pattern)] as f64;
                at += 1;
            });
        });
    });
    at
}

const fn leaves<const LEN: usize>(span: usize) -> [f64; LEN] {
    let (g, mut out, mut at) = (toom(), [0.0; LEN], 0);
    const_for!(point in 0, 5, {
        at = write_leaves(&g[point], THIRD, span, &mut out, at);
    });
    assert!(at == LEN);
    out
}

static SPAN_1: [f64; 45 * 5] = leaves(1);
static SPAN_2: [f64; 15 * 5 * 4] = leaves(2);
static SPAN_4: [f64; 5 * 5 * 16] = leaves(4);

/// The leaves for a layout, in the order that the kernel reads them.
#[inline(always)]
pub fn table(span: usize) -> &'static [f64] {
    match span {
        1 => &SPAN_1,
        2 => &SPAN_2,
        _ => &SPAN_4,
    }
}

/// The sum of the magnitudes of all terms in `row` of `h·x`, as the kernel splits it, for `|x| ≤ 1`.
const fn row_weight(h: &Hankel, size: usize, span: usize, row: usize) -> i64 {
    let half = size >> 1;
    if size > 3 * span {
        let parts = karatsuba(h, half);
        let (own, row) = if row < half { (1, row) } else { (2, row - half) };
        return 2 * row_weight(&parts[0], half, span, row)
            + row_weight(&parts[own], half, span, row);
    }
    let mut weight = 0;
    const_for!(column in 0, size, {
        weight += h[row + column].abs();
    });
    weight
}

/// The largest magnitude of any output of the MDS kernel, or of any partial sum on the way to it.
pub const SUM_BOUND: i64 = {
    // How much evaluating at each point grows an input, times its weight in each third of the output.
    const GROWTH: [[i64; 5]; 3] = [[1, 3, 3, 7, 0], [0, 3, 3, 2 * 7, 0], [0, 3, 3, 4 * 7, 1]];
    assert!(3 * THIRD == SLOTS);
    let (g, mut largest) = (toom(), 0);
    const_for!(log_span in 0, 3, {
        const_for!(third in 0, 3, {
            const_for!(row in 0, THIRD, {
                let mut weight = 0;
                const_for!(point in 0, 5, {
                    weight += GROWTH[third][point] * row_weight(&g[point], THIRD, 1 << log_span, row);
                });
                if weight > largest {
                    largest = weight;
                }
            });
        });
    });
    largest * REDUCED
};
