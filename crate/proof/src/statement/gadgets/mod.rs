//! The parts of the statement. Each is a function that allocates what it needs from the circuit.
//! None branches on a value, indexes by one or divides by one.

pub mod challenge;
pub mod holder;
pub mod places;
pub mod revocation;
pub mod ring;
pub mod sampler;
