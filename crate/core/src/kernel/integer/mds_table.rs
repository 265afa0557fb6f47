//! The split matrix as [`super::mds`] reads it, and the proof that its sums fit in 32 bits.
//!
//! An input is two limbs, `x = x0 + 2048·x1`, so an entry `m` must multiply the first and `2048·m`
//! the second. Both of those are reduced modulo q and written as `low + RADIX·high`. One dot product
//! with the two `low`s, and one with the two `high`s, then give `m·x` as a [`Sum`](super::arithmetic::Sum).
//!
//! The entries are cut into limbs after the Toom-3 step and before the Karatsuba steps. Those steps
//! only add and subtract, so on limbs they are exact over the integers. The result is then just
//! what multiplying entry by entry would give, and that is easy to bound. A partial sum may wrap
//! around on the way, which does no harm.

use super::LANES;
use super::arithmetic::{ALIGN, Denominator, FACTOR, LIMB_BITS, RADIX, REDUCED};
use crate::field::const_for;
use crate::field::table::{centered, inverse};
use crate::kernel::hankel::{
    AT_TWO, Hankel, Karatsuba, Karatsuba3, POINTS, TOOM, WEIGHTS, karatsuba, karatsuba3,
};
use crate::params::THIRD;
use crate::simd::quad::pair;

/// A matrix in limbs: the `low` parts for `x0` and for `x1`, and then the `high` parts.
type Limbs = [Hankel; 4];

/// Each point's matrix, with the factors that the kernel's scaling calls for.
#[expect(clippy::integer_division_remainder_used, reason = "a constant")]
const MATRICES: [Limbs; POINTS] = {
    let mut matrices = [[[0; _]; _]; POINTS];
    const_for!(point in 0, POINTS, {
        // The input at 2 is reduced once more, from its aligned form.
        let undo = if point == AT_TWO { inverse(FACTOR << ALIGN) } else { 1 };
        const_for!(diagonal in 0, 2 * THIRD - 1, {
            let entry = centered(TOOM[point][diagonal] * undo * Denominator::FACTOR);
            const_for!(limb in 0, 2, {
                let m = centered(entry << (LIMB_BITS * limb as u32));
                let high = (m + RADIX / 2).div_euclid(RADIX);
                matrices[point][limb][diagonal] = m - RADIX * high;
                matrices[point][2 + limb][diagonal] = high;
            });
        });
    });
    matrices
};

/// The largest magnitudes of `x0` and of `x1`.
const INPUT: [i64; 2] = [(1 << LIMB_BITS) - 1, REDUCED >> LIMB_BITS];

/// How many inputs are added up at each point. It would be 7 at the point 2, if that were not
/// reduced again.
const GROWTH: [i64; POINTS] = [1, 3, 3, 1, 1];

// Two Karatsuba steps follow, and each doubles its inputs. They must still fit in 16 bits.
const _: () = assert!(3 * 2 * 2 * INPUT[0] <= i16::MAX as i64 && INPUT[1] <= INPUT[0]);

/// The largest magnitude of either part of an output.
pub const SUM_BOUND: i64 = {
    let mut largest = 0;
    const_for!(part in 0, 2, {
        const_for!(third in 0, 3, {
            const_for!(row in 0, THIRD, {
                let mut sum = 0;
                const_for!(point in 0, POINTS, {
                    const_for!(column in 0, THIRD, {
                        const_for!(limb in 0, 2, {
                            let entry = MATRICES[point][2 * part + limb][row + column].abs();
                            sum += WEIGHTS[third][point] * GROWTH[point] * entry * INPUT[limb];
                        });
                    });
                });
                if sum > largest {
                    largest = sum;
                }
            });
        });
    });
    largest
};

/// A matrix of size `SPAN`: what one vector of the output takes from one vector of the input.
///
/// `low[pattern][lane]` is the entry between that lane of the output and lane `lane ^ pattern` of
/// the input, as a pair of limbs.
#[derive(Clone, Copy)]
pub struct Block<const SPAN: usize> {
    pub low: [[u32; LANES]; SPAN],
    pub high: [[u32; LANES]; SPAN],
}

impl<const SPAN: usize> Block<SPAN> {
    const ZERO: Self = Self { low: [[0; _]; _], high: [[0; _]; _] };

    /// The block whose anti-diagonals start at number `first`.
    const fn new(m: &Limbs, first: usize) -> Self {
        let mut block = Self::ZERO;
        const_for!(pattern in 0, SPAN, {
            const_for!(lane in 0, LANES, {
                let row = lane & (SPAN - 1);
                let diagonal = first + row + (row ^ pattern);
                block.low[pattern][lane] = pair(m[0][diagonal], m[1][diagonal]);
                block.high[pattern][lane] = pair(m[2][diagonal], m[3][diagonal]);
            });
        });
        block
    }
}

/// A matrix of 3 × 3 blocks, split by Karatsuba's method.
pub type Three<const SPAN: usize> = Karatsuba3<Block<SPAN>>;

/// A 3 × 3 matrix, as its five anti-diagonals.
pub type Leaf = [Block<1>; 5];

const fn halves(m: &Limbs, half: usize) -> Karatsuba<Limbs> {
    let mut parts = Karatsuba { shared: *m, own: [*m; 2] };
    const_for!(limb in 0, 4, {
        let Karatsuba { shared, own: [first, second] } = karatsuba(&m[limb], half);
        (parts.shared[limb], parts.own[0][limb], parts.own[1][limb]) = (shared, first, second);
    });
    parts
}

const fn three<const SPAN: usize>(m: &Limbs) -> Three<SPAN> {
    let mut blocks = Karatsuba3 { shared: [Block::ZERO; 3], own: [Block::ZERO; 3] };
    const_for!(i in 0, 3, {
        let (mut shared, mut own) = (*m, *m);
        const_for!(limb in 0, 4, {
            let parts = karatsuba3(&m[limb], SPAN);
            (shared[limb], own[limb]) = (parts.shared[i], parts.own[i]);
        });
        (blocks.shared[i], blocks.own[i]) = (Block::new(&shared, 0), Block::new(&own, 0));
    });
    blocks
}

const fn leaf(m: &Limbs) -> Leaf {
    let mut leaf = [Block::ZERO; 5];
    const_for!(diagonal in 0, 5, {
        leaf[diagonal] = Block::new(m, diagonal);
    });
    leaf
}

const fn six(m: &Limbs) -> Karatsuba<Leaf> {
    let Karatsuba { shared, own } = &halves(m, 3);
    Karatsuba { shared: leaf(shared), own: [leaf(&own[0]), leaf(&own[1])] }
}

/// A table with `$entry` for the matrix `$m` of each point, placed so that no load straddles two
/// cache lines.
macro_rules! at_each_point {
    ($m:ident => $entry:expr) => {{
        let $m = &MATRICES[0];
        let mut table = [$entry; POINTS];
        const_for!(point in 1, POINTS, {
            let $m = &MATRICES[point];
            table[point] = $entry;
        });
        Table(table)
    }};
}

/// One entry for each point.
#[repr(align(16))]
pub struct Table<T>(pub [T; POINTS]);

/// For one state: an input is three vectors.
pub static FOUR_SLOTS: Table<Three<4>> = at_each_point!(m => three(m));

/// For two states: an input is six vectors, and is first split in halves.
pub static TWO_SLOTS: Table<Karatsuba<Three<2>>> = at_each_point!(m => {
    let Karatsuba { shared, own } = &halves(m, 6);
    Karatsuba { shared: three(shared), own: [three(&own[0]), three(&own[1])] }
});

/// For four states: an input is twelve vectors, and is split in halves twice. A third step would
/// overflow the limbs, so the leaves are multiplied entry by entry.
pub static ONE_SLOT: Table<Karatsuba<Karatsuba<Leaf>>> = at_each_point!(m => {
    let Karatsuba { shared, own } = &halves(m, 6);
    Karatsuba { shared: six(shared), own: [six(&own[0]), six(&own[1])] }
});
