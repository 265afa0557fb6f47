//! Tuned arithmetic in Z_q, and in its extension `E = Z_q[X]/(X⁷ − 3)`.
//!
//! An element is an integer that an `f64` holds exactly. Products have 44 bits, so hundreds of them
//! can be added before one reduction, and every vector unit multiplies doubles quickly. The same
//! types hold one element, as [`F`] and [`E`], or one in each slot of a vector.
//!
//! Nothing here branches on an element, indexes by one, or divides by one.

mod base;
mod cell;
mod extension;
pub mod simd;
mod slices;

pub use base::{Base, F, Q};
pub use cell::{Cell, Sum};
pub use extension::{DEGREE, E, Ext};
pub use slices::{Combination, Powers, combine, correlate, invert_all};
