//! Poseidon on exact integers in `f64` lanes. Every back end has this kernel.
//!
//! Start with [`layout`] for how states lie in vectors, and [`round`] for the steps of a round.

pub mod invert;
pub mod layout;
pub mod mds;
mod mds_table;
pub mod round;
