//! The hot loops, each written once for every back end.
//!
//! Poseidon has two kernels, [`float`] and [`integer`], which give the same results. Everything
//! else keeps field elements as exact integers in `f64` lanes, within the bounds of [`reduce`].

pub mod float;
mod hankel;
pub mod integer;
pub mod keccak;
pub mod ntt;
pub mod reduce;
pub mod round_constants;
pub mod sparse;

/// The most sponges that run in step on any back end, to size arrays that hold one item for each.
pub const MAX_STATES: usize = 4;
