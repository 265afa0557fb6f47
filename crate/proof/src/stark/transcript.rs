//! Plonky3's transcript, with grinding that always finds the smallest witness.
//!
//! Any crate in a program can turn on Plonky3's threads, and it then takes whichever witness a
//! thread finds first. One seed could then give proofs with the same masks and other queries, and
//! a dozen of those would uncover the table. Within one batch of candidates it still takes the first.

use p3_challenger::{ByteGrindingChallenger, CanObserve, CanSample, HashChallenger};
use p3_symmetric::CryptographicHasher;

use super::hash::{Digest, TranscriptHash};

/// The bytes that prover and verifier have exchanged.
#[derive(Clone)]
pub struct Transcript(HashChallenger<u8, TranscriptHash, 32>);

impl Transcript {
    /// A transcript that starts with the hash of a statement.
    pub fn new(binding: &Digest) -> Self {
        Self(HashChallenger::new(binding.to_vec(), TranscriptHash))
    }
}

impl CanObserve<u8> for Transcript {
    fn observe(&mut self, byte: u8) {
        self.0.observe(byte);
    }

    fn observe_slice(&mut self, bytes: &[u8]) {
        self.0.observe_slice(bytes);
    }
}

impl CanSample<u8> for Transcript {
    fn sample(&mut self) -> u8 {
        self.0.sample()
    }
}

impl ByteGrindingChallenger for Transcript {
    fn find_witness<const W: usize, const S: usize>(
        &self,
        candidates: u64,
        encode: impl Fn(u64) -> [u8; W] + Sync,
        accepts: impl Fn([u8; S]) -> bool + Sync,
    ) -> Option<u64> {
        let batch = TranscriptHash::LANES;
        (0..candidates).step_by(batch).find_map(|first| {
            let len = (candidates - first).min(batch as u64);
            Some(first + self.0.find_witness(len, |i| encode(first + i), &accepts)?)
        })
    }
}
