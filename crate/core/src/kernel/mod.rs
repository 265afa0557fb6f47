//! The hot loops, each written once over [`Lanes`](crate::simd::Lanes).
//!
//! Field elements are exact integers in `f64` lanes; [`reduce`] states the bounds that keep them so.

mod hankel;
pub mod invert;
pub mod keccak;
pub mod layout;
pub mod mds;
mod mds_table;
pub mod ntt;
pub mod reduce;
pub mod round;
pub mod sparse;
