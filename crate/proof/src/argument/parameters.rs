//! The protocol's numbers. A test works out the security level from them.

use crate::field::DEGREE;

/// Lanes in the table.
pub const LANES: usize = 64;

/// The logarithm of [`DOMAIN`].
pub const DOMAIN_BITS: u32 = 15;
/// The length of a codeword, and so the number of leaves.
pub const DOMAIN: usize = 1 << DOMAIN_BITS;

/// Six rounds of the sumcheck fold the lanes, and the seventh folds in the blind.
pub const ROUNDS: usize = 7;

/// The degree of a round's polynomial: a gate has at most 4, and its lane's weight has 1.
pub const ROUND_DEGREE: usize = 5;

/// Where a round's polynomial is sent. Its value at 1 follows from the claim.
pub const POINTS: [i32; ROUND_DEGREE] = [0, 2, 3, 4, 5];

/// Random cells at the end of each lane that mask the sumcheck: five elements of the extension.
pub const MASK_CELLS: usize = ROUND_DEGREE * DEGREE;

/// Bits of work before each round's challenge. A round that folds half as many pairs needs one less.
pub const ROUND_WORK: [u32; ROUNDS] = [12, 11, 10, 9, 8, 7, 7];

/// Bits of work before the positions are drawn.
pub const QUERY_WORK: u32 = 16;

/// Numbers of queries, each with the most cells for which it gives 112 bits, masks included.
pub const QUERIES: [(usize, usize); 5] =
    [(51, 1237), (52, 1314), (53, 1392), (54, 1472), (55, 1553)];

/// The lengths that follow from the number of cells in a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lengths {
    /// The relation's cells, which the masks follow.
    pub cells: usize,
    /// Leaves that are opened.
    pub queries: usize,
    /// Coefficients of a lane's polynomial: its cells, its masks, and a random one for each query
    /// and one more.
    pub coefficients: usize,
}

impl Lengths {
    /// # Panics
    /// If a lane has more cells than the last of [`QUERIES`] allows.
    pub fn new(cells: usize) -> Self {
        let enough = QUERIES.iter().find(|(_, most)| cells + MASK_CELLS <= *most);
        let &(queries, _) = enough.expect("no statement has this many cells");
        Self { cells, queries, coefficients: cells + MASK_CELLS + queries + 1 }
    }
}

/// The parameters, as a statement's hash takes them.
pub fn encode() -> Vec<u8> {
    let sizes = [LANES, DOMAIN, DEGREE, MASK_CELLS].map(|size| size as u32);
    let queries = QUERIES.iter().flat_map(|&(queries, cells)| [queries as u32, cells as u32]);
    let numbers = sizes.into_iter().chain(ROUND_WORK).chain([QUERY_WORK]).chain(queries);
    numbers.flat_map(u32::to_be_bytes).collect()
}
