//! Poseidon on 16-bit limbs, for wasm engines on x86.
//!
//! It is the method of [`super::float`]: a state is numerators over one denominator, a product tree
//! inverts it, and the MDS matrix is split as [`super::hankel`] derives. What differs is the
//! arithmetic. A vector holds four elements instead of two, each as two 16-bit limbs, and every
//! multiplication is `dot`, which multiplies two pairs of limbs and adds the products. That is one
//! instruction on x86. On Arm it is three, so Arm keeps the floating-point kernel.
//!
//! Read [`arithmetic`] first, and then [`round`].
//!
//! # Layout
//! A vector holds `SPAN` consecutive slots of each of `4 / SPAN` states. With `a7` for slot 7 of
//! state `a`, the vectors are
//!
//! ```text
//! SPAN = 4   [a0 a1 a2 a3] [a4 a5 a6 a7] …      9 vectors
//! SPAN = 2   [a0 a1 b0 b1] [a2 a3 b2 b3] …     18 vectors
//! SPAN = 1   [a0 b0 c0 d0] [a1 b1 c1 d1] …     36 vectors
//! ```
//!
//! A *column* is one vector from each third of that list, all at the same place in their third.

pub mod arithmetic;
mod invert;
pub mod mds;
mod mds_table;
pub mod round;

use crate::params::THIRD;

/// Lanes in a vector.
pub const LANES: usize = 4;

/// How many columns a layout has: 3, 6 or 12.
pub const fn columns(span: usize) -> usize {
    THIRD >> span.ilog2()
}

/// The state and the slot in a lane of one third of a column.
#[inline(always)]
pub const fn locate(span: usize, column: usize, third: usize, lane: usize) -> (usize, usize) {
    (lane >> span.ilog2(), THIRD * third + span * column + (lane & (span - 1)))
}
