//! The parts of the statement. Each is a function that allocates what it needs from the circuit.
//! None branches on a value, indexes by one or divides by one.
//!
//! None is inlined. JavaScriptCore takes 100 ms to optimise one function that holds them all, and on
//! two cores the first proof waits for that.

pub mod challenge;
pub mod holder;
pub mod places;
pub mod revocation;
pub mod ring;
pub mod sampler;
