//! The split matrix as [`super::mds`] reads it, and the proof that its sums are exact.
//!
//! There is one table for each number of slots that a state has in a vector. All are computed at
//! compile time, from the splits that [`crate::kernel::hankel`] derives.

use crate::field::const_for;
use crate::kernel::hankel::{
    Hankel, Karatsuba, Karatsuba3, POINTS, TOOM, WEIGHTS, karatsuba, karatsuba_by_parity,
    karatsuba3,
};
use crate::kernel::reduce::REDUCED;
use crate::params::{SLOTS, THIRD};
use crate::simd::MAX_LANES;

/// A 3 × 3 matrix for each lane: five anti-diagonals, each ready to load as one vector.
#[derive(Clone, Copy)]
#[cfg_attr(target_arch = "x86_64", repr(align(32)))]
#[cfg_attr(not(target_arch = "x86_64"), repr(align(16)))]
pub struct Leaf(pub [[f64; MAX_LANES]; 5]);

/// A 6 × 6 matrix for each lane.
pub type Six = Karatsuba<Leaf>;

const ZERO_LEAF: Leaf = Leaf([[0.0; _]; _]);
const ZERO_SIX: Six = Karatsuba { shared: ZERO_LEAF, own: [ZERO_LEAF; 2] };

/// One 3 × 3 matrix for the even lanes, and one for the odd.
const fn leaf(even: &Hankel, odd: &Hankel) -> Leaf {
    let mut leaf = ZERO_LEAF;
    const_for!(diagonal in 0, 5, {
        const_for!(lane in 0, MAX_LANES, {
            leaf.0[diagonal][lane] = (if lane & 1 == 0 { even } else { odd })[diagonal] as f64;
        });
    });
    leaf
}

/// One 6 × 6 matrix for the even lanes, and one for the odd.
const fn six(even: &Hankel, odd: &Hankel) -> Six {
    let (even, odd) = (karatsuba(even, 3), karatsuba(odd, 3));
    Karatsuba {
        shared: leaf(&even.shared, &odd.shared),
        own: [leaf(&even.own[0], &odd.own[0]), leaf(&even.own[1], &odd.own[1])],
    }
}

/// For a state in each lane: each point's 12 × 12 matrix, split in halves twice.
pub static ONE_SLOT: [Karatsuba<Six>; POINTS] = {
    let mut table = [Karatsuba { shared: ZERO_SIX, own: [ZERO_SIX; 2] }; POINTS];
    const_for!(point in 0, POINTS, {
        let Karatsuba { shared, own: [first, second] } = &karatsuba(&TOOM[point], 6);
        table[point].shared = six(shared, shared);
        table[point].own = [six(first, first), six(second, second)];
    });
    table
};

/// For a state in two lanes. Its even slots are in one lane and its odd slots in the other, so
/// each point's matrix is split by parity.
pub struct TwoSlots {
    /// A shared product fills only one lane, so the points take them [in pairs](pair).
    pub shared: [Six; PAIRS],
    /// For each point, the even slots' own matrix beside that of the odd slots.
    pub own: [Six; POINTS],
}

/// How many pairs the five points make.
pub const PAIRS: usize = 3;

/// The two points of a pair. The fifth point has no partner, and is paired with itself.
pub const fn pair(index: usize) -> [usize; 2] {
    if index == PAIRS - 1 { [POINTS - 1; 2] } else { [2 * index, 2 * index + 1] }
}

pub static TWO_SLOTS: TwoSlots = {
    let mut table = TwoSlots { shared: [ZERO_SIX; _], own: [ZERO_SIX; _] };
    const_for!(index in 0, PAIRS, {
        let [a, b] = pair(index);
        let (a, b) = (karatsuba_by_parity(&TOOM[a]), karatsuba_by_parity(&TOOM[b]));
        table.shared[index] = six(&a.shared, &b.shared);
    });
    const_for!(point in 0, POINTS, {
        let [even, odd] = &karatsuba_by_parity(&TOOM[point]).own;
        table.own[point] = six(even, odd);
    });
    table
};

/// A 4 × 4 matrix. Entry `[pattern][lane]` lies between that lane of the output and lane
/// `lane ^ pattern` of the input.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Block(pub [[f64; 4]; 4]);

const fn block(h: &Hankel) -> Block {
    let mut block = Block([[0.0; _]; _]);
    const_for!(pattern in 0, 4, {
        const_for!(lane in 0, 4, {
            block.0[pattern][lane] = h[lane + (lane ^ pattern)] as f64;
        });
    });
    block
}

/// For one state in four lanes: each point's matrix is 3 × 3 blocks, split by Karatsuba's method.
pub static FOUR_SLOTS: [Karatsuba3<Block>; POINTS] = {
    let zeros = [block(&[0; _]); 3];
    let mut table = [Karatsuba3 { shared: zeros, own: zeros }; POINTS];
    const_for!(point in 0, POINTS, {
        let Karatsuba3 { shared, own } = &karatsuba3(&TOOM[point], 4);
        const_for!(i in 0, 3, {
            (table[point].shared[i], table[point].own[i]) = (block(&shared[i]), block(&own[i]));
        });
    });
    table
};

/// The sum of the magnitudes of all terms that the kernel adds up for `row` of `h·x`, if `|x| ≤ 1`.
/// `h` has the given size, and a vector holds `span` slots of a state.
const fn row_weight(h: &Hankel, size: usize, span: usize, row: usize) -> i64 {
    if size <= 4 {
        let mut weight = 0;
        const_for!(column in 0, size, {
            weight += h[row + column].abs();
        });
        return weight;
    }
    if span == 4 {
        let (Karatsuba3 { shared, own }, part, row) = (&karatsuba3(h, 4), row >> 2, row & 3);
        // Each part of the output takes two of the shared products, whose inputs are sums of two.
        let [a, b] = [[0, 1], [0, 2], [1, 2]][part];
        let shared = row_weight(&shared[a], 4, 1, row) + row_weight(&shared[b], 4, 1, row);
        return 2 * shared + row_weight(&own[part], 4, 1, row);
    }
    let half = size >> 1;
    let (parts, side, row) = match (span, row < half) {
        (2, _) => (karatsuba_by_parity(h), row & 1, row >> 1),
        (_, true) => (karatsuba(h, half), 0, row),
        (_, false) => (karatsuba(h, half), 1, row - half),
    };
    // The shared product's input is a sum of two, so it counts double.
    2 * row_weight(&parts.shared, half, 1, row) + row_weight(&parts.own[side], half, 1, row)
}

/// The largest magnitude of any output of the MDS kernel, or of any partial sum on the way to it.
pub const SUM_BOUND: i64 = {
    // Evaluating at `p` multiplies the bound on an input by 1 + |p| + p².
    const GROWTH: [i64; POINTS] = [1, 3, 3, 7, 1];
    assert!(3 * THIRD == SLOTS);
    let mut largest = 0;
    const_for!(log_span in 0, 3, {
        const_for!(third in 0, 3, {
            const_for!(row in 0, THIRD, {
                let mut weight = 0;
                const_for!(point in 0, POINTS, {
                    let product = row_weight(&TOOM[point], THIRD, 1 << log_span, row);
                    weight += WEIGHTS[third][point] * GROWTH[point] * product;
                });
                if weight > largest {
                    largest = weight;
                }
            });
        });
    });
    largest * REDUCED
};
