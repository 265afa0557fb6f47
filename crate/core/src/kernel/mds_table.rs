//! The matrix side of the MDS product, and the proof that the product is exact.
//!
//! [`super::mds`] splits the matrix into leaves. Everything that a split does to the matrix,
//! divisions included, is done here modulo q at compile time. A Hankel matrix of size `n` is the
//! list of its `2n − 1` anti-diagonals.

use super::layout::{SLOTS, THIRD};
use super::reduce::REDUCED;
use crate::field::const_for;
use crate::field::table::{centered, inverse};
use crate::simd::MAX_LANES;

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

/// The same split between even and odd slots: the shared matrix, then that of each parity.
const fn karatsuba_by_parity(h: &Hankel) -> [Hankel; 3] {
    let mut parts = [[0; _]; 3];
    const_for!(i in 0, THIRD - 1, {
        parts[0][i] = h[2 * i + 1];
        parts[1][i] = centered(h[2 * i] - h[2 * i + 1]);
        parts[2][i] = centered(h[2 * i + 2] - h[2 * i + 1]);
    });
    parts
}

/// The 3 × 3 matrices that the splits end in, in the order that the kernel reads them.
///
/// Each is five anti-diagonals, and each of those a whole vector, since lanes may differ.
#[repr(align(32))]
pub struct Leaves {
    pub entries: [f64; 45 * 5 * MAX_LANES],
    len: usize,
}

impl Leaves {
    /// The leaves for `span` slots a vector.
    pub const fn new(lanes: usize, span: usize) -> Self {
        let (g, mut leaves) = (toom(), Self { entries: [0.0; _], len: 0 });
        let mut per_lane = [[0; _]; 4];
        if span == 2 {
            const_for!(point in 0, 6, {
                per_lane[point & 1] = karatsuba_by_parity(&g[if point < 5 { point } else { 4 }])[0];
                if point & 1 == 1 {
                    leaves.push(&per_lane, lanes, 6);
                }
            });
        }
        const_for!(point in 0, 5, {
            if span == 1 {
                leaves.push(&[g[point]; 4], lanes, THIRD);
            } else if span == 2 {
                let [_, even, odd] = karatsuba_by_parity(&g[point]);
                leaves.push(&[even, odd, even, odd], lanes, 6);
            } else {
                const_for!(pattern in 0, 4, {
                    const_for!(lane in 0, 4, {
                        const_for!(i in 0, 5, {
                            per_lane[lane][i] = g[point][4 * i + lane + (lane ^ pattern)];
                        });
                    });
                    leaves.push(&per_lane, lanes, 3);
                });
            }
        });
        leaves
    }

    /// Splits a matrix for each lane down to leaves, and appends them.
    const fn push(&mut self, per_lane: &[Hankel; 4], lanes: usize, size: usize) {
        if size == 3 {
            const_for!(i in 0, 5, {
                const_for!(lane in 0, lanes, {
                    self.entries[self.len] = per_lane[lane][i] as f64;
                    self.len += 1;
                });
            });
            return;
        }
        const_for!(part in 0, 3, {
            let mut parts = *per_lane;
            const_for!(lane in 0, lanes, {
                parts[lane] = karatsuba(&per_lane[lane], size >> 1)[part];
            });
            self.push(&parts, lanes, size >> 1);
        });
    }
}

/// The sum of the magnitudes of all terms in `row` of `h·x`, as the kernel splits it, for `|x| ≤ 1`.
const fn row_weight(h: &Hankel, size: usize, span: usize, row: usize) -> i64 {
    if size == 3 || span == 4 {
        let mut weight = 0;
        const_for!(column in 0, size, {
            weight += h[row + column].abs();
        });
        return weight;
    }
    let half = size >> 1;
    let (parts, own, row) = match (span, row < half) {
        (2, _) => (karatsuba_by_parity(h), 1 + (row & 1), row >> 1),
        (_, true) => (karatsuba(h, half), 1, row),
        (_, false) => (karatsuba(h, half), 2, row - half),
    };
    2 * row_weight(&parts[0], half, 1, row) + row_weight(&parts[own], half, 1, row)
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
