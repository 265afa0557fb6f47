//! The ways that Poseidon states lie in lanes.
//!
//! A state has 36 *slots*. With two lanes, and `a7` for slot 7 of state `a`, the vectors are
//!
//! ```text
//! Single   [a0 a1] [a2 a3] … [a34 a35]     18 vectors
//! Batch    [a0 b0] [a1 b1] … [a35 b35]     36 vectors
//! ```
//!
//! Eight lanes hold four states, each laid out as `Single` is in two:
//!
//! ```text
//! Paired   [a0 a1 b0 b1 c0 c1 d0 d1] …     18 vectors
//! ```
//!
//! The MDS layer cuts that list into *thirds*. A *column* is one vector from each third, all at
//! the same place in their third.

use crate::params::{SLOTS, THIRD};
use crate::simd::{Lanes, repeat};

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

    /// How many vectors hold the first `slots` slots.
    #[inline(always)]
    fn vectors(slots: usize) -> usize {
        (slots + Self::SPAN - 1) >> Self::SPAN.ilog2()
    }

    /// The first `SPAN` values, for every state.
    #[inline(always)]
    fn load(l: L, from: &[f64]) -> L::Floats {
        repeat(l, &from[..Self::SPAN])
    }

    /// The state and the slot in a lane of a vector.
    #[inline(always)]
    fn locate(vector: usize, lane: usize) -> (usize, usize) {
        (lane >> Self::SPAN.ilog2(), vector * Self::SPAN + (lane & (Self::SPAN - 1)))
    }

    /// Each state's lane number `index`, in all of that state's lanes.
    #[inline(always)]
    fn spread(l: L, x: &L::Floats, index: usize) -> L::Floats {
        match (Self::SPAN, index) {
            (1, _) => *x,
            (span, _) if span == L::COUNT => l.splat(l.float(x, index)),
            (_, 0) => l.alternate(*x, l.exchange(*x, 1)),
            _ => l.alternate(l.exchange(*x, 1), *x),
        }
    }
}

/// One state across all lanes: the quickest way to a single result.
pub struct Single;

/// One state in each lane: the least work for each state.
pub struct Batch;

/// One state in each two lanes.
pub struct Paired;

impl<L: Lanes> Layout<L> for Single {
    const SPAN: usize = L::COUNT;
}

impl<L: Lanes> Layout<L> for Batch {
    const SPAN: usize = 1;
}

impl<L: Lanes> Layout<L> for Paired {
    const SPAN: usize = 2;
}
