//! The two ways that Poseidon states lie in lanes.
//!
//! A state has 36 *slots*. With two lanes, and `a7` for slot 7 of state `a`, the vectors are
//!
//! ```text
//! Single   [a0 a1] [a2 a3] … [a34 a35]     18 vectors
//! Batch    [a0 b0] [a1 b1] … [a35 b35]     36 vectors
//! ```
//!
//! The MDS layer cuts that list into *thirds*. A *column* is one vector from each third, all at
//! the same place in their third.

use crate::params::{SLOTS, THIRD};
use crate::simd::Lanes;

/// Room for the vectors of any layout. A layout uses the first [`Layout::VECTORS`].
pub type Slots<L> = [<L as Lanes>::Floats; SLOTS];

/// Room for a third of the vectors. A layout uses the first [`Layout::COLUMNS`].
pub type Third<L> = [<L as Lanes>::Floats; THIRD];

/// The vectors at one place in each third: the unit that a round works on.
pub type Column<L> = [<L as Lanes>::Floats; 3];

/// How the slots of one or more states are dealt to lanes.
pub trait Layout<L: Lanes> {
    /// Consecutive slots of one state in each vector.
    const SPAN: usize;
    /// Vectors in use.
    const VECTORS: usize = SLOTS >> Self::SPAN.ilog2();
    /// Vectors in a third.
    const COLUMNS: usize = THIRD >> Self::SPAN.ilog2();

    /// The first `SPAN` values, for every state.
    #[inline(always)]
    fn load(l: L, from: &[f64]) -> L::Floats {
        if Self::SPAN == 1 { l.splat(from[0]) } else { l.load(from) }
    }

    /// The state and the slot in a lane of a vector.
    #[inline(always)]
    fn locate(vector: usize, lane: usize) -> (usize, usize) {
        if Self::SPAN == 1 { (lane, vector) } else { (0, vector * Self::SPAN + lane) }
    }
}

/// One state across all lanes: the quickest way to a single result.
pub struct Single;

/// One state in each lane: the least work for each state.
pub struct Batch;

impl<L: Lanes> Layout<L> for Single {
    const SPAN: usize = L::COUNT;
}

impl<L: Lanes> Layout<L> for Batch {
    const SPAN: usize = 1;
}
