//! A zero-knowledge argument that a table satisfies a [`Relation`]. It knows nothing of credentials.
//!
//! The table has 64 *lanes* with the same cells. The prover commits to each lane as a Reed–Solomon
//! codeword, as in Ligero. A masked sumcheck across the lanes reduces every constraint to one on a
//! random combination of them. The prover sends that combination, and the verifier checks it against
//! a few leaves of the commitment. `docs/proof.md` specifies all of it.
//!
//! Start at `prover.rs` and `verifier.rs`, which follow the protocol step by step.

pub mod batch;
pub mod codec;
pub mod commitment;
pub mod hashing;
pub mod lanes;
pub mod mask;
pub mod parameters;
pub mod prover;
mod relation;
pub mod sumcheck;
pub mod transcript;
pub mod transform;
pub mod tree;
pub mod verifier;

pub use hashing::Digest;
pub use parameters::LANES;
pub use prover::prove;
pub use relation::{Equations, Gates, Layout, Operands, Relation, Row, Stride, Table, Wires};
pub use verifier::{Rejection, verify};
