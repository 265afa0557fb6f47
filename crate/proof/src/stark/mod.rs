//! Plonky3's prover and verifier, set up for our one table. The protocol is Plonky3's own, with
//! hiding on. What we supply through its traits is here, and in [`crate::field`].

pub mod adapter;
pub mod codec;
pub mod dft;
pub mod hash;
pub mod parameters;
pub mod pcs;
mod transcript;
mod tree;

use std::sync::LazyLock;

use p3_batch_stark::{BatchProof, ProverData, StarkInstance, prove_batch, verify_batch};
use p3_challenger::SerializingChallenger32;
use p3_uni_stark::StarkConfig;

use self::adapter::Constraints;
use self::hash::Digest;
use self::pcs::Commitments;
use self::transcript::Transcript;
use crate::air::columns::{Public, Table};
use crate::air::{TAG_LEN, Tag};
use crate::field::{E, F};

/// Draws the verifier's challenges from the transcript.
pub type Challenger = SerializingChallenger32<F, Transcript>;
/// Everything that Plonky3 is generic over.
pub type Config = StarkConfig<Commitments, E, Challenger>;

/// The messages, as Plonky3 arranges them in columns. They are the same for every statement.
pub static BUSES: LazyLock<ProverData<Config>> = LazyLock::new(|| {
    let config = Config::new(Commitments::new(&[0; 32]), challenger(&[0; 32]));
    let heights = [parameters::LOG_MASKED_ROWS];
    ProverData::from_airs_and_degrees(&config, &[Constraints::blank()], &heights)
        .expect("there is nothing to commit to, so nothing can fail")
});

/// The transcript at its start.
pub fn challenger(binding: &Digest) -> Challenger {
    Challenger::new(Transcript::new(binding))
}

/// One statement, ready to be proved or checked.
pub struct Stark {
    constraints: [Constraints; 1],
    tag: [F; TAG_LEN],
    binding: Digest,
}

impl Stark {
    /// `binding` must be a hash of everything that the public columns come from. Plonky3 does not
    /// hash them, so a prover could otherwise choose its statement after it has seen the challenges.
    pub fn new(public: &[Public<F>], tag: &Tag, binding: &Digest) -> Self {
        Self { constraints: [Constraints::new(public)], tag: *tag, binding: *binding }
    }

    fn config(&self, seed: &[u8; 32]) -> Config {
        Config::new(Commitments::new(seed), challenger(&self.binding))
    }

    /// A proof for `table`, whose masks come from `seed`. Two proofs from one seed reveal the table.
    ///
    /// A false table gets a proof too, which fails, and which gives away the values of the broken
    /// constraints. So a proof must pass [`Stark::verify`] before anyone else sees it.
    pub fn prove(&self, table: &Table, seed: &[u8; 32]) -> Option<Vec<u8>> {
        let [air] = &self.constraints;
        let instance = StarkInstance { air, trace: table.matrix(), public_values: self.tag.into() };
        prove_batch(&self.config(seed), &[instance], &BUSES).ok().map(codec::encode)
    }

    /// Whether `proof` is valid. It must come from [`codec::decode`], which fixes its shape.
    pub fn verify(&self, proof: &BatchProof<Config>) -> bool {
        let (config, tags) = (self.config(&[0; 32]), [self.tag.into()]);
        verify_batch(&config, &self.constraints, proof, &tags, &BUSES.common).is_ok()
    }
}
