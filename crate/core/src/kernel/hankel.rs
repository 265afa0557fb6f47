//! How to multiply by the MDS matrix with a third of the multiplications.
//!
//! Poseidon's matrix is `M[i][j] = 1 / (i + j + 1)`. An entry depends only on `i + j`, which makes
//! it a *Hankel* matrix: one of size `n` is given by its `2n − 1` anti-diagonals. Cut such a matrix
//! into equal square blocks, and the same holds twice over. Each block is a Hankel matrix, and
//! block `(i, j)` depends only on `i + j`. Call it `H[i + j]`, and cut the vectors to match:
//!
//! ```text
//! y[i] = Σ_j H[i + j]·x[j]
//! ```
//!
//! # Karatsuba: 2 × 2 blocks in 3 products instead of 4
//!
//! Both halves of the output need `H[1]`, so multiply it by the sum of the inputs once, and correct:
//!
//! ```text
//! shared = H[1]·(x[0] + x[1])
//! y[0]   = shared + (H[0] − H[1])·x[0]
//! y[1]   = shared + (H[2] − H[1])·x[1]
//! ```
//!
//! The two halves can as well be the even and the odd positions: see [`karatsuba_by_parity`].
//!
//! # Karatsuba: 3 × 3 blocks in 6 products instead of 9
//!
//! The same idea, once for each two of the three parts. It serves where an input is three vectors.
//!
//! ```text
//! a = H[1]·(x[0] + x[1])        y[0] = a + b + (H[0] − H[1] − H[2])·x[0]
//! b = H[2]·(x[0] + x[2])        y[1] = a + c + (H[2] − H[1] − H[3])·x[1]
//! c = H[3]·(x[1] + x[2])        y[2] = b + c + (H[4] − H[2] − H[3])·x[2]
//! ```
//!
//! # Toom-3: 3 × 3 blocks in 5 products instead of 9
//!
//! Take five numbers `p`, the *points*, and find matrices `G[p]` with `H[k] = Σ_p G[p]·pᵏ` for
//! `k = 0..5`. That is five linear equations in five unknowns. Since `p^(i + j) = pⁱ·pʲ`,
//!
//! ```text
//! y[i] = Σ_p pⁱ · G[p] · (x[0] + p·x[1] + p²·x[2])
//!        combine multiply         evaluate
//! ```
//!
//! The points are 0, 1, −1, 2 and ∞, so evaluating and combining are little more than additions.
//! The point ∞ stands for a term that appears in `H[4]` alone: it takes `x[2]`, and adds to `y[2]`.
//!
//! # Putting them together
//!
//! Sums of Hankel matrices are Hankel, so each of these products can be split again. The matrix
//! is extended to 36 × 36, because 36 = 3·2·2·3. One Toom-3 step and two Karatsuba steps then end
//! in 5·3·3 = 45 *leaves* of 3 × 3, which is 405 multiplications in place of 35² = 1225.
//!
//! This file is the matrix's side of each split. It runs at compile time, modulo q.

use crate::field::const_for;
use crate::field::table::{centered, inverse};
use crate::params::THIRD;

/// The anti-diagonals of a Hankel matrix of size 12 or less, centred, and then zeros.
pub type Hankel = [i64; 2 * THIRD];

/// How many points the Toom-3 step has.
pub const POINTS: usize = 5;

// Where each point's entry is, in a list that has one for each.
pub const AT_ZERO: usize = 0;
pub const AT_ONE: usize = 1;
pub const AT_MINUS_ONE: usize = 2;
pub const AT_TWO: usize = 3;
pub const AT_INFINITY: usize = 4;

/// `|p|ⁱ` for each point: how much its product counts in third `i` of the output.
pub const WEIGHTS: [[i64; POINTS]; 3] = [[1, 1, 1, 1, 0], [0, 1, 1, 2, 0], [0, 1, 1, 4, 1]];

/// `G[p]` for each point: the Toom-3 split of the 36 × 36 matrix.
///
/// With `sum = G[1] + G[−1]` and `difference = G[1] − G[−1]`, the equations to solve are
///
/// ```text
/// H[0] = sum        +    G[2] + G[0]
/// H[1] = difference +  2·G[2]
/// H[2] = sum        +  4·G[2]
/// H[3] = difference +  8·G[2]
/// H[4] = sum        + 16·G[2] + G[∞]
/// ```
pub const TOOM: [Hankel; POINTS] = {
    let mut g = [[0; _]; POINTS];
    const_for!(diagonal in 0, 2 * THIRD - 1, {
        let mut h = [0; 5];
        const_for!(k in 0, 5, {
            h[k] = inverse((THIRD * k + diagonal + 1) as i64);
        });
        let two = centered((h[3] - h[1]) * inverse(6));
        let (sum, difference) = (h[2] - 4 * two, h[1] - 2 * two);
        g[AT_ZERO][diagonal] = centered(h[0] - sum - two);
        g[AT_ONE][diagonal] = centered((sum + difference) * inverse(2));
        g[AT_MINUS_ONE][diagonal] = centered((sum - difference) * inverse(2));
        g[AT_TWO][diagonal] = two;
        g[AT_INFINITY][diagonal] = centered(h[4] - sum - 16 * two);
    });
    g
};

/// The three matrices of a Karatsuba step.
#[derive(Clone, Copy)]
pub struct Karatsuba<M> {
    /// `H[1]`, which multiplies the sum of the two halves of the input.
    pub shared: M,
    /// `H[0] − H[1]` and `H[2] − H[1]`, which multiply one half each.
    pub own: [M; 2],
}

/// Splits a matrix of size `2·half` between the first and the second half of the positions.
pub const fn karatsuba(h: &Hankel, half: usize) -> Karatsuba<Hankel> {
    split(h, half, half, 1)
}

/// Splits a matrix of size 12 between the even and the odd positions.
pub const fn karatsuba_by_parity(h: &Hankel) -> Karatsuba<Hankel> {
    split(h, THIRD >> 1, 1, 2)
}

/// The Karatsuba step for blocks of `size`, where anti-diagonal `d` of `H[k]` is
/// `h[k·block_step + d·diagonal_step]`.
const fn split(
    h: &Hankel,
    size: usize,
    block_step: usize,
    diagonal_step: usize,
) -> Karatsuba<Hankel> {
    let mut parts = Karatsuba { shared: [0; _], own: [[0; _]; 2] };
    const_for!(d in 0, 2 * size - 1, {
        let first = d * diagonal_step;
        let middle = h[first + block_step];
        parts.shared[d] = middle;
        parts.own[0][d] = centered(h[first] - middle);
        parts.own[1][d] = centered(h[first + 2 * block_step] - middle);
    });
    parts
}

/// The six matrices of a three-way Karatsuba step.
#[derive(Clone, Copy)]
pub struct Karatsuba3<M> {
    /// `H[1]`, `H[2]` and `H[3]`, which multiply the sums of two parts of the input.
    pub shared: [M; 3],
    /// The matrices that multiply one part each.
    pub own: [M; 3],
}

/// Splits a matrix of size `3·size` in three parts.
pub const fn karatsuba3(h: &Hankel, size: usize) -> Karatsuba3<Hankel> {
    let mut parts = Karatsuba3 { shared: [[0; _]; 3], own: [[0; _]; 3] };
    const_for!(d in 0, 2 * size - 1, {
        let [h0, h1, h2, h3, h4] = [h[d], h[d + size], h[d + 2 * size], h[d + 3 * size], h[d + 4 * size]];
        (parts.shared[0][d], parts.shared[1][d], parts.shared[2][d]) = (h1, h2, h3);
        parts.own[0][d] = centered(h0 - h1 - h2);
        parts.own[1][d] = centered(h2 - h1 - h3);
        parts.own[2][d] = centered(h4 - h2 - h3);
    });
    parts
}
